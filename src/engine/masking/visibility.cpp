#include "engine/masking/visibility.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <vector>

#include "engine/call.hpp"
#include "engine/masking/masks.hpp"
#include "tsql/bind/relation.hpp"

namespace mssql::engine {

Visibility visibility_of(Target& target, const tsql::Name& table, std::string_view column) {
  Masks* masks = target.masks();
  if (masks == nullptr) return Visibility::true_values;
  const masking::Entry& entry = masks->entry_of(table);
  const masking::MaskedColumn* mask = entry.find(column);
  if (mask == nullptr) return Visibility::true_values;
  const auto stored = std::ranges::find(entry.object->columns, mask->name, &masking::Column::name);
  const bool is_text = tsql::bind::family_of_type(stored->type) == tsql::bind::TypeFamily::text;
  return is_text && mask->form != masking::MaskedColumn::Form::null ? Visibility::pseudonyms : Visibility::nothing;
}

bool is_masked(Target& target, const tsql::Name& table, std::string_view column) {
  return visibility_of(target, table, column) != Visibility::true_values;
}

std::string announce_masks(Target& target, const tsql::Name& table) {
  Masks* masks = target.masks();
  if (masks == nullptr) return "";
  const masking::Entry& entry = masks->verdict_on(table);
  if (!entry.refusal.empty())
    return fmt::format("SQL cannot use it on this masked connection, since it {}.", entry.refusal);
  std::vector<std::string> names;
  names.reserve(entry.masked.size());
  for (const masking::MaskedColumn& column : entry.masked) names.push_back(entry.display(column.name));
  target.call().note_masked_columns(names);
  return "";
}

}  // namespace mssql::engine
