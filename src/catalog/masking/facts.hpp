// The rows of the catalog on which masking rests. Describing an object reads them, each with a hash of its values.
// Proving a description adds up the same hashes again, so both are made from the definitions here.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "db/stored_rows.hpp"

namespace mssql::catalog {

// Each kind's rows start with an object's id.
enum class Facts {
  objects,
  columns,
  formulas,
  sources,
  synonyms,
  temporal_kinds,
  histories,
  key_steps,        // One direction of one column of a foreign key.
  property_labels,  // Before SQL Server 2019, SSMS kept sensitivity labels as extended properties.
  classifications,
};

// Which rows are wanted. All but the first are SQL.
struct FactScope {
  std::string database;  // Empty for the session's own.
  std::string ids;       // A list of the objects' ids.
  // A source of rows (table_id, column_id), where 0 stands for every column. It picks the key steps that start there.
  std::string tied_columns;
  std::string labelled_ids;  // A list of the objects whose labels are wanted. Empty for all.
};

// A SELECT of the rows, with the hash as their last column.
std::string rows_sql(Facts facts, const FactScope& scope);
// A SELECT of only the hashes.
std::string hashes_sql(Facts facts, const FactScope& scope);
std::int64_t hash_in(const db::Row& row);

// Fills in {sys}, the schema of the catalog views; {db}, the database's id; {ids}; and {steps}, all the key steps.
std::string in_scope(std::string_view sql, const FactScope& scope);

// Conditions, for in_scope().
constexpr std::string_view has_classifications_sql = "OBJECT_ID('sys.sensitivity_classifications') IS NOT NULL";
// A login that lacks this permission is shown no classifications at all.
constexpr std::string_view sees_classifications_sql =
    "HAS_PERMS_BY_NAME(QUOTENAME(DB_NAME({db})), 'DATABASE', 'VIEW ANY SENSITIVITY CLASSIFICATION') = 1";

}  // namespace mssql::catalog
