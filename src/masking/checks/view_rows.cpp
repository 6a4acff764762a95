#include "masking/checks/view_rows.hpp"

#include <fmt/core.h>

#include <set>

#include "masking/checks/inheritance.hpp"
#include "tsql/syntax/edit.hpp"
#include "tsql/syntax/walk.hpp"

namespace mssql::masking {
namespace {

namespace tree = tsql::syntax;

bool leaves_rows_out(const tree::Top* top) { return top != nullptr && !(top->percent && top->count->text == "100"); }

bool leaves_rows_out(const tree::OrderBy* order) {
  return order != nullptr && order->offset != nullptr && (order->fetch != nullptr || order->offset->text != "0");
}

class RowChoiceChecker : public tree::Visitor {
 public:
  explicit RowChoiceChecker(const BoundScript& bound) : bound_(bound) {}

  bool visit_query(const tree::Query& query) override {
    const tsql::bind::Relation& result = bound_.bindings.result_of(query);
    if (leaves_rows_out(query.order_by)) add_order(query.order_by, result);
    for (const tree::QueryTerm& term : query.terms) {
      if (compares_whole_rows(term)) refuse_if_found(incomparable_column_in(bound_, result));
      if (term.select == nullptr) continue;
      conditions_.insert({term.select->where, term.select->having});
      for (const tree::Expression* key : term.select->group_by) {
        if (!is_pseudonym(*key)) conditions_.insert(key);
      }
      if (leaves_rows_out(term.select->top)) add_order(term.order_by ? term.order_by : query.order_by, result);
    }
    return true;
  }

  bool visit_source(const tree::Source& source) override {
    const auto* joined = source.as<tree::JoinedTables>();
    if (joined == nullptr) return true;
    for (const tree::Join& join : joined->joins) conditions_.insert(join.on);
    return true;
  }

  bool visit_expression(const tree::Expression& expression) override {
    const bool is_in_condition = tree::lies_in(expression.text, condition_);
    if (!is_in_condition && !conditions_.contains(&expression)) return true;
    if (!is_in_condition) condition_ = expression.text;
    if (const auto* test = expression.as<tree::IsNull>()) return !is_pseudonym(*test->value);
    if (const auto* test = expression.as<tree::Comparison>()) {
      return test->op != tree::Comparison::Operator::equal || !is_pseudonym(*test->left) || !is_pseudonym(*test->right);
    }
    if (const auto* column = expression.as<tree::Column>()) require_unmasked(bound_.bindings.column_of(column->name));
    return true;
  }

 private:
  void add_order(const tree::OrderBy* order, const tsql::bind::Relation& result) {
    if (order == nullptr) return;
    for (const tree::SortKey& key : order->keys) {
      conditions_.insert(key.value);
      if (!key.value->as<tree::Literal>()) continue;
      // A number names a column by its position, which is not known where the result has unknown columns.
      for (const tsql::bind::Field& field : result.fields()) require_unmasked(*field.column);
    }
  }

  void require_unmasked(const tsql::bind::Column& column) const {
    refuse_if_found(inheritance_of(bound_, column).masked_origin);
  }

  static void refuse_if_found(const std::optional<Origin>& origin) {
    if (origin) throw Refusal(fmt::format("it picks its rows by the masked column {}", origin->display()));
  }

  bool is_pseudonym(const tree::Expression& expression) const { return is_pseudonym_column(bound_, expression); }

  const BoundScript& bound_;
  std::set<const tree::Expression*> conditions_;
  tree::Span condition_;  // The outermost one that the walk is in, or was last in.
};

}  // namespace

void require_same_rows_when_masked(const BoundScript& bound, const tree::Query& query) {
  RowChoiceChecker checker(bound);
  tree::walk(&query, checker);
}

}  // namespace mssql::masking
