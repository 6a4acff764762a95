// Runs a client's read script.
#pragma once

#include <string>

#include "db/rows.hpp"
#include "engine/parameters.hpp"
#include "engine/target.hpp"

namespace mssql::engine {

// The sink gets each of the script's result sets and messages. The target's link is given back afterwards.
// `precondition` is as in db::Query.
void read_script(Target& target, const BoundScript& bound, const std::string& precondition, db::RowSink& sink);

}  // namespace mssql::engine
