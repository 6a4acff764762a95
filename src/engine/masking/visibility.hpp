// What a caller sees of one column, for the tools that choose columns themselves.
#pragma once

#include <string>
#include <string_view>

#include "engine/target.hpp"
#include "tsql/name.hpp"

namespace mssql::engine {

enum class Visibility { true_values, pseudonyms, nothing };

// Both throw `denied` for a table or view that may not be read on this connection.
Visibility visibility_of(Target& target, const tsql::Name& table, std::string_view column);
bool is_masked(Target& target, const tsql::Name& table, std::string_view column);

// Has the call's result name the masked columns of a table or view. Returns why SQL may not read it, if it may not.
std::string announce_masks(Target& target, const tsql::Name& table);

}  // namespace mssql::engine
