#include "masking/knowledge/modules.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>
#include <vector>

#include "base/error.hpp"
#include "masking/checks/changes.hpp"
#include "masking/checks/findings.hpp"
#include "masking/knowledge/tables.hpp"
#include "masking/rewrites/views.hpp"
#include "tsql/passes/references.hpp"

namespace mssql::masking {
namespace {

std::shared_ptr<const tsql::syntax::Script> parse_module(Schema& schema, const Object& module) {
  if (module.source.empty()) {
    throw Refusal("its source is encrypted or not T-SQL, or this login lacks VIEW DEFINITION on it");
  }
  const tsql::References references = tsql::references_in(module.source);
  if (references.has_dynamic_sql) throw Refusal("it runs SQL that it builds");
  if (references.has_opaque_statements) throw Refusal("it has a statement that cannot be checked");
  std::vector<tsql::Name> names;
  names.reserve(references.objects.size());
  for (const tsql::Reference& reference : references.objects) names.push_back(reference.name);
  schema.prefetch(names, &module);
  return tsql::syntax::parse_script(module.source);
}

// What a module returns is not masked at its source, so its pseudonyms must not match a table's.
void add_named_columns(const Rules& rules, bool has_salt, Entry& entry) {
  for (const Column& column : entry.object->columns) {
    if (!column.is_labelled && !rules.masks(entry.object->full_name(), column.name)) continue;
    entry.masked.push_back(mask_of(column, has_salt ? entry.display(column.name) : ""));
  }
}

void judge_view(Schema& schema, Entry& entry) {
  const auto script = parse_module(schema, *entry.object);
  BoundScript bound(schema, *script, entry.object.get());
  const std::vector<Findings> findings = inspect(bound);
  const auto* view = findings.empty() ? nullptr : findings.front().statement->as<tsql::syntax::Module>();
  if (view == nullptr || view->query == nullptr) throw Refusal("its source is not that of a view");
  for (const FoundSource& source : findings.front().sources) entry.sources.push_back(source.entry);
  if (findings.front().reaches_masked_values()) stand_in_for_view(bound, *view->query, findings.front(), entry);
}

}  // namespace

void require_no_masked_columns(Schema& schema, const Object& module) {
  const auto script = parse_module(schema, module);
  BoundScript bound(schema, *script, &module);
  const std::vector<Findings> findings = inspect(bound);
  for (const Findings& found : findings) require_no_use(found, found.uses);
  require_safe_changes(schema, findings);
}

Entry judge_module(Schema& schema, const std::shared_ptr<const Object>& module) {
  Entry entry{.object = module};
  if (module->kind == Object::Kind::sequence) return entry;
  const bool is_view = module->kind == Object::Kind::view;
  const bool is_vouched = schema.rules().vouches_for(module->full_name());
  add_named_columns(schema.rules(), !is_vouched || !is_view, entry);
  if (is_vouched) return entry;
  try {
    if (is_view) {
      judge_view(schema, entry);
    } else {
      require_no_masked_columns(schema, *module);
    }
  } catch (const Refusal& refusal) {
    entry.refusal = fmt::format("may carry a masked value: {}", refusal.what());
  }
  return entry;
}

}  // namespace mssql::masking
