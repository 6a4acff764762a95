// Masks a read from remembered descriptions, and has the read's own batch prove them, so that it takes one round trip.
#pragma once

#include <functional>
#include <memory>
#include <string>

#include "db/rows.hpp"
#include "engine/masking/cache.hpp"
#include "tsql/script.hpp"

namespace mssql::engine {

class Target;

MaskCache& mask_cache_of(const Target& target);
MaskCache::Place mask_place_of(const Target& target);

// Null if an object is not remembered, or if the read would be refused, since that reason may have passed.
std::shared_ptr<const RecalledRead> recall_masked_read(const Target& target, const tsql::CheckedScript& script);

// Sends a read, with `precondition` at the start of its first batch.
using SendRead = std::function<void(const std::string& precondition, db::RowSink& sink)>;

// Returns false if a description no longer holds. The read has then not run.
bool read_behind_proofs(Target& target, const RecalledRead& read, const SendRead& send, db::RowSink& sink);

}  // namespace mssql::engine
