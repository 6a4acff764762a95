#include "policy/migration.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/text.hpp"
#include "policy/read_procedures.hpp"
#include "policy/statement.hpp"

namespace mssql::policy {
namespace {

// `writable_databases` opens other databases to writes of rows. Their schema is for their own connections to allow.
void check_own_database(const tsql::Name& name, const config::Connection& connection) {
  if (name.server.empty() && (name.database.empty() || same_ignoring_case(name.database, connection.database))) return;
  throw Error(ErrorKind::denied,
              fmt::format("A migration changes only its connection's own database, {}, and this one names {}.",
                          connection.database, name.server.empty() ? name.database : name.server),
              "Use a connection to that database.");
}

// A name without a schema may be in any, and only the collation knows what a name outside ASCII equals.
bool may_match_procedure(const tsql::Name& name, std::string pattern_text, const config::Connection& listing,
                         const std::string& database) {
  std::ranges::replace(pattern_text, '%', '*');
  const tsql::Name pattern = tsql::parse_name(pattern_text);
  const auto may_match = [](const std::string& part, const std::string& wanted) {
    const bool is_comparable = !part.empty() && !wanted.empty() && tsql::is_ascii_name(part + wanted);
    return !is_comparable || matches_wildcard(tsql::folded_name(part), wanted);
  };
  return may_match(database, pattern.database.empty() ? listing.database : pattern.database) &&
         may_match(name.schema, pattern.schema) && may_match(name.object, pattern.object);
}

std::vector<std::string> allowed_procedure_patterns(const config::Connection& connection) {
  return connection.allowed_procedures.value_or(std::vector<std::string>());
}

bool is_named_in_config(const tsql::Name& name, const std::string& database,
                        std::span<const config::Connection> connections, const auto& entries_of) {
  return std::ranges::any_of(connections, [&](const config::Connection& listing) {
    const auto may_match_it = [&](const std::string& entry) {
      return may_match_procedure(name, entry, listing, database);
    };
    return std::ranges::any_of(entries_of(listing), may_match_it);
  });
}

// The names under which the operation may leave another procedure than there was, or none.
std::vector<tsql::Name> procedure_names_in(const tsql::Operation& operation) {
  if (operation.kind == tsql::Operation::Kind::rename_object) return {operation.new_name, operation.object};
  // EXEC also runs a scalar function.
  const bool can_be_run = operation.object_kind == tsql::syntax::ObjectKind::procedure ||
                          operation.object_kind == tsql::syntax::ObjectKind::function;
  return can_be_run ? std::vector{operation.object} : std::vector<tsql::Name>();
}

}  // namespace

void check_schema_changes(const config::Connection& connection) {
  if (connection.schema_changes != config::SchemaChanges::off) return;
  if (const std::string& variable = connection.no_schema_changes_variable; !variable.empty()) {
    throw Error(ErrorKind::denied, fmt::format("The variable {} forbids changes to the schema.", variable),
                "Give the user the script to run, or ask them to remove that variable.");
  }
  throw Error(ErrorKind::denied, fmt::format("Connection \"{}\" has `schema_changes` off.", connection.name),
              "Give the user the script to run, or ask them to set `schema_changes` to confirm or allow.");
}

AdmittedMigration admit_migration(std::string_view sql, const config::Connection& connection) {
  check_effect(Effect::changes_schema, connection);
  check_schema_changes(connection);
  tsql::Migration migration = tsql::check_migration(sql);
  check_own_database({.database = migration.script.database}, connection);
  for (const tsql::Operation& operation : migration.operations) check_own_database(operation.object, connection);
  for (const tsql::Name& name : migration.script.objects) {
    check_not_hidden(name.database, connection);
    if (!name.server.empty()) check_writable({&name, 1}, connection);
  }
  check_writable(migration.script.written, connection);
  return AdmittedMigration(std::move(migration));
}

std::vector<std::string> reasons_to_ask(const tsql::Migration& migration, const config::Connection& connection,
                                        std::span<const config::Connection> others) {
  std::vector<std::string> reasons;
  for (const tsql::Operation& operation : migration.operations) {
    for (const std::string& concern : operation.concerns) {
      reasons.push_back(fmt::format("line {} {}", operation.line, concern));
    }
    for (const tsql::Name& used : operation.uses) {
      if (auto reason = reason_to_ask(operation, used, connection)) reasons.push_back(std::move(*reason));
    }
    for (const tsql::Name& name : procedure_names_in(operation)) {
      const bool is_allowed = is_named_in_config(name, connection.database, others, allowed_procedure_patterns);
      if (!is_allowed && !is_named_in_config(name, connection.database, others, read_procedure_patterns)) continue;
      reasons.push_back(fmt::format("line {} changes {}, which `{}` names", operation.line, tsql::display_name(name),
                                    is_allowed ? "allowed_procedures" : "read_procedures"));
    }
  }
  if (connection.confirm_writes) {
    reasons.push_back(connection.confirm_reason);
  } else if (connection.schema_changes == config::SchemaChanges::confirm) {
    reasons.emplace_back("the connection's `schema_changes` is confirm");
  }
  return reasons;
}

std::optional<std::string> reason_to_ask(const tsql::Operation& operation, const tsql::Name& used,
                                         const config::Connection& connection) {
  check_not_hidden(used.database, connection);
  if (is_writable(used, connection)) return std::nullopt;
  return fmt::format("line {} makes {} reach {}, {}", operation.line, tsql::display_name(operation.object),
                     tsql::display_name(used),
                     used.server.empty() ? "in a database that the connection may not change" : "on a linked server");
}

}  // namespace mssql::policy
