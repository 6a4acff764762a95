// SQL that ends a batch unless earlier descriptions of objects still hold.
#pragma once

#include <cstdint>
#include <set>
#include <string>

#include "catalog/masking/ties.hpp"
#include "catalog/nested_call.hpp"
#include "masking/object.hpp"

namespace mssql::catalog {

// What was read to describe one name.
struct Evidence {
  enum class LabelKinds { none, properties, properties_and_classifications };

  tsql::Name name;                          // As it was asked for.
  const masking::Object* object = nullptr;  // Null if it is no user's object.
  std::set<ColumnId> tied_columns;          // Those of other tables that foreign keys lead to.
  LabelKinds labels = LabelKinds::none;
  std::int64_t sum = 0;  // Of the object's id, and the hashes of all the rows.
};

class Proof {
 public:
  Proof(const Evidence& evidence, const db::ServerFacts& server);

  // Statements that throw db::error_number::outdated_description unless the catalog gives the same sum again.
  // Each proof in a batch needs a number of its own.
  std::string sql(std::size_t number) const;
  std::int64_t sum() const { return sum_; }
  std::size_t bytes() const { return call_.bytes(); }

 private:
  NestedCall call_;
  std::int64_t sum_;
};

// Babelfish takes tens of milliseconds to plan a proof, so there one is skipped if no transaction has ended since it
// last held. This text names the transactions that have ended.
std::string babelfish_snapshot(db::Session& session);
// A statement that throws as a proof does, unless the server still has that snapshot.
std::string same_snapshot_sql(const std::string& snapshot);

}  // namespace mssql::catalog
