// A caller's own query may filter, sort or compute over masks. Its answer then looks true and is not, so it must say
// so.
#pragma once

#include <string>

#include "masking/checks/bound_script.hpp"

namespace mssql::masking {

// A sentence that names one such use. It is empty if the script only shows masked columns, or uses pseudonyms in ways
// that mean the same as for the true values: to count, group, test for NULL, or compare for equality with each other.
std::string caution_about(const BoundScript& bound);

}  // namespace mssql::masking
