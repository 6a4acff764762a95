#include "tools/connection/masking_check.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/text.hpp"
#include "tools/pipeline/fitting.hpp"

namespace mssql::tools {

MaskingCheck check_masking(engine::Target& target, engine::Budget room) {
  constexpr std::size_t most_suggested = 100;
  MaskingCheck check{engine::survey_masking(target)};
  const std::size_t found = check.unmatched_patterns.size() + check.look_personal.size();
  if (!check.unmatched_patterns.empty()) {
    check.note = "These patterns match no column in this database: correct them, or check that the login sees it.";
  }
  if (!check.sees_all_objects) {
    add_sentence(check.note,
                 "Grant the login VIEW DEFINITION on the database, or masking must refuse views and some tables.");
  }
  if (!check.look_personal.empty()) add_sentence(check.note, "Consider masking the columns that look personal.");

  const engine::Budget lists =
      room.after(check.note).after("matched_columns, unmatched_patterns, look_personal").before_note();
  lists.share(2).fit(check.unmatched_patterns);
  check.look_personal.resize(std::min(check.look_personal.size(), most_suggested));
  lists.after(check.unmatched_patterns).fit(check.look_personal);
  if (const std::size_t more = found - check.unmatched_patterns.size() - check.look_personal.size()) {
    add_sentence(check.note, fmt::format("{} more are not listed.", more));
  }
  shorten_to_fit(room, check, {&check.note});
  return check;
}

}  // namespace mssql::tools
