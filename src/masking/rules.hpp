// What a connection's config says about masking.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "tsql/name.hpp"

namespace mssql::masking {

// An entry of `masked_columns`: [[[database.]schema.]table.]column, where `*` stands for any run of characters.
class Pattern {
 public:
  // Throws `bad_argument`.
  explicit Pattern(std::string text);

  const std::string& text() const { return text_; }
  // A part that either side leaves out matches anything.
  bool matches_table(const tsql::Name& table) const;
  bool matches(const tsql::Name& table, std::string_view column) const;

 private:
  friend class Rules;  // It folds a column's name once for all of its patterns.
  bool matches_folded(const tsql::Name& table, std::string_view folded_column) const;

  std::string text_;
  tsql::Name table_;
  std::string column_;  // Without letter case.
};

class Rules {
 public:
  // Throws `bad_argument` for an entry that is not a name.
  Rules(std::span<const std::string> masked_columns, std::span<const std::string> unmasked_modules);

  const std::vector<Pattern>& patterns() const { return patterns_; }
  // Whether the columns that SQL Server has labelled sensitive are masked too.
  bool masks_labelled() const { return masks_labelled_; }
  bool masks(const tsql::Name& table, std::string_view column) const;
  // Whether the config promises that this view, function, procedure or trigger reveals nothing that is masked.
  bool vouches_for(const tsql::Name& module) const;

 private:
  std::vector<Pattern> patterns_;
  std::vector<tsql::Name> vouched_;
  bool masks_labelled_ = false;
};

}  // namespace mssql::masking
