// Finds the names of columns that a script's tables surely do not have.
#pragma once

#include <string>
#include <vector>

#include "tsql/bind/bindings.hpp"

namespace mssql::tsql {

// Each once, as it is written. There are none if the script reads anything whose columns are not all known.
std::vector<std::string> unknown_columns_in(const syntax::Script& script, bind::Catalog& catalog);

}  // namespace mssql::tsql
