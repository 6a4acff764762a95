#include "masking/rules.hpp"

#include <algorithm>
#include <utility>

#include "base/text.hpp"
#include "base/unicode.hpp"

namespace mssql::masking {
namespace {

std::string without_case(std::string_view name) {
  return without_differences(tsql::folded_name(name), {.letter_case = true});
}

bool part_matches(std::string_view part, std::string_view pattern) {
  return pattern.empty() || part.empty() || matches_wildcard(without_case(part), without_case(pattern));
}

bool name_matches(const tsql::Name& name, const tsql::Name& pattern) {
  return part_matches(name.object, pattern.object) && part_matches(name.schema, pattern.schema) &&
         part_matches(name.database, pattern.database);
}

}  // namespace

Pattern::Pattern(std::string text) : text_(std::move(text)) {
  // The column takes the last place, so each other part stands one place further left than in a table's name.
  const tsql::Name parts = tsql::parse_name(text_);
  table_ = {.database = parts.server, .schema = parts.database, .object = parts.schema};
  column_ = without_case(parts.object);
}

bool Pattern::matches_table(const tsql::Name& table) const { return name_matches(table, table_); }

bool Pattern::matches(const tsql::Name& table, std::string_view column) const {
  return matches_folded(table, without_case(column));
}

bool Pattern::matches_folded(const tsql::Name& table, std::string_view folded_column) const {
  return (folded_column.empty() || matches_wildcard(folded_column, column_)) && matches_table(table);
}

Rules::Rules(std::span<const std::string> masked_columns, std::span<const std::string> unmasked_modules) {
  for (const std::string& entry : masked_columns) {
    if (same_ignoring_case(trimmed(entry), "classified")) {
      masks_labelled_ = true;
    } else {
      patterns_.emplace_back(entry);
    }
  }
  for (const std::string& entry : unmasked_modules) vouched_.push_back(tsql::parse_name(entry));
}

bool Rules::masks(const tsql::Name& table, std::string_view column) const {
  const std::string folded = without_case(column);
  return std::ranges::any_of(patterns_, [&](const Pattern& pattern) { return pattern.matches_folded(table, folded); });
}

bool Rules::vouches_for(const tsql::Name& module) const {
  return std::ranges::any_of(vouched_, [&](const tsql::Name& pattern) {
    return part_matches(module.server, pattern.server) && module.server.empty() == pattern.server.empty() &&
           name_matches(module, pattern);
  });
}

}  // namespace mssql::masking
