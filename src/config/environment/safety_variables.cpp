// Other servers have dozens of names for these few wishes (READ_ONLY_MODE, MSSQL_ENABLE_WRITES, ALLOW_DELETE,
// REQUIRE_APPROVAL_UPDATE), so a name is read word by word instead of being looked up.
#include "config/environment/safety_variables.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <boost/algorithm/string/replace.hpp>
#include <optional>
#include <set>
#include <string>

#include "base/text.hpp"
#include "config/environment/connection_variables.hpp"
#include "config/keys/value.hpp"

namespace mssql::config {
namespace {

// What one word of a variable's name says.
enum class Meaning {
  product,  // The variable is about a database or its MCP server.
  filler,
  mode,  // The value may name what is allowed, as in ACCESS_MODE=readonly.
  allow,
  enable,
  forbid,
  readonly,
  approval,
  writes,      // All of them.
  row_change,  // One kind of write. We cannot forbid one kind alone, so all are forbidden.
  procedures,
  schema,
};

struct WordsOfMeaning {
  Meaning meaning;
  std::string_view words;
};

constexpr auto vocabulary = std::to_array<WordsOfMeaning>({
    {Meaning::product, "mssql mcpmssql mcp sql sqlserver db database"},
    {Meaning::filler, "azure server is force enforce strict require required requires for on before first human"},
    {Meaning::filler, "query queries statement statements tool tools data stored changes execution"},
    {Meaning::mode, "mode level access permission permissions operation operations ops"},
    {Meaning::allow, "allow allowed permit"},
    {Meaning::enable, "enable enabled"},
    {Meaning::forbid, "disable disabled disallow deny block forbid prevent restrict no skip auto"},
    {Meaning::readonly, "readonly selectonly"},
    {Meaning::approval, "confirm confirmation confirmations approval approvals approve ask"},
    {Meaning::writes, "write writes writing writable readwrite dml modify modification modifications"},
    {Meaning::writes, "mutation mutations"},
    {Meaning::row_change, "insert inserts update updates delete deletes merge destructive"},
    {Meaning::procedures, "exec procedure procedures proc procs sp"},
    {Meaning::schema, "ddl create schema"},
});

std::optional<Meaning> meaning_of(std::string_view word) {
  for (const auto& [meaning, words] : vocabulary) {
    if (is_one_of(word, words)) return meaning;
  }
  return std::nullopt;
}

// The meanings of the words of one name.
class NameMeaning {
 public:
  // A name with a word that we do not know means nothing: MSSQL_WRITE_TIMEOUT=0 does not forbid writes.
  explicit NameMeaning(std::string_view name) {
    std::string text = lower(name);
    boost::replace_all(text, "read_only", "readonly");
    boost::replace_all(text, "select_only", "selectonly");
    boost::replace_all(text, "read_write", "readwrite");
    const std::vector<std::string_view> words = split_at(text, "_");
    for (std::size_t i = 0; i < words.size(); ++i) {
      if (const auto meaning = meaning_of(words[i])) {
        found_.insert(*meaning);
      } else if (!is_connection_alias(words, i)) {
        found_.clear();
        return;
      }
    }
  }

  bool has(Meaning meaning) const { return found_.contains(meaning); }
  bool has_verb() const { return has(Meaning::allow) || has(Meaning::enable) || has(Meaning::forbid); }
  bool is_only(Meaning meaning) const { return found_.size() == 1 && has(meaning); }

 private:
  // Servers with several connections put the connection's name second, as in MSSQL_PROD_ENABLE_WRITES.
  static bool is_connection_alias(const std::vector<std::string_view>& words, std::size_t i) {
    if (i != 1 || words.size() < 3 || words.front() != "mssql") return false;
    const auto next = meaning_of(words[2]);
    return next == Meaning::allow || next == Meaning::enable || next == Meaning::readonly;
  }

