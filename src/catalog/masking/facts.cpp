#include "catalog/masking/facts.hpp"

#include <fmt/format.h>

#include <stdexcept>
#include <vector>

#include "base/text.hpp"
#include "catalog/lookup.hpp"

namespace mssql::catalog {
namespace {

struct FactQuery {
  std::vector<std::string> columns;
  std::string from;
};

constexpr std::string_view key_steps_sql =
    "(SELECT parent_object_id, parent_column_id, referenced_object_id, referenced_column_id "
    "FROM {0}.foreign_key_columns UNION ALL "
    "SELECT referenced_object_id, referenced_column_id, parent_object_id, parent_column_id "
    "FROM {0}.foreign_key_columns) AS s (from_table, from_column, to_table, to_column)";

// Babelfish sends names in its code page, where a letter that is lost would match no pattern.
std::string as_unicode_name(std::string_view sql) { return fmt::format("CAST({} AS nvarchar(128))", sql); }

FactQuery fact_query(Facts facts, const FactScope& scope) {
  // COL_NAME and COLUMNPROPERTY know only the session's own database.
  const std::string_view tied_column = scope.database.empty()
                                           ? "COL_NAME(to_table, to_column)"
                                           : "(SELECT c.name FROM {sys}.columns AS c WHERE c.object_id = s.to_table "
                                             "AND c.column_id = s.to_column)";
  const std::vector<std::string> label_columns{"major_id", "minor_id", "COL_NAME(major_id, minor_id)"};
  const std::string of_labelled = scope.labelled_ids.empty() ? "" : " AND major_id IN ({labelled_ids})";
  switch (facts) {
    case Facts::objects:
      return {
          {"object_id", "OBJECT_SCHEMA_NAME(object_id, {db})", as_unicode_name("name"), "RTRIM(type)", "DB_NAME({db})"},
          "{sys}.objects WHERE object_id IN ({ids})"};
    case Facts::columns:
      return {{"t.object_id", "t.column_id", as_unicode_name("t.name"), base_type_sql, "t.collation_name",
               "t.is_hidden", "t.is_identity", "t.is_sparse", "t.is_column_set", "t.is_computed",
               "CASE WHEN t.is_computed = 1 THEN COLUMNPROPERTY(t.object_id, t.name, 'UserDataAccess') END",
               "t.max_length"},
              "{sys}.columns AS t WHERE t.object_id IN ({ids})"};
    case Facts::formulas:
      return {{"object_id", "column_id", "definition"}, "{sys}.computed_columns WHERE object_id IN ({ids})"};
    case Facts::sources: return {{"object_id", "definition"}, "{sys}.sql_modules WHERE object_id IN ({ids})"};
    case Facts::synonyms: return {{"object_id", "base_object_name"}, "{sys}.synonyms WHERE object_id IN ({ids})"};
    case Facts::temporal_kinds: return {{"object_id", "temporal_type"}, "{sys}.tables WHERE object_id IN ({ids})"};
    case Facts::histories:
      return {{"history_table_id", "OBJECT_SCHEMA_NAME(object_id, {db})", "name"},
              "{sys}.tables WHERE history_table_id IN ({ids})"};
    case Facts::key_steps:
      return {{"from_table", "from_column", "to_table", "to_column", "OBJECT_SCHEMA_NAME(to_table, {db})",
               as_unicode_name("OBJECT_NAME(to_table, {db})"), as_unicode_name(tied_column)},
              "{steps} JOIN {tied_columns} AS k (table_id, column_id) "
              "ON k.table_id = from_table AND k.column_id IN (0, from_column)"};
    case Facts::property_labels:
      return {label_columns, "{sys}.extended_properties WHERE class = 1 AND minor_id > 0" + of_labelled +
                                 " AND name IN ('sys_sensitivity_label_name', 'sys_information_type_name') "
                                 "GROUP BY major_id, minor_id HAVING MAX(CASE WHEN name = 'sys_sensitivity_label_name' "
                                 "AND CONVERT(nvarchar(128), value) = N'Public' THEN 1 ELSE 0 END) = 0"};
    case Facts::classifications:
      return {label_columns, "{sys}.sensitivity_classifications WHERE class = 1" + of_labelled +
                                 " AND (label IS NULL OR CONVERT(nvarchar(128), label) <> N'Public')"};
  }
  throw std::logic_error("These facts have no query.");
}

// Five bytes leave room in a bigint for the sum of millions. The catalog's columns differ in collation, so the first
// argument names one for all.
std::string fact_hash_sql(const FactQuery& query) {
  return fmt::format(
      "CAST(CAST(HASHBYTES('SHA2_256', CONCAT(N'' COLLATE DATABASE_DEFAULT, {})) AS binary(5)) AS bigint)",
      join(query.columns, ", '|', "));
}

}  // namespace

std::string rows_sql(Facts facts, const FactScope& scope) {
  const FactQuery query = fact_query(facts, scope);
  return in_scope(fmt::format("SELECT {}, {} FROM {}", join(query.columns), fact_hash_sql(query), query.from), scope);
}

std::string hashes_sql(Facts facts, const FactScope& scope) {
  const FactQuery query = fact_query(facts, scope);
  return in_scope(fmt::format("SELECT {} FROM {}", fact_hash_sql(query), query.from), scope);
}

std::int64_t hash_in(const db::Row& row) { return row.integer(row.cells.size() - 1); }

std::string in_scope(std::string_view sql, const FactScope& scope) {
  const std::string sys = catalog_of({.database = scope.database});
  const std::string database = scope.database.empty() ? "" : tsql::quote_text(scope.database);
  return fmt::format(fmt::runtime(sql), fmt::arg("sys", sys), fmt::arg("db", "DB_ID(" + database + ")"),
                     fmt::arg("ids", scope.ids), fmt::arg("steps", fmt::format(key_steps_sql, sys)),
                     fmt::arg("tied_columns", scope.tied_columns), fmt::arg("labelled_ids", scope.labelled_ids));
}

}  // namespace mssql::catalog
