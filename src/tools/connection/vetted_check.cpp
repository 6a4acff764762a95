#include "tools/connection/vetted_check.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "base/text.hpp"
#include "catalog/columns.hpp"
#include "catalog/lookup.hpp"
#include "catalog/sources/missing_objects.hpp"
#include "engine/call.hpp"
#include "engine/masking/survey.hpp"
#include "engine/vetted/source_check.hpp"
#include "policy/procedure.hpp"
#include "policy/read_procedures.hpp"
#include "policy/scope.hpp"
#include "tsql/passes/unknown_columns.hpp"

namespace mssql::tools {
namespace {

// Asks about each object once, however many queries name it.
class QueriedTables : public tsql::bind::Catalog {
 public:
  explicit QueriedTables(engine::Target& target) : target_(target) {}

  std::optional<std::vector<tsql::bind::CatalogColumn>> columns_of(const tsql::Name& object) override {
    tsql::Name name = object;
    if (name.database.empty()) name.database = used_database;
    const auto [known, is_new] = columns_.try_emplace(tsql::quote_name(name));
    if (is_new) known->second = catalog::columns_of(target_.session(), name);
    return known->second;
  }

  std::string used_database;  // From the query's USE.

 private:
  engine::Target& target_;
  std::map<std::string, std::optional<std::vector<tsql::bind::CatalogColumn>>> columns_;
};

// Masking knows only the connection's own database here, so a query with a USE is left out.
void check_masks_of(engine::Target& target, const config::Query& query, const tsql::CheckedScript& script,
                    VettedCheck& check) {
  if (!script.database.empty()) return;
  try {
    const std::string caution = engine::survey_query(target, script);
    if (!caution.empty())
      check.problems.push_back(fmt::format("{} will answer with this note: {}", query.name, caution));
  } catch (const Error& error) {
    if (error.kind() != ErrorKind::denied && error.kind() != ErrorKind::not_found) throw;
    check.problems.push_back(fmt::format("{} is refused. {}", query.name, error.cause()));
  }
}

void check_query(engine::Target& target, const config::Query& query, QueriedTables& tables, VettedCheck& check) {
  const tsql::CheckedScript script =
      tsql::check_script(query.sql, query.writes ? tsql::Purpose::write : tsql::Purpose::read);
  std::vector<tsql::Name> objects;
  for (tsql::Name name : script.objects) {
    if (name.database.empty()) name.database = script.database;
    if (name.server.empty() && !tsql::is_temp_table(name)) objects.push_back(std::move(name));
  }
  const std::vector<tsql::Name> missing = catalog::missing_among(target.session(), objects);
  for (const tsql::Name& name : missing) {
    check.problems.push_back(
        fmt::format("{} names {}, which is missing or hidden from the login.", query.name, tsql::display_name(name)));
  }
  tables.used_database = script.database;
  if (missing.empty()) {
    for (const std::string& column : tsql::unknown_columns_in(*script.script, tables)) {
      check.problems.push_back(fmt::format("{} names the column {}, which its tables lack.", query.name, column));
    }
    check_masks_of(target, query, script, check);
  }
  if (query.writes && target.connection().readonly) {
    check.problems.push_back(query.name + " writes, so this read-only connection does not offer it.");
  }
}

// Each procedure once, in the database that its pattern names.
std::vector<tsql::Name> procedures_matched(engine::Target& target, VettedCheck& check) {
  const config::Connection& connection = target.connection_with_database();
  std::vector<tsql::Name> matched;
  for (const std::string& pattern : policy::read_procedure_patterns(connection)) {
    const std::string written = tsql::parse_name(pattern).database;
    const bool has_wildcard = written.find_first_of("*%") != std::string::npos;
    const std::optional<std::string> database = catalog::find_database(target.session(), has_wildcard ? "" : written);
    std::vector<tsql::Name> names;
    if (database) names = catalog::names_of_type(target.session(), {.database = *database}, "'P', 'PC'");
    std::erase_if(names, [&](const tsql::Name& name) { return !policy::is_listed(name, {&pattern, 1}, connection); });
    if (names.empty()) check.problems.push_back(pattern + " matches no procedure that the login can see.");
    for (tsql::Name& name : names) {
      if (std::ranges::count(matched, name) == 0) matched.push_back(std::move(name));
    }
  }
  return matched;
}

}  // namespace

std::optional<VettedCheck> check_vetted(engine::Target& target, engine::Budget room) {
  const config::Connection& connection = target.connection();
  VettedCheck check{.free_sql = policy::has_free_sql(target.call().caller(), connection),
                    .queries = std::ssize(connection.queries)};
  const bool has_procedures = !policy::read_procedure_patterns(connection).empty();
  if (check.free_sql && check.queries == 0 && !has_procedures) return std::nullopt;

  QueriedTables tables(target);
  for (const config::Query& query : connection.queries) check_query(target, query, tables, check);
  for (const tsql::Name& procedure : procedures_matched(target, check)) {
    try {
      engine::check_only_reads(target, procedure);
      engine::survey_procedure(target, procedure);
      ++check.read_procedures;
    } catch (const Error& error) {
      if (error.kind() != ErrorKind::denied) throw;
      check.problems.push_back(error.cause());
    }
  }
  if (const std::size_t dropped = room.before_note().fit(check.problems)) {
    check.note = fmt::format("{} more problems did not fit in max_result_bytes.", dropped);
  }
  return check;
}

}  // namespace mssql::tools
