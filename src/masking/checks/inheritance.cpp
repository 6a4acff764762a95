#include "masking/checks/inheritance.hpp"

#include <set>
#include <vector>

namespace mssql::masking {

MaskedColumn::Form Inheritance::form_for(const Column& column) const {
  if (has_only_shared_pseudonyms) return MaskedColumn::Form::copied_pseudonyms;
  if (!is_computed) return MaskedColumn::Form::copied;
  // ISNULL(Salary, 0) or LEN(Email) would give a false value that looks true.
  const bool is_text = tsql::bind::family_of_type(column.type) == tsql::bind::TypeFamily::text;
  return is_text && !has_null_origin ? MaskedColumn::Form::computed : MaskedColumn::Form::null;
}

Inheritance inheritance_of(const BoundScript& bound, const tsql::bind::Column& column) {
  using ColumnKind = tsql::bind::Column::Kind;
  Inheritance found;
  std::set<const tsql::bind::Column*> seen{&column};
  std::vector<const tsql::bind::Column*> waiting{&column};
  while (!waiting.empty()) {
    const tsql::bind::Column& next = *waiting.back();
    waiting.pop_back();
    for (const tsql::bind::Column* input : next.inputs) {
      if (seen.insert(input).second) waiting.push_back(input);
    }
    if (next.kind == ColumnKind::copied) continue;
    const std::optional<Origin> mask = bound.mask_of(next);
    if (mask) found.masked_origin = mask;
    found.is_computed |= next.kind == ColumnKind::computed;
    found.has_unmasked_origin |= !mask && next.kind != ColumnKind::computed;
    found.has_null_origin |= mask && mask->column->form == MaskedColumn::Form::null;
    found.has_only_shared_pseudonyms &= mask && mask->column->has_shared_pseudonyms();
  }
  return found;
}

bool is_pseudonym_column(const BoundScript& bound, const tsql::syntax::Expression& expression) {
  const auto* column = expression.as<tsql::syntax::Column>();
  return column && inheritance_of(bound, bound.bindings.column_of(column->name)).has_only_shared_pseudonyms;
}

bool compares_whole_rows(const tsql::syntax::QueryTerm& term) {
  using Operator = tsql::syntax::QueryTerm::Operator;
  const bool is_distinct = term.select != nullptr && term.select->distinct;
  return is_distinct || (term.op != Operator::none && term.op != Operator::union_all);
}

std::optional<Origin> incomparable_column_in(const BoundScript& bound, const tsql::bind::Relation& result) {
  for (const tsql::bind::Field& field : result.fields()) {
    const Inheritance inherited = inheritance_of(bound, *field.column);
    if (inherited.masked_origin && !inherited.has_only_shared_pseudonyms) return inherited.masked_origin;
  }
  return std::nullopt;
}

}  // namespace mssql::masking
