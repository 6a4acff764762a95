#include "engine/masking/survey.hpp"

#include <chrono>
#include <set>

#include "catalog/masking/labels.hpp"
#include "catalog/objects.hpp"
#include "engine/call.hpp"
#include "engine/masking/cache.hpp"
#include "engine/masking/masks.hpp"
#include "masking/personal_names.hpp"

namespace mssql::engine {

MaskingSurvey survey_masking(Target& target) {
  const masking::Rules& rules = target.call().workspace().mask_cache->rules_of(target.connection());
  const auto known = target.known_schema(std::chrono::seconds(0));
  const catalog::Snapshot& snapshot = known->snapshot;
  const auto labelled =
      rules.masks_labelled() ? catalog::labelled_columns(target.session()) : catalog::LabelledColumns();

  MaskingSurvey survey{.sees_all_objects = catalog::sees_all_objects(target.session())};
  std::set<const masking::Pattern*> used;
  for (const catalog::Snapshot::Object& object : snapshot.objects) {
    if (!object.has_rows()) continue;
    const tsql::Name table{.database = snapshot.database, .schema = object.schema, .object = object.name};
    for (const catalog::Snapshot::Column& column : object.columns) {
      bool is_matched = labelled.contains({object.id, column.name});
      for (const masking::Pattern& pattern : rules.patterns()) {
        if (!pattern.matches(table, column.name)) continue;
        is_matched = true;
        used.insert(&pattern);
      }
      if (is_matched) {
        ++survey.matched_columns;
      } else if (object.kind == "table" && masking::looks_personal(column.name)) {
        survey.look_personal.push_back(object.display_name() + "." + tsql::display_name(column.name));
      }
    }
  }
  for (const masking::Pattern& pattern : rules.patterns()) {
    const bool is_for_this_database = pattern.matches_table({.database = snapshot.database});
    if (is_for_this_database && !used.contains(&pattern)) survey.unmatched_patterns.push_back(pattern.text());
  }
  if (rules.masks_labelled() && labelled.empty()) survey.unmatched_patterns.emplace_back("classified");
  return survey;
}

std::string survey_query(Target& target, const tsql::CheckedScript& script) {
  Masks* masks = target.masks();
  return masks == nullptr ? "" : masks->preview(script).caution;
}

void survey_procedure(Target& target, const tsql::Name& procedure) {
  if (Masks* masks = target.masks()) masks->check_procedure(procedure);
}

}  // namespace mssql::engine
