// The catalog as masking sees it.
#pragma once

#include <memory>
#include <span>
#include <vector>

#include "catalog/masking/proof.hpp"
#include "masking/object.hpp"

namespace mssql::catalog {

struct MaskingNeeds {
  bool labels = false;   // Sensitivity labels.
  bool changes = false;  // Triggers, cascades and CHECK constraints.
};

struct Description {
  std::shared_ptr<const masking::Object> object;  // Null as in masking::Catalog::describe().
  Proof proof;                                    // It covers all of the object but what `changes` adds.
  tsql::Name name;                                // As it was asked for.
};

// One for each name. It takes one round trip, and two more for each other database that is named.
// Throws `denied` if labels are needed and the login cannot see them.
std::vector<std::shared_ptr<const Description>> describe_for_masking(db::Session& session,
                                                                     std::span<const tsql::Name> names,
                                                                     MaskingNeeds needs);

}  // namespace mssql::catalog
