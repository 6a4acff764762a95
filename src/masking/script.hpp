// Masks a caller's SQL at the source, so that nothing in it ever sees a true value. No I/O but through Catalog.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "masking/schema.hpp"
#include "tsql/migration/migration.hpp"
#include "tsql/script.hpp"

namespace mssql::masking {

struct MaskedScript {
  std::optional<std::string> sql;    // Absent if the text needs no change. It has not been through the guard.
  std::vector<std::string> columns;  // The masked columns that it reads, such as hr.Employee.Salary.
  std::string caution;  // Empty unless its answer may differ from the true one in more than its masked values.
};

// Both throw Refusal.
MaskedScript mask_script(Schema& schema, const tsql::CheckedScript& script);
// A migration is never rewritten.
void check_migration(Schema& schema, const tsql::Migration& migration);

}  // namespace mssql::masking
