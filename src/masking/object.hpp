// What masking needs to know of a database's objects, and where it asks.
#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "tsql/name.hpp"

namespace mssql::masking {

struct Column {
  std::string name;
  std::string type;   // The base type, such as nvarchar.
  int max_bytes = 0;  // Or -1 where there is no limit.
  bool ignores_case = false;
  bool is_labelled = false;  // SQL Server has classified it as sensitive.
  bool is_hidden = false;    // `*` leaves it out.
  bool is_identity = false;
  bool is_sparse = false;
  bool is_column_set = false;  // It shows all the sparse columns as XML.
  bool is_computed = false;
  std::string formula;        // A computed column's. Empty if the login may not see it.
  bool reads_tables = false;  // Its formula calls a function that reads a table.
};

// A column to which one or more foreign keys tie another, in either direction. The two hold the same values.
struct Link {
  std::string column;
  tsql::Name other_table;
  std::string other_column;
  bool other_is_labelled = false;
};

struct Object {
  enum class Kind { table, view, synonym, function, procedure, trigger, sequence };

  Kind kind = Kind::table;
  tsql::Name name;       // With its schema. It has a database only if it was asked for with one.
  std::string database;  // The one that it is in.
  std::vector<Column> columns;
  std::vector<Link> links;
  bool has_hidden_links = false;         // A foreign key leads to a column whose name the login may not see.
  std::string source;                    // A module's. Empty if it is encrypted, hidden or not T-SQL.
  tsql::Name base;                       // What a synonym stands for.
  std::optional<tsql::Name> trigger_on;  // A trigger's table. Its source still has the old name after a renaming.
  std::optional<tsql::Name> history_of;  // The table whose earlier rows it keeps.

  // Only a call that may change something asks for these.
  std::vector<std::shared_ptr<const Object>> triggers;
  std::vector<tsql::Name> cascades_to;
  std::vector<std::string> checks;    // The CHECK constraints on several columns. One that is hidden is empty.
  std::vector<std::string> defaults;  // The columns' defaults. One that is hidden is empty.

  tsql::Name full_name() const { return {.database = database, .schema = name.schema, .object = name.object}; }
};

class Catalog {
 public:
  virtual ~Catalog() = default;

  // One answer for each name, which the server resolves as it would in a query. It is null for a name that is no
  // user's object, or that the login cannot see.
  virtual std::vector<std::shared_ptr<const Object>> describe(std::span<const tsql::Name> names) = 0;
};

}  // namespace mssql::masking
