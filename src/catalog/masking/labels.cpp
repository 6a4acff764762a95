#include "catalog/masking/labels.hpp"

#include <fmt/core.h>

#include "catalog/masking/facts.hpp"
#include "db/table.hpp"

namespace mssql::catalog {

std::string labels_sql(const std::string& database) {
  const FactScope scope{.database = database};
  return fmt::format("{};IF {} BEGIN SELECT CASE WHEN {} THEN 1 ELSE 0 END;{}; END",
                     rows_sql(Facts::property_labels, scope), has_classifications_sql,
                     in_scope(sees_classifications_sql, scope), rows_sql(Facts::classifications, scope));
}

Labels read_labels(std::span<const db::Table> sets) {
  const bool has_classifications = sets.size() == 3;
  if (!has_classifications && sets.size() != 1) {
    throw Error(ErrorKind::sql_error, "The server did not list its sensitivity labels.", "Call again.");
  }
  Labels labels{sets.front(), has_classifications};
  if (!has_classifications) return labels;
  if (!sets[1].at(0).flag(0)) {
    throw Error(ErrorKind::denied, "`masked_columns` has `classified`, but this login cannot see which columns are.",
                "Ask the user to have VIEW ANY SENSITIVITY CLASSIFICATION granted in the database.");
  }
  labels.rows.insert(labels.rows.end(), sets[2].begin(), sets[2].end());
  return labels;
}

LabelledColumns labelled_columns(db::Session& session) {
  const Labels labels = read_labels(db::fetch_all(session, {labels_sql("")}));
  LabelledColumns columns;
  for (const db::Row& row : labels.rows) columns.emplace(row.integer(0), row.text(2));
  return columns;
}

}  // namespace mssql::catalog
