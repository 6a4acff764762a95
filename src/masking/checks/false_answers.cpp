#include "masking/checks/false_answers.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "base/text.hpp"
#include "masking/checks/inheritance.hpp"
#include "masking/rewrites/mask_sql.hpp"
#include "tsql/syntax/walk.hpp"

namespace mssql::masking {
namespace {

namespace tree = tsql::syntax;

class FalseAnswerFinder : public tree::Visitor {
 public:
  explicit FalseAnswerFinder(const BoundScript& bound) : bound_(bound) {}

  std::optional<Origin> found;

  // A working table or a variable does not keep where its values came from, so storing a mask counts as using it.
  bool visit_statement(const tree::Statement& statement) override {
    const auto* write = statement.as<tree::Write>();
    if (write != nullptr && write->query != nullptr) check_all(bound_.bindings.result_of(*write->query));
    return true;
  }

  bool visit_query(const tree::Query& query) override {
    const tsql::bind::Relation& result = bound_.bindings.result_of(query);
    check_positions(query.order_by, result);
    for (const tree::QueryTerm& term : query.terms) {
      check_positions(term.order_by, result);
      if (!found && compares_whole_rows(term)) found = incomparable_column_in(bound_, result);
      if (term.select == nullptr) continue;
      if (!term.select->into.empty()) check_all(result);
      for (const tree::SelectItem& item : term.select->items) {
        if (item.value->as<tree::Column>() && item.variable.empty()) harmless_.insert(item.value);
      }
      for (const tree::Expression* key : term.select->group_by) {
        if (is_pseudonym_column(bound_, *key)) harmless_.insert(key);
      }
    }
    return true;
  }

  bool visit_expression(const tree::Expression& expression) override {
    if (harmless_.contains(&expression) || means_the_same(expression)) return false;
    if (const auto* column = expression.as<tree::Column>()) check(bound_.bindings.column_of(column->name));
    if (const auto* in = expression.as<tree::In>(); in && in->query) check_in(*in);
    const auto* subquery = expression.as<tree::Subquery>();
    if (subquery && subquery->kind != tree::Subquery::Kind::exists)
      check_all(bound_.bindings.result_of(*subquery->query));
    return true;
  }

 private:
  bool means_the_same(const tree::Expression& expression) const {
    const auto is_pseudonym = [&](const tree::Expression* value) {
      const bool is_written_out = value->as<tree::Literal>() && is_pseudonym_text(tree::unquoted(value->text));
      return is_written_out || is_pseudonym_column(bound_, *value);
    };
    if (const auto* test = expression.as<tree::IsNull>()) return is_pseudonym(test->value);
    if (const auto* test = expression.as<tree::Comparison>()) {
      using Operator = tree::Comparison::Operator;
      const bool tests_equality = test->op == Operator::equal || test->op == Operator::not_equal;
      return tests_equality && is_pseudonym(test->left) && is_pseudonym(test->right);
    }
    if (const auto* in = expression.as<tree::In>()) {
      return in->query == nullptr && is_pseudonym(in->value) && std::ranges::all_of(in->list, is_pseudonym);
    }
    const auto* call = expression.as<tree::Call>();
    if (call == nullptr || call->over != nullptr) return false;
    const bool counts =
        same_ignoring_case(call->name.text, "count") || same_ignoring_case(call->name.text, "count_big");
    return counts && std::ranges::all_of(call->arguments, is_pseudonym);
  }

  void check_in(const tree::In& in) {
    const tsql::bind::Relation& list = bound_.bindings.result_of(*in.query);
    const bool lists_pseudonyms =
        list.fields().size() == 1 && inheritance_of(bound_, *list.fields().front().column).has_only_shared_pseudonyms;
    if (lists_pseudonyms && is_pseudonym_column(bound_, *in.value)) {
      harmless_.insert(in.value);
    } else {
      check_all(list);
    }
  }

  // ORDER BY 2 sorts by the second column of the result.
  void check_positions(const tree::OrderBy* order, const tsql::bind::Relation& result) {
    if (order == nullptr) return;
    for (const tree::SortKey& key : order->keys) {
      for (std::size_t i = 0; i < result.fields().size(); ++i) {
        if (key.value->text == std::to_string(i + 1)) check(*result.fields()[i].column);
      }
    }
  }

  void check_all(const tsql::bind::Relation& result) {
    for (const tsql::bind::Field& field : result.fields()) check(*field.column);
  }

  // A formula's own inputs are checked where it stands.
  void check(const tsql::bind::Column& column) {
    if (found) return;
    const Inheritance inherited = inheritance_of(bound_, column);
    if (!inherited.is_computed) found = inherited.masked_origin;
  }

  const BoundScript& bound_;
  std::set<const tree::Expression*> harmless_;
};

}  // namespace

std::string caution_about(const BoundScript& bound) {
  FalseAnswerFinder finder(bound);
  tree::walk(bound.script, finder);
  if (!finder.found) return "";
  const bool is_null = finder.found->column->form == MaskedColumn::Form::null;
  return fmt::format("{} is masked: filters, joins, sorting and formulas saw {}, not its true values.",
                     finder.found->display(), is_null ? "NULL" : "only its pseudonyms");
}

}  // namespace mssql::masking
