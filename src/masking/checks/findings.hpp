// Where a statement touches masked columns. Anything that might is counted as if it did.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "masking/checks/bound_script.hpp"

namespace mssql::masking {

// A place where a table, view or function of a database is named.
struct FoundSource {
  const tsql::syntax::Source* source = nullptr;
  const Entry* entry = nullptr;
  bool is_read = true;  // False for the target of a write, and for the table that a search function is given.
};

struct Use {
  tsql::syntax::Span place;
  Origin origin;
  // The Column or Star, if it is known for certain to mean the masked column. Otherwise null.
  const tsql::syntax::Expression* expression = nullptr;
  bool is_assigned = false;
};

// A table whose rows the statement changes.
struct FoundChange {
  const Entry* entry = nullptr;
  std::vector<std::string> updated_columns;
};

// About one statement, without the statements in its body.
struct Findings {
  const tsql::syntax::Statement* statement = nullptr;
  std::vector<FoundSource> sources;
  std::vector<const tsql::syntax::DottedName*> functions;  // The scalar functions of a database that it calls.
  std::vector<FoundChange> changes;
  std::vector<Use> uses;
  // Columns and stars that have a schema before their table's name.
  std::vector<const tsql::syntax::Expression*> long_names;
  std::size_t stars = 0;  // Each `*` or PIVOT that takes columns without naming them.
  // Whether each column that it names is one that the catalog has listed, or that the text defines.
  bool is_resolved = true;
  bool reads_error_message = false;

  bool reaches_masked_values() const;
};

// Throws Refusal for an object, function or hint that may not be used at all.
std::vector<Findings> inspect(BoundScript& bound);

// Throws Refusal if there are any `uses`, or if the statement names a view that reads masked columns.
void require_no_use(const Findings& findings, std::span<const Use> uses);

}  // namespace mssql::masking
