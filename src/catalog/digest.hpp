// Has the server reduce the answer to one of our queries to a hash, so that a batch can tell whether it has changed.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "catalog/nested_call.hpp"
#include "db/session.hpp"
#include "db/stored_rows.hpp"

namespace mssql::catalog {

// Hashes every row of a query. It is made from the query's own text, so it leaves nothing out.
NestedCall digest_call(const db::Query& query, const db::ServerFacts& server);

struct DigestedAnswer {
  std::vector<db::Table> sets;
  std::optional<std::string> digest;  // A binary constant. Absent if the catalog changed while it was being read.
};

// Runs the query, and its digest call before and after it, in one round trip.
DigestedAnswer fetch_with_digest(db::Session& session, const db::Query& query, const NestedCall& call);

}  // namespace mssql::catalog
