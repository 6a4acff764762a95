// The JSON tree, which holds what the program reads. Large output is written with JsonWriter instead.
#pragma once

#include <cstddef>
#include <nlohmann/json.hpp>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>

#include "base/json_fwd.hpp"

namespace mssql {

// Copying or printing a tree uses recursion, so its depth is limited.
constexpr std::size_t max_json_depth = 64;
// Finding a key scans the object, so the keys of one object are limited.
constexpr std::size_t max_json_keys = 4096;
// A value takes many times more memory in a tree than in text, so the values of one document are limited.
constexpr std::size_t max_json_values = 100'000;

// Says what is wrong and where. It never quotes a value, because that may be a password.
struct JsonError : std::runtime_error {
  JsonError(const std::string& cause, std::size_t at) : std::runtime_error(cause), offset(at) {}
  std::size_t offset;  // Bytes read when the fault was found. It is 0 for a passed limit or a repeated key.
};

// Parses text from outside the program. Throws JsonError for bad syntax, for a key that an object repeats, and as
// soon as one of the limits above is passed.
//
// A number that would not print the same from a double (1.10, 1e20, 30 digits) keeps its digits in a binary node, a
// kind that JSON text cannot otherwise produce. Read numbers with number_text() or number_value(), not is_number().
Json parse_json(std::string_view text);

// Some clients, and the command line, give a number, a list or an object as a string of its JSON. This gives the value
// that such a string holds, and any other as it is.
Json unwrap_json(const Json& given);

// As parse_json(), for text that this program wrote, such as a result. It may hold any number of values.
Json parse_own_json(std::string_view text);

// A number exactly as it was written, or nothing if the value is not a number.
std::optional<std::string> number_text(const Json& value);

// The double nearest to a number, or nothing if the value is not a number.
std::optional<double> number_value(const Json& value);

// Compact text, with numbers as they were written. Bytes that are not UTF-8 become U+FFFD.
std::string to_text(const Json& value);

}  // namespace mssql
