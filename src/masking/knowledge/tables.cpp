#include "masking/knowledge/tables.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <optional>
#include <utility>
#include <vector>

#include "base/error.hpp"
#include "base/text.hpp"
#include "masking/checks/spellings.hpp"
#include "masking/knowledge/system_objects.hpp"
#include "tsql/bind/relation.hpp"
#include "tsql/passes/references.hpp"
#include "tsql/syntax/lexer.hpp"

namespace mssql::masking {
namespace {

// What a computed column, a default or a CHECK constraint reads.
struct Formula {
  std::vector<const Column*> columns;
  bool calls_function = false;
  bool calls_unsafe_function = false;
};

class TableJudge {
 public:
  TableJudge(Schema& schema, const std::shared_ptr<const Object>& table)
      : schema_(schema), table_(*table), entry_{.object = table} {}

  Entry judge() && {
    entry_.refusal = refusal();
    for (const Column& column : table_.columns) {
      if (!column.is_computed && is_named_by_rules(column)) entry_.masked.push_back(mask_of(column));
    }
    add_column_set();
    // A formula cannot use another computed column, so one pass finds them all.
    const bool has_stored_masks = !entry_.masked.empty();
    for (const Column& column : table_.columns) {
      if (column.is_computed) add_computed(column, has_stored_masks);
    }
    for (const std::string& check : table_.checks) add_check(check);
    for (const std::string& text : table_.defaults) {
      const std::optional<Formula> formula = read_formula(text);
      entry_.has_unsafe_default |= !formula || formula->calls_unsafe_function;
    }
    return std::move(entry_);
  }

 private:
  std::string refusal() {
    const bool is_copy = same_ignoring_case(table_.name.schema, "cdc") || table_.name.object.starts_with("MSSQL_");
    if (is_copy) return "holds copies of other tables' rows";
    if (starts_ignoring_case(table_.name.object, "mssql_mcp_")) return "holds this server's own state";
    if (holds_job_output(table_.full_name())) return "holds the messages of jobs, which may quote masked values";
    if (table_.has_hidden_links) {
      return "has a foreign key to a table that this login cannot see, and so may repeat its masked values";
    }
    if (!table_.history_of) return {};
    const Entry& current = schema_.find(*table_.history_of);
    if (!current.has_masks() && current.refusal.empty()) return {};
    return fmt::format("keeps the history of masked columns; read {} FOR SYSTEM_TIME instead",
                       tsql::display_name(*table_.history_of));
  }

  bool is_named_by_rules(const Column& column) const {
    const Rules& rules = schema_.rules();
    const auto leads_to_masked = [&](const Link& link) {
      return link.column == column.name && (link.other_is_labelled || rules.masks(link.other_table, link.other_column));
    };
    return column.is_labelled || rules.masks(table_.full_name(), column.name) ||
           std::ranges::any_of(table_.links, leads_to_masked);
  }

  bool is_masked(const Column* column) const { return entry_.find(column->name) != nullptr; }

  void add_column_set() {
    const auto is_masked_sparse = [&](const Column& column) { return column.is_sparse && is_masked(&column); };
    if (std::ranges::none_of(table_.columns, is_masked_sparse)) return;
    for (const Column& column : table_.columns) {
      if (column.is_column_set && !is_masked(&column)) entry_.masked.push_back({.name = column.name});
    }
  }

  // Absent if the text is hidden or cannot be read.
  std::optional<Formula> read_formula(const std::string& text) {
    if (text.empty()) return std::nullopt;
    Formula formula;
    try {
      const Spellings spellings(tsql::syntax::tokenize(text));
      for (const Column& column : table_.columns) {
        if (!column.is_computed && spellings.has(column.name)) formula.columns.push_back(&column);
      }
    } catch (const Error&) {
      return std::nullopt;
    }
    for (const char* const statement : {"SELECT {}", "IF {} RETURN"}) {
      for (const tsql::Reference& call : tsql::references_in(fmt::format(fmt::runtime(statement), text)).objects) {
        if (call.kind != tsql::Reference::Kind::function) continue;
        formula.calls_function = true;
        formula.calls_unsafe_function |= !schema_.find(call.name, &table_).refusal.empty();
      }
    }
    return formula;
  }

  void add_computed(const Column& column, bool has_stored_masks) {
    const std::optional<Formula> formula = read_formula(column.formula);
    const bool is_named = is_named_by_rules(column);
    if (!formula) {
      if (is_named || has_stored_masks || column.reads_tables) entry_.masked.push_back({.name = column.name});
      return;
    }
    const auto is_masked_input = [&](const Column* input) { return is_masked(input); };
    const bool reads_masked = std::ranges::any_of(formula->columns, is_masked_input);
    if (!is_named && !reads_masked && !formula->calls_unsafe_function) return;

    // With an input that a caller can read or change, a shared pseudonym would be that of a known value.
    const bool has_only_masked_inputs = reads_masked && std::ranges::all_of(formula->columns, is_masked_input);
    if (has_only_masked_inputs && !formula->calls_function) {
      entry_.masked.push_back(mask_of(column));
    } else if (!reads_masked && !formula->calls_function) {
      entry_.masked.push_back(mask_of(column, entry_.display(column.name)));
    } else {
      entry_.masked.push_back({.name = column.name});
    }
  }

  // Whether an UPDATE passes such a constraint tells how the new value compares with the masked one.
  void add_check(const std::string& check) {
    std::optional<Formula> formula = read_formula(check);
    if (!formula) {
      formula.emplace();
      for (const Column& column : table_.columns) formula->columns.push_back(&column);
    }
    const bool reads_masked =
        std::ranges::any_of(formula->columns, [&](const Column* input) { return is_masked(input); });
    if (!reads_masked && !formula->calls_unsafe_function) return;
    for (const Column* column : formula->columns) entry_.compared_columns.push_back(column->name);
  }

  Schema& schema_;
  const Object& table_;
  Entry entry_;
};

}  // namespace

MaskedColumn mask_of(const Column& column, std::string salt) {
  const bool is_text = tsql::bind::family_of_type(column.type) == tsql::bind::TypeFamily::text;
  return {.name = column.name,
          .form = is_text ? MaskedColumn::Form::pseudonym : MaskedColumn::Form::null,
          .max_bytes = column.max_bytes,
          .ignores_case = column.ignores_case,
          .salt = std::move(salt)};
}

Entry judge_table(Schema& schema, const std::shared_ptr<const Object>& table) {
  return TableJudge(schema, table).judge();
}

}  // namespace mssql::masking
