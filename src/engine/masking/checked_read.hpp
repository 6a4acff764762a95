// Sends a masked read so that its result is given out only if the descriptions that it was masked by still hold.
#pragma once

#include <functional>
#include <optional>
#include <string>

#include "base/time.hpp"
#include "db/rows.hpp"
#include "engine/masking/cache.hpp"

namespace mssql::engine {

class Target;

// Sends a read, with `precondition` at the start of its first batch.
using SendRead = std::function<void(const std::string& precondition, db::RowSink& sink)>;

// `described_at` is when this call began to ask for the descriptions. It is absent if they are from an earlier call.
// Returns false if descriptions from an earlier call no longer hold. The sink has then had nothing.
// Throws `sql_error` if the catalog changed under the read, and what the sink has had must then be dropped.
bool send_checked_read(Target& target, const MaskedRead& read, std::optional<Clock::time_point> described_at,
                       const SendRead& send, db::RowSink& sink);

}  // namespace mssql::engine
