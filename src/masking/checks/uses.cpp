#include "masking/checks/uses.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <optional>
#include <set>
#include <string>

#include "base/text.hpp"
#include "masking/checks/spellings.hpp"
#include "masking/checks/statement_visitor.hpp"
#include "tsql/passes/spelling.hpp"

namespace mssql::masking {
namespace {

using BoundColumn = tsql::bind::Column;
using tsql::syntax::DottedName;
using tsql::syntax::Expression;
using tsql::syntax::Span;

// These name a column by its role, so they could be any.
bool names_by_role(std::string_view folded) {
  return folded == "identitycol" || folded == "rowguidcol" || folded == "$identity" || folded == "$rowguid";
}

class UseFinder : public StatementVisitor {
 public:
  UseFinder(const BoundScript& bound, Findings& findings) : bound_(bound), findings_(findings) {
    std::set<const Entry*> seen;
    for (const FoundSource& found : findings.sources) {
      if (found.entry->masked.empty()) continue;
      const Origin first{found.entry, &found.entry->masked.front()};
      if (found.is_read && !any_read_) any_read_ = first;
      table_names_.emplace(tsql::folded_name(found.source->alias.value()), first);
      table_names_.emplace(tsql::folded_name(found.entry->object->name.object), first);
      if (!seen.insert(found.entry).second) continue;
      for (const MaskedColumn& column : found.entry->masked) {
        masked_.emplace_back(tsql::folded_name(column.name), Origin{found.entry, &column});
      }
    }
    table_names_.erase("");
  }

 private:
  void on_statement(const tsql::syntax::Statement& statement) override {
    const auto* write = statement.as<tsql::syntax::Write>();
    if (write == nullptr) return;
    const bool is_insert = write->kind == tsql::syntax::Write::Kind::insert;
    const bool fills_columns = is_insert && !write->default_values;
    if (fills_columns) check_filled(*write->target, write->columns);
    check_assigned(write->assignments);
    for (const tsql::syntax::MergeAction& action : write->actions) {
      if (!action.values.empty()) check_filled(*write->target, action.columns);
      check_assigned(action.assignments);
    }
    for (const tsql::syntax::Output& output : write->outputs) {
      if (output.into) check_filled(*output.into, output.into_columns);
    }
    // The rest of the statement can read the target's columns, even where its FROM does not name the target.
    const Entry* target = bound_.entry_of(bound_.bindings.relation_of(*write->target));
    const bool reads_target = !is_insert || !write->outputs.empty();
    if (!reads_target || target == nullptr || target->masked.empty()) return;
    any_read_ = {target, &target->masked.front()};
    table_names_.emplace("inserted", *any_read_);
    table_names_.emplace("deleted", *any_read_);
  }

  void check_assigned(const tsql::syntax::List<tsql::syntax::Assignment>& assignments) {
    for (const tsql::syntax::Assignment& assignment : assignments) {
      if (!assignment.column.empty()) check_column(assignment.column, nullptr, /*is_assigned=*/true);
    }
  }

  void check_filled(const tsql::syntax::Source& target, const tsql::syntax::List<DottedName>& columns) {
    for (const DottedName& name : columns) check_column(name, nullptr, /*is_assigned=*/true);
    const Entry* entry = bound_.entry_of(bound_.bindings.relation_of(target));
    if (!columns.empty() || entry == nullptr) return;
    for (const Column& column : entry->object ? entry->object->columns : std::vector<Column>()) {
      const MaskedColumn* mask = column.is_computed || column.is_identity ? nullptr : entry->find(column.name);
      if (mask != nullptr) findings_.uses.push_back({target.text, {entry, mask}, nullptr, true});
    }
  }

  void on_source(const tsql::syntax::Source& source) override {
    if (source.as<tsql::syntax::Pivot>()) {
      // It groups by, or passes on, each column that it does not name.
      ++findings_.stars;
      add_possible(source.text, any_read_);
    } else if (const auto* function = source.as<tsql::syntax::TableFunction>()) {
      findings_.is_resolved = findings_.is_resolved && function->tables.empty();
      for (const tsql::syntax::Source* table : function->tables) check_searched(*table, *function);
    }
  }

  // A full-text search reads its table's index, which holds the true values.
  void check_searched(const tsql::syntax::Source& table, const tsql::syntax::TableFunction& search) const {
    const Entry* entry = bound_.entry_of(bound_.bindings.relation_of(table));
    if (entry == nullptr || !entry->has_masks()) return;
    throw Refusal(
        fmt::format("{} reads the true values of {}", search.name.text, tsql::display_name(entry->object->name)),
        "Use CONTAINS or LIKE on a column that is not masked.");
  }

