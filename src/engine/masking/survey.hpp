// Compares a connection's `masked_columns` with the columns that its database has, and with its vetted SQL.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "engine/target.hpp"

namespace mssql::engine {

struct MaskingSurvey {
  std::int64_t matched_columns = 0;
  std::vector<std::string> unmatched_patterns;
  std::vector<std::string> look_personal;  // Tables' columns that no pattern matches.
  bool sees_all_objects = false;           // Otherwise a foreign key or a label may be hidden from masking.
};

// Throws if the masking key cannot be had, or if the login cannot see the labels that `classified` needs.
MaskingSurvey survey_masking(Target& target);

// Neither runs anything, and both throw as a call would be refused. The first returns the note that its answer would
// have, if any.
std::string survey_query(Target& target, const tsql::CheckedScript& script);
void survey_procedure(Target& target, const tsql::Name& procedure);

}  // namespace mssql::engine
