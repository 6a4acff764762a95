// Sends a masked read so that its result is given out only if the descriptions that it was masked by still hold.
#pragma once

#include <functional>
#include <string>

#include "db/rows.hpp"
#include "engine/masking/cache.hpp"

namespace mssql::engine {

class Target;

// Sends a read, with `precondition` at the start of its first batch.
using SendRead = std::function<void(const std::string& precondition, db::RowSink& sink)>;

enum class Described { in_this_call, earlier };

// Returns false if descriptions from an earlier call no longer hold. The sink has then had nothing.
// Throws `sql_error` if the catalog changed under the read, and what the sink has had must then be dropped.
bool send_checked_read(Target& target, const MaskedRead& read, Described when, const SendRead& send, db::RowSink& sink);

}  // namespace mssql::engine
