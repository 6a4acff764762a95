// Binds the columns, variables and subqueries inside an expression.
#include <utility>
#include <variant>

#include "tsql/bind/binder.hpp"
#include "tsql/syntax/walk.hpp"

namespace mssql::tsql::bind {

const Column& unknown_column() {
  static const Column unknown;
  return unknown;
}

// For a part that may be absent, and whose value becomes no column.
void Binder::bind_expression(const syntax::Expression* expression, const Scope& scope) {
  Columns read;
  if (expression != nullptr) bind_expression(*expression, scope, read);
}

// Adds to `read` each column that the value depends on.
void Binder::bind_expression(const syntax::Expression& expression, const Scope& scope, Columns& read) {
  if (const auto* column = expression.as<syntax::Column>()) {
    read.push_back(&bind_column(column->name, scope.find_column(column->name, column->name.parts.size())));
    return;
  }
  if (expression.as<syntax::Variable>() != nullptr) return note_variable(expression.text);
  // A word in a phrase may be a column, and the tree does not say which are.
  if (expression.as<syntax::Phrase>() != nullptr) read.push_back(&unknown_column());
  if (const auto* call = expression.as<syntax::Call>()) bind_method_owner(*call, scope, read);

  std::vector<syntax::Node> children;
  syntax::append_children(&expression, children);
  for (const syntax::Node child : children) {
    if (const auto* part = std::get_if<const syntax::Expression*>(&child)) {
      bind_expression(**part, scope, read);
    } else if (const auto* query = std::get_if<const syntax::Query*>(&child)) {
      const Relation& result = bind_query(**query, &scope);
      for (const Field& field : result.fields()) read.push_back(field.column);
      if (!result.is_complete) read.push_back(&unknown_column());
    }
  }
}

// The column that an expression makes in a select list or a row of VALUES.
const Column& Binder::bind_value(const syntax::Expression& expression, const Scope& scope) {
  Columns read;
  bind_expression(expression, scope, read);
  if (expression.as<syntax::Column>() != nullptr) return *read.front();
  const TypeFamily family = bindings_.family_of(expression);
  return new_column({.kind = Column::Kind::computed, .family = family, .inputs = std::move(read)});
}

const Column& Binder::bind_column(const syntax::DottedName& name, const Resolution& resolution) {
  const Column* column = resolution.column;
  const Relation* table = resolution.relation;
  // The text can prove which table a column is in, even when no catalog lists that table's columns.
  if (column == nullptr && table != nullptr && table->is_stored() && !table->is_complete) {
    column = &new_column({.kind = Column::Kind::stored, .table = table, .name = name.parts.back().value()});
  }
  if (column == nullptr) return unknown_column();
  bindings_.columns_by_name_[&name] = column;
  return *column;
}

// o.Notes.value(...) is a method of a column if o is a table here, and otherwise a function of the database o.
// With two parts, Notes.value(...) is a method if Notes is known to be a column.
void Binder::bind_method_owner(const syntax::Call& call, const Scope& scope, Columns& read) {
  const auto& parts = call.name.parts;
  if (parts.size() < 2) return;
  const Resolution owner = scope.find_column(call.name, parts.size() - 1);
  const bool is_method = parts.size() == 2 ? owner.column != nullptr : owner.relation != nullptr;
  if (is_method) bindings_.methods_.insert(&call);
  if (owner.column != nullptr) bindings_.columns_by_name_[&call.name] = owner.column;
  // A function can read any table, so what it returns is of unknown origin too.
  read.push_back(owner.column != nullptr ? owner.column : &unknown_column());
}

}  // namespace mssql::tsql::bind
