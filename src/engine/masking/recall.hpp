// Masks a read from remembered descriptions, without asking the server. Its batch must then prove them.
#pragma once

#include <memory>

#include "engine/masking/cache.hpp"
#include "tsql/script.hpp"

namespace mssql::engine {

class Target;

MaskCache& mask_cache_of(const Target& target);
MaskCache::Place mask_place_of(const Target& target);

// Null if an object is not remembered, or if the read would be refused, since that reason may have passed.
std::shared_ptr<const MaskedRead> recall_masked_read(const Target& target, const tsql::CheckedScript& script);

}  // namespace mssql::engine
