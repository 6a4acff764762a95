#include "engine/reading/script.hpp"

#include <algorithm>
#include <string>

#include "base/text.hpp"
#include "db/lease.hpp"
#include "engine/metering.hpp"
#include "engine/reading/repair.hpp"
#include "tsql/passes/script/result_sets.hpp"
#include "tsql/syntax/tree/statement.hpp"

namespace mssql::engine {
namespace {

bool alters_table(const tsql::Step& step) {
  return step.tree->as<tsql::syntax::AlterTable>() != nullptr || step.tree->as<tsql::syntax::CreateIndex>() != nullptr;
}

// The level that is in force after the SET options at the script's start. The guard allows only these three.
db::Script::Isolation opening_isolation(const tsql::CheckedScript& script) {
  using enum db::Script::Isolation;
  db::Script::Isolation level = as_configured;
  for (const tsql::ScriptBatch& batch : script.batches) {
    for (const tsql::syntax::Statement* statement : batch.statements) {
      const auto* set = statement->as<tsql::syntax::SetOption>();
      if (set == nullptr) return level;
      if (!lower(set->options.front()).ends_with("level")) continue;
      const std::string value = lower(set->value->text);
      if (value == "snapshot") {
        level = snapshot;
      } else {
        level = value.ends_with("uncommitted") ? read_uncommitted : read_committed;
      }
    }
  }
  return level;
}

db::Script script_to_send(const BoundScript& bound, const Meter& meter, const std::string& precondition) {
  const tsql::CheckedScript& checked = bound.script;
  db::Script script{.batches = meter.batches(),
                    .isolation = opening_isolation(checked),
                    .alters_tables = std::ranges::any_of(checked.steps, alters_table)};
  script.batches.front().precondition = precondition;
  // Only a script of one batch has any.
  script.batches.front().parameters = bound.parameters;

  // In a script of several batches, each step adds a result set for the meter, so the sets cannot be counted.
  const std::size_t last = checked.batches.size() - 1;
  const bool has_reports = last > 0 && !checked.steps.empty() && checked.steps.back().batch == last;
  if (!has_reports) script.sets_in_last_batch = tsql::sets_up_to_final_select(checked.batches.back());
  return script;
}

}  // namespace

void read_script(Target& target, const BoundScript& bound, const std::string& precondition, db::RowSink& sink) {
  Meter meter(bound.script, target, sink);
  try {
    target.lease().read_script(script_to_send(bound, meter, precondition), meter);
  } catch (const Error& error) {
    target.release();
    throw with_likely_names(error, target, bound.script.objects);
  }
  target.release();
}

}  // namespace mssql::engine
