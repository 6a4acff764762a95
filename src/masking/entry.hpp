// What masking has concluded about one object.
#pragma once

#include <memory>
#include <stdexcept>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "masking/object.hpp"

namespace mssql::masking {

struct MaskedColumn {
  enum class Form {
    pseudonym,
    null,
    // The rest are a view's columns, made from columns that are already masked.
    copied_pseudonyms,
    copied,    // Copies of anything else that is masked, perhaps among values that are not.
    computed,  // Text from a formula, which ran over pseudonyms and not over the values that it was written for.
  };

  std::string name;
  Form form = Form::null;
  int max_bytes = 0;
  bool ignores_case = false;
  // Not empty where a caller may control the true values. Their pseudonyms then match those of no other column.
  std::string salt;

  // Whether its values equal those of another such column exactly where the true values do.
  bool has_shared_pseudonyms() const {
    return form == Form::copied_pseudonyms || (form == Form::pseudonym && salt.empty());
  }
};

struct Entry {
  std::shared_ptr<const Object> object;  // Null for a system object, and for one that was not found.
  bool is_missing = false;
  // Why SQL may not use the object, as a clause that follows its name. Empty if it may.
  std::string refusal;
  std::vector<MaskedColumn> masked;
  // For a view that reads masked columns: the SELECT that stands in for it.
  std::string query;
  // For a view: the tables and views that it reads, which a write to it may change.
  std::vector<const Entry*> sources;
  // Columns whose new values a constraint or a formula would compare with masked ones.
  std::vector<std::string> compared_columns;
  bool has_unsafe_default = false;

  bool has_masks() const { return !masked.empty() || !query.empty(); }
  const MaskedColumn* find(std::string_view column) const;
  // Such as hr.Employee.Salary.
  std::string display(std::string_view column) const;
};

// Why a text may not run on a masked connection. what() is a clause such as "it reads dbo.People.Email".
struct Refusal : std::runtime_error {
  explicit Refusal(const std::string& clause, std::string advice = {})
      : std::runtime_error(clause), next_step(std::move(advice)) {}

  std::string next_step;
  std::optional<tsql::Name> missing;  // Set if the reason is only that this object was not found.
};

}  // namespace mssql::masking