  void on_expression(const Expression& expression) override {
    if (const auto* column = expression.as<tsql::syntax::Column>()) {
      if (column->name.parts.size() > 2) findings_.long_names.push_back(&expression);
      check_column(column->name, &expression, /*is_assigned=*/false);
    } else if (const auto* star = expression.as<tsql::syntax::Star>()) {
      if (star->qualifier.parts.size() > 1) findings_.long_names.push_back(&expression);
      if (!harmless_stars_.contains(&expression)) check_star(*star, expression);
    } else if (const auto* call = expression.as<tsql::syntax::Call>()) {
      check_call(*call);
    } else if (const auto* subquery = expression.as<tsql::syntax::Subquery>()) {
      note_exists(*subquery);
    } else if (const auto* phrase = expression.as<tsql::syntax::Phrase>()) {
      findings_.is_resolved = false;
      for (const Expression* part : phrase->parts) check_word(*part);
    }
  }

  void check_column(const DottedName& name, const Expression* expression, bool is_assigned) {
    const BoundColumn& column = bound_.bindings.column_of(name);
    if (const std::optional<Origin> origin = bound_.mask_of(column)) {
      findings_.uses.push_back({name.text, *origin, expression, is_assigned});
      return;
    }
    const bool is_stored = column.kind == BoundColumn::Kind::stored;
    const bool is_known = is_stored ? column.table->is_complete : column.kind != BoundColumn::Kind::unknown;
    if (!is_known) findings_.is_resolved = false;
    if (masked_.empty()) return;

    // The binder compares letters. The server's collation may also ignore accents, and so find a nearer column.
    const bool is_surely_elsewhere = is_known || (is_stored && (name.parts.size() > 1 || is_assigned));
    for (const tsql::syntax::Identifier& part : name.parts) {
      const std::string folded = tsql::folded_name(part.value());
      const auto may_be_meant = [&](const auto& masked) {
        return may_be_same_name(folded, masked.first) && (!is_surely_elsewhere || folded != masked.first);
      };
      const auto found = std::ranges::find_if(masked_, may_be_meant);
      if (found != masked_.end()) findings_.uses.push_back({name.text, found->second, nullptr, is_assigned});
    }
    const std::string last = tsql::folded_name(name.parts.back().value());
    if (names_by_role(last)) add_possible(name.text, masked_.front().second);
    // Some servers take a table's name for its whole row.
    if (const auto table = table_names_.find(last); table != table_names_.end() && !is_surely_elsewhere) {
      add_possible(name.text, table->second);
    }
  }

  void check_star(const tsql::syntax::Star& star, const Expression& expression) {
    ++findings_.stars;
    const tsql::bind::Relation& columns = bound_.bindings.expansion_of(star);
    if (!columns.is_complete) return add_possible(expression.text, any_read_);
    for (const tsql::bind::Field& field : columns.fields()) {
      const std::optional<Origin> origin = bound_.mask_of(*field.column);
      if (origin) findings_.uses.push_back({expression.text, *origin, &expression});
    }
  }

  void check_call(const tsql::syntax::Call& call) {
    if (same_ignoring_case(call.name.text, "count") || same_ignoring_case(call.name.text, "count_big")) {
      for (const Expression* argument : call.arguments) {
        if (argument->text == "*") harmless_stars_.insert(argument);
      }
    }
    if (call.name.parts.size() == 1) return;
    // It may be a method of a column.
    if (!tsql::names_user_function(call)) findings_.is_resolved = false;
    for (std::size_t i = 0; i + 1 < call.name.parts.size(); ++i) check_name(call.name.parts[i].text);
  }

  void note_exists(const tsql::syntax::Subquery& subquery) {
    if (subquery.kind != tsql::syntax::Subquery::Kind::exists) return;
    const tsql::syntax::Select* select = tsql::syntax::only_select(*subquery.query);
    if (select == nullptr || select->distinct || subquery.query->order_by || subquery.query->for_clause) return;
    for (const tsql::syntax::SelectItem& item : select->items) harmless_stars_.insert(item.value);
  }

  // The tree does not say which words of a phrase are columns.
  void check_word(const Expression& part) {
    if (!part.as<tsql::syntax::Word>()) return;
    const auto table = table_names_.find(tsql::folded_name(tsql::syntax::unquoted(part.text)));
    if (table != table_names_.end()) add_possible(part.text, table->second);
    if (part.text == "*") add_possible(part.text, any_read_);
    for (const tsql::syntax::Token& token : tsql::syntax::tokens_in(bound_.script, part.text)) check_name(token.text);
  }

  void check_name(Span name) {
    const std::string folded = tsql::folded_name(tsql::syntax::unquoted(name));
    for (const auto& [masked, origin] : masked_) {
      if (may_be_same_name(folded, masked)) add_possible(name, origin);
    }
  }

  void add_possible(Span place, const std::optional<Origin>& origin) {
    if (origin) findings_.uses.push_back({place, *origin});
  }

  const BoundScript& bound_;
  Findings& findings_;
  std::vector<std::pair<std::string, Origin>> masked_;  // Of all the statement's sources, by folded name.
  std::map<std::string, Origin> table_names_;           // The folded names and aliases of those sources.
  std::optional<Origin> any_read_;                      // One masked column of a source that is read.
  std::set<const Expression*> harmless_stars_;
};

}  // namespace

void find_uses(const BoundScript& bound, Findings& findings) { UseFinder(bound, findings).walk(*findings.statement); }

}  // namespace mssql::masking
