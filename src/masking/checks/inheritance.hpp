// What a column of a query takes from masked columns.
#pragma once

#include <optional>

#include "masking/checks/bound_script.hpp"

namespace mssql::masking {

struct Inheritance {
  std::optional<Origin> masked_origin;  // One of the masked columns that its values come from.
  bool has_unmasked_origin = false;
  bool is_computed = false;
  bool has_null_origin = false;
  bool has_only_shared_pseudonyms = true;

  // How a view must show it, as its column `column`.
  MaskedColumn::Form form_for(const Column& column) const;
};

Inheritance inheritance_of(const BoundScript& bound, const tsql::bind::Column& column);

// Whether it is a column that holds nothing but pseudonyms, which are equal exactly where the true values are.
bool is_pseudonym_column(const BoundScript& bound, const tsql::syntax::Expression& expression);

// As DISTINCT, UNION, INTERSECT and EXCEPT do.
bool compares_whole_rows(const tsql::syntax::QueryTerm& term);
// The first masked column of the result that could make rows seem equal when they are not.
std::optional<Origin> incomparable_column_in(const BoundScript& bound, const tsql::bind::Relation& result);

}  // namespace mssql::masking
