#include "masking/script.hpp"

#include <algorithm>
#include <iterator>
#include <set>
#include <utility>

#include "masking/checks/changes.hpp"
#include "masking/checks/definitions.hpp"
#include "masking/checks/false_answers.hpp"
#include "masking/checks/findings.hpp"
#include "masking/rewrites/outputs.hpp"
#include "masking/rewrites/sources.hpp"
#include "tsql/migration/system_calls.hpp"

namespace mssql::masking {
namespace {

// Whether its rows go to the caller, and not into a table or variable on which a change could depend.
bool only_returns_rows(const tsql::syntax::Statement& statement) {
  const auto* select = statement.as<tsql::syntax::SelectStatement>();
  if (select == nullptr) return false;
  const tsql::syntax::Select& first = *tsql::syntax::selects_of(*select->query).front();
  return first.into.empty() && first.items.front().variable.empty();
}

std::vector<std::string> columns_read(std::span<const Findings> statements) {
  std::vector<std::string> names;
  std::set<const MaskedColumn*> seen;
  for (const Findings& findings : statements) {
    for (const Use& use : findings.uses) {
      if (!seen.insert(use.origin.column).second) continue;
      std::string name = use.origin.display();
      if (std::ranges::find(names, name) == names.end()) names.push_back(std::move(name));
    }
  }
  return names;
}

// Returns whether the text, or any that it runs with EXEC, makes a column that will be masked.
bool check_migration_text(Schema& schema, const tsql::syntax::Script& script) {
  const tsql::syntax::Statements& first = script.batches.front().statements;
  if (!first.empty() && first.front()->as<tsql::syntax::Module>()) return false;  // It is one of the operations.
  BoundScript bound(schema, script, nullptr);
  const std::vector<Findings> statements = inspect(bound);
  require_safe_changes(schema, statements);
  bool adds_masked_column = false;
  for (const Findings& findings : statements) {
    require_no_use(findings, findings.uses);
    adds_masked_column |= require_safe_definition(bound, *findings.statement);
    if (!findings.statement->as<tsql::syntax::Execute>()) continue;
    if (const auto text = tsql::read_system_call(script, *findings.statement).text) {
      adds_masked_column |= check_migration_text(schema, *tsql::syntax::parse_script(*text));
    }
  }
  return adds_masked_column;
}

}  // namespace

MaskedScript mask_script(Schema& schema, const tsql::CheckedScript& script) {
  const bool creates_table = script.only_statement && script.only_statement->kind == tsql::StatementKind::create_table;
  if (creates_table) schema.expect_new(script.written.front());
  schema.prefetch(script.objects);
  BoundScript bound(schema, *script.script, nullptr);
  const std::vector<Findings> statements = inspect(bound);
  require_safe_changes(schema, statements);
  if (creates_table) require_safe_definition(bound, *statements.front().statement);

  MaskedScript masked{.columns = columns_read(statements)};
  if (!masked.columns.empty()) masked.caution = caution_about(bound);
  std::vector<tsql::syntax::Edit> edits;
  for (const Findings& findings : statements) {
    const bool only_reads = script.written.empty() || only_returns_rows(*findings.statement);
    std::ranges::move(only_reads ? masked_sources(bound, findings) : masked_output(bound, findings),
                      std::back_inserter(edits));
  }
  if (!edits.empty()) masked.sql = tsql::syntax::edited(script.script->text, std::move(edits));
  return masked;
}

void check_migration(Schema& schema, const tsql::Migration& migration) {
  require_safe_operations(schema, migration);
  const bool adds_masked_column = check_migration_text(schema, *migration.script.script);
  if (adds_masked_column && !migration.backfills.empty()) {
    throw Refusal("it adds a masked column and also changes rows", "Make those two migrations.");
  }
}

}  // namespace mssql::masking
