// The T-SQL that turns a true value into what a caller may see.
#pragma once

#include <string>
#include <string_view>

#include "masking/entry.hpp"

namespace mssql::masking {

// The name under which each session of a masked connection holds the key, in its read-only SESSION_CONTEXT. There the
// key is in no statement's text and in no plan.
constexpr std::string_view key_context_name = "mssql_mcp_mask";

// `value` is SQL for the column's true value.
std::string masked_sql(const MaskedColumn& column, std::string_view value);

// Whether the text has the shape of a pseudonym.
bool is_pseudonym_text(std::string_view text);

}  // namespace mssql::masking