  std::set<Meaning> found_;
};

std::optional<bool> switch_in(std::string_view value) {
  const std::string word = folded(value);
  if (is_one_of(word, "on y enabled always all *")) return true;
  if (is_one_of(word, "off n disabled never none")) return false;
  return flag_in(value);
}

// For a list of what is allowed, such as "SELECT,INSERT".
bool lists_every_write(std::string_view value) {
  const std::string list = lower(value);
  const auto is_listed = [&](const char* verb) { return list.find(verb) != std::string::npos; };
  return is_listed("insert") && is_listed("update") && is_listed("delete");
}

// For a name that leaves the wish to its value, as in MSSQL_ACCESS_LEVEL=READONLY or WRITE_MODE=confirm.
Restriction restriction_in_value(const NameMeaning& name, std::string_view value) {
  const std::string word = folded(value);
  if (is_one_of(word, "readonly read ro reader select selectonly restricted")) return Restriction::readonly;
  if (is_one_of(word, "confirm ask approval prompt")) return Restriction::confirm_writes;
  const bool is_list = name.has(Meaning::allow) && (word.starts_with("select") || name.has(Meaning::writes));
  return is_list && !lists_every_write(value) ? Restriction::readonly : Restriction::none;
}

// For a name that says what is allowed or forbidden, with a value that switches it off.
Restriction restriction_on_subject(const NameMeaning& name) {
  if (name.has(Meaning::writes)) return Restriction::readonly;
  // Without a word for the product, DISABLE_UPDATES or ENABLE_EXEC belongs to some other program.
  if (!name.has(Meaning::allow) && !(name.has(Meaning::product) && name.has_verb())) return Restriction::none;
  if (name.has(Meaning::row_change)) return Restriction::readonly;
  if (name.has(Meaning::procedures)) return Restriction::no_procedures;
  if (name.has(Meaning::schema)) return Restriction::no_schema_changes;
  return Restriction::none;
}

void restrict_connection(Connection& connection, Restriction restriction, const Variable& variable) {
  if (restriction == Restriction::readonly) {
    connection.readonly = true;
    connection.readonly_variable = variable.name;
  } else if (restriction == Restriction::confirm_writes) {
    connection.confirm_writes = true;
    connection.confirm_reason = fmt::format("the variable {} asks for it", variable.name);
  } else if (restriction == Restriction::no_procedures) {
    connection.allowed_procedures.emplace();
    connection.read_procedures.clear();
    connection.vouched_read_procedures.clear();
  } else if (restriction == Restriction::no_schema_changes) {
    connection.schema_changes = SchemaChanges::off;
    connection.no_schema_changes_variable = variable.name;
  }
}

}  // namespace

Restriction restriction_asked_by(const Variable& variable) {
  const std::optional<bool> switched_on = switch_in(variable.value);
  const NameMeaning name(variable.name);
  // A name such as SKIP_CONFIRMATION or DISABLE_WRITES reverses its value. A value that is neither on nor off is
  // taken in the safer way.
  const bool reversed = name.has(Meaning::forbid);
  const bool surely_on = switched_on == !reversed;
  const bool surely_off = switched_on == reversed;

  const std::string_view our_key = key_meant_by(variable);
  if (name.has(Meaning::readonly) || our_key == "readonly") {
    return surely_off ? Restriction::none : Restriction::readonly;
  }
  // A bare CONFIRM=1 usually answers some script's question, and does not ask for one.
  if ((name.has(Meaning::approval) && !name.is_only(Meaning::approval)) || our_key == "confirm_writes") {
    return surely_off ? Restriction::none : Restriction::confirm_writes;
  }
  if (!our_key.empty() || surely_on) return Restriction::none;
  if (surely_off) return restriction_on_subject(name);
  if (name.has(Meaning::mode) || name.has(Meaning::writes)) return restriction_in_value(name, variable.value);
  return Restriction::none;
}

void apply_safety_variables(Settings& settings) {
  for (const Variable& variable : filled_variables()) {
    const Restriction restriction = restriction_asked_by(variable);
    if (restriction == Restriction::no_schema_changes) settings.disabled_tools.emplace_back("create_table");
    for (Connection& connection : settings.connections) restrict_connection(connection, restriction, variable);
  }
}

}  // namespace mssql::config
