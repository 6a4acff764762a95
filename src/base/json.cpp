#include "base/json.hpp"

#include <cstdlib>

#include "base/json_writer.hpp"

namespace mssql {
namespace {

std::string dump_compact(const Json& value) { return value.dump(-1, ' ', false, Json::error_handler_t::replace); }

// The library would print a binary node as an object, so we walk the tree ourselves.
void write_tree(JsonWriter& out, const Json& value) {
  if (value.is_object()) {
    out.begin_object();
    for (const auto& [key, member] : value.get_ref<const Json::object_t&>()) write_tree(out.key(key), member);
    out.end_object();
  } else if (value.is_array()) {
    out.begin_array();
    for (const Json& item : value) write_tree(out, item);
    out.end_array();
  } else if (const auto digits = number_text(value)) {
    out.raw(*digits);
  } else {
    out.raw(dump_compact(value));
  }
}

}  // namespace

std::optional<std::string> number_text(const Json& value) {
  if (value.is_binary()) return std::string(value.get_binary().begin(), value.get_binary().end());
  if (value.is_number()) return dump_compact(value);
  return std::nullopt;
}

std::optional<double> number_value(const Json& value) {
  const auto digits = number_text(value);
  if (!digits) return std::nullopt;
  return std::strtod(digits->c_str(), nullptr);
}

std::string to_text(const Json& value) {
  std::string text;
  JsonWriter out(text);
  write_tree(out, value);
  return text;
}

Json unwrap_json(const Json& given) {
  if (!given.is_string()) return given;
  try {
    return parse_json(given.get_ref<const std::string&>());
  } catch (const JsonError&) {
    return given;
  }
}

}  // namespace mssql
