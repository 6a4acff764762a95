// Reads which columns SQL Server has labelled sensitive.
#pragma once

#include <cstdint>
#include <set>
#include <span>
#include <string>
#include <utility>

#include "db/stored_rows.hpp"

namespace mssql::db {
class Session;
}

namespace mssql::catalog {

struct Labels {
  db::Table rows;                    // Each has a table's id, a column's id, its name and a hash.
  bool has_classifications = false;  // The server is SQL Server 2019 or later.
};

// Statements that list the labels of a whole database. It is empty for the session's own.
std::string labels_sql(const std::string& database);
// `sets` are their results. Throws `denied` if the login cannot see labels.
Labels read_labels(std::span<const db::Table> sets);

// Each is a table's object_id and a column's name.
using LabelledColumns = std::set<std::pair<std::int64_t, std::string>>;

// Those of the session's database. Throws as read_labels() does.
LabelledColumns labelled_columns(db::Session& session);

}  // namespace mssql::catalog
