#include "engine/vetted/read_procedure.hpp"

#include <fmt/core.h>

#include "base/text.hpp"
#include "catalog/procedure.hpp"
#include "catalog/spelling.hpp"
#include "db/lease.hpp"
#include "db/server_errors.hpp"
#include "engine/call.hpp"
#include "engine/masking/masks.hpp"
#include "engine/procedures/procedure_call.hpp"
#include "engine/vetted/source_check.hpp"
#include "policy/read_procedures.hpp"

namespace mssql::engine {
namespace {

catalog::Procedure find_read_procedure(Target& target, std::string_view name) {
  const config::Connection& connection = target.connection_with_database();
  catalog::Procedure procedure = catalog::look_up(target.session(), std::string(name), [&](const tsql::Name& asked) {
    policy::check_not_hidden(asked.database, connection);
    return catalog::resolve_procedure(target.session(), asked);
  });
  policy::check_not_hidden(procedure.name.database, connection);
  const std::string shown = tsql::display_name(procedure.name);
  if (procedure.is_system || !procedure.name.server.empty()) {
    throw Error(ErrorKind::denied, shown + " is a system procedure or on a linked server, and cannot run as a read.",
                "Call list_procedures for those that can.");
  }
  if (policy::is_read_procedure(procedure.name, connection)) return procedure;
  throw Error(ErrorKind::denied,
              fmt::format("{} is not in `read_procedures` ({}), and only those can run in this call.", shown,
                          excerpt(join(policy::read_procedure_patterns(connection)), 400)),
              "Run one of those, or ask the administrator to add it.");
}

}  // namespace

ProcedureRun run_read_procedure(Target& target, std::string_view name, std::span<const GivenValue> by_position,
                                std::span<const NamedValue> by_name, db::RowSink& sink) {
  const catalog::Procedure procedure = find_read_procedure(target, name);
  Masks* masks = target.masks();
  if (masks != nullptr) masks->check_procedure(procedure.name);
  auto [bound, note] = prepare_call(target.session(), procedure, by_position, by_name);
  ProcedureRun run{.name = tsql::display_name(procedure.name), .note = std::move(note)};
  bound.is_read = true;
  target.call().audit().resolved_statement(as_statement(bound));

  check_only_reads(target, procedure.name);
  const auto call = [&run, &target, &sent = bound](db::RowSink& rows) {
    run.outcome = target.lease().call(sent, rows);
  };
  try {
    if (masks != nullptr) {
      masks->call_as_read(call, sink);
    } else {
      call(sink);
    }
  } catch (const Error& error) {
    if (!error.has_number(db::error_number::missing_parameter)) throw;
    throw error.advising("See its parameters with list_procedures.");
  }
  run.outcome.affected_rows = 0;  // It counted only rows of working tables, or rows that were rolled back.
  return run;
}

}  // namespace mssql::engine
