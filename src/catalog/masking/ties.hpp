// Follows foreign keys from column to column, in either direction.
#pragma once

#include <cstdint>
#include <map>
#include <set>
#include <string>
#include <utility>

#include "db/stored_rows.hpp"
#include "tsql/name.hpp"

namespace mssql::catalog {

// An object's id, and the id of one of its columns.
using ColumnId = std::pair<std::int64_t, std::int64_t>;

class Ties {
 public:
  struct TiedColumn {
    tsql::Name table;  // Without its database.
    std::string name;  // Empty if the login cannot see it.
  };

  // The rows are Facts::key_steps.
  explicit Ties(const db::Table& steps);

  // Every other column that a chain of keys leads to.
  std::set<ColumnId> reached_from(const ColumnId& start) const;
  // For a column that was reached.
  const TiedColumn& column(const ColumnId& id) const { return columns_.at(id); }
  // The sum of the hashes of the steps that start at this column.
  std::int64_t hash_of_steps_from(const ColumnId& start) const;

 private:
  struct Step {
    ColumnId to;
    std::int64_t hash = 0;
  };

  std::multimap<ColumnId, Step> steps_;
  std::map<ColumnId, TiedColumn> columns_;
};

}  // namespace mssql::catalog
