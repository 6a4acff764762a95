#include "tools/pipeline/arguments.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <set>
#include <utility>

#include "base/error.hpp"
#include "base/json.hpp"
#include "base/json_writer.hpp"
#include "base/text.hpp"
#include "engine/imports/file_argument.hpp"
#include "tsql/name.hpp"

namespace mssql::tools {
namespace {

using Field = Arguments::Field;

constexpr std::size_t max_list_items = engine::max_parameter_values;

// Writes the part of a schema that depends on the type. Only keywords that every client takes are used.
struct TypeSchema {
  JsonWriter& out;
  const Rules& rules;

  void operator()(bool* /*target*/) const { out.key("type").string("boolean"); }
  void operator()(std::string* /*target*/) const { one_value("string"); }
  void operator()(SqlArgument* target) const {
    if (target->is_list) out.key("type").string("array").key("items").begin_object();
    one_value(target->json_type);
    if (target->is_list) out.end_object();
  }
  void one_value(std::string_view type) const {
    out.key("type").string(type);
    if (rules.choices.empty()) return;
    out.key("enum").begin_array();
    for (const std::string& choice : rules.choices) out.string(choice);
    out.end_array();
  }
  void operator()(std::int64_t* /*target*/) const {
    out.key("type").string("integer");
    if (rules.min != Rules().min) out.key("minimum").integer(rules.min);
    if (rules.max != Rules().max) out.key("maximum").integer(rules.max);
  }
  void operator()(std::vector<std::string>* /*target*/) const {
    out.key("type").string("array").key("items").raw(R"({"type":"string"})");
  }
  // Gemini refuses a list of types and items without a type, and takes anyOf.
  void operator()(std::vector<engine::GivenValue>* /*target*/) const {
    constexpr std::string_view scalars = R"({"type":"string"},{"type":"number"},{"type":"boolean"},{"type":"null"})";
    constexpr std::string_view named = R"({"type":"object","additionalProperties":true})";
    const std::string row = fmt::format(R"({},{{"type":"array","items":{{"anyOf":[{}]}}}})", named, scalars);
    const std::string table = fmt::format(R"({{"type":"array","items":{{"anyOf":[{}]}}}})", row);
    out.key("type").string("array").key("items").raw(fmt::format(R"({{"anyOf":[{},{}]}})", scalars, table));
  }
  void operator()(std::vector<engine::NamedValue>* /*target*/) const { any_object(); }
  void operator()(engine::Parameters* /*target*/) const { any_object(); }
  void operator()(std::vector<engine::FileArgument>* /*target*/) const { any_object(); }
  template <class T>
  void operator()(std::optional<T>* /*target*/) const {
    (*this)(static_cast<T*>(nullptr));
  }

  // With an empty `properties`, models and validating clients take an object to have no members.
  void any_object() const { out.key("type").string("object").key("additionalProperties").boolean(true); }
};

struct Decoder {
  const Field& field;
  const Json& given;

  [[noreturn]] void refuse(std::string_view expected) const {
    throw Error(ErrorKind::bad_argument,
                fmt::format("`{}` must be {}, not {}.", field.name, expected, excerpt(to_text(given))));
  }

  Json list(std::string_view expected, Json::value_t type) const {
    Json value = unwrap_json(given);
    if (value.type() != type) refuse(expected);
    if (value.size() > max_list_items) refuse(fmt::format("at most {} items", max_list_items));
    return value;
  }

  db::Scalar scalar(const Json& value) const {
    if (value.is_structured()) {
      throw Error(ErrorKind::bad_argument,
                  fmt::format("`{}` holds {} where a string, number, boolean or null belongs.", field.name,
                              excerpt(to_text(value))),
                  "Give a flat list for a query's IN (@name), or an array of rows for a table. To pass JSON itself, "
                  "send it as a string.");
    }
    if (value.is_null()) return {};
    if (value.is_boolean()) return value.get<bool>();
    if (value.is_string()) return value.get<std::string>();
    const bool is_past_int64 = value.is_number_unsigned() && !std::in_range<std::int64_t>(value.get<std::uint64_t>());
    if (value.is_number_integer() && !is_past_int64) return value.get<std::int64_t>();
    return db::Number{*number_text(value)};
  }

  std::vector<db::Scalar> scalars(const Json& array) const {
    std::vector<db::Scalar> items;
    for (const Json& item : array) items.push_back(scalar(item));
    return items;
  }

  // A row of one column may be given as its value alone.
  engine::GivenRow row(const Json& value) const {
    if (!value.is_object()) return value.is_array() ? scalars(value) : std::vector<db::Scalar>{scalar(value)};
    std::vector<db::Parameter> cells;
    for (const auto& [column, cell] : value.get_ref<const Json::object_t&>()) cells.push_back({column, scalar(cell)});
    return cells;
  }

  engine::GivenValue scalar_or_table(const Json& value) const {
    if (!value.is_array()) return scalar(value);
    std::vector<engine::GivenRow> rows;
    for (const Json& item : value) rows.push_back(row(item));
    return rows;
  }

  void operator()(bool* target) const {
    const Json value = unwrap_json(given);
    if (!value.is_boolean()) refuse("true or false");
    *target = value.get<bool>();
  }

  void operator()(std::string* target) const {
    if (!given.is_string()) refuse("a string");
    *target = given.get<std::string>();
    const Rules& rules = field.rules;
    if (target->size() > rules.max_bytes) refuse(fmt::format("at most {} bytes long", rules.max_bytes));
    if (rules.choices.empty()) return;
    *target = lower(*target);
    if (std::ranges::count(rules.choices, *target) == 0) refuse("one of " + join(rules.choices));
  }

  void operator()(std::int64_t* target) const {
    const std::optional<double> number = number_value(unwrap_json(given));
    if (!number || *number != std::trunc(*number) || std::abs(*number) > 1e15) refuse("a whole number");
    *target = static_cast<std::int64_t>(*number);
    if (*target < field.rules.min) refuse(fmt::format("at least {}", field.rules.min));
    if (*target > field.rules.max) refuse(fmt::format("at most {}", field.rules.max));
  }

  void operator()(std::vector<std::string>* target) const {
    // One name may stand alone, as in --y Revenue.
    if (const Json value = unwrap_json(given); given.is_string() && !value.is_structured()) {
      return (*this)(&target->emplace_back());
    }
    for (const Json& item : list("an array of strings", Json::value_t::array)) {
      Decoder{field, item}(&target->emplace_back());
    }
  }

  void operator()(std::vector<engine::GivenValue>* target) const {
    for (const Json& item : list("an array", Json::value_t::array)) target->push_back(scalar_or_table(item));
  }

  void operator()(std::vector<engine::NamedValue>* target) const {
    for (const auto& [name, value] : named_values()) target->push_back({name, scalar_or_table(value)});
  }

  void operator()(engine::Parameters* target) const {
    std::size_t count = 0;
    for (const auto& [name, value] : named_values()) {
      count += value.is_array() ? value.size() : 1;
      if (count > max_list_items) refuse(fmt::format("at most {} values, with the items of its lists", max_list_items));
      if (value.is_array()) {
        target->push_back({name, scalars(value)});
      } else {
        target->push_back({name, scalar(value)});
      }
    }
  }

  void operator()(SqlArgument* target) const {
    if (target->is_list && unwrap_json(given).is_array()) {
      target->value = scalars(list("an array", Json::value_t::array));
      return;
    }
    if (given.is_structured()) refuse(target->is_list ? "an array" : "one value");
    target->value = scalar(given);
  }

  void operator()(std::vector<engine::FileArgument>* target) const {
    *target = engine::read_file_arguments(unwrap_json(given));
  }

  template <class T>
  void operator()(std::optional<T>* target) const {
    // Models often fill an argument that they mean to leave out with an empty string.
    if (!given.is_string() || !given.get_ref<const std::string&>().empty()) (*this)(&target->emplace());
  }

  // The members of an object, each under a name that starts with @.
  std::vector<std::pair<std::string, Json>> named_values() const {
    Json object = list(R"(an object such as {"id": 7})", Json::value_t::object);
    std::vector<std::pair<std::string, Json>> values;
    std::set<std::string> seen;
    for (auto& [key, value] : object.get_ref<Json::object_t&>()) {
      const std::string name = key.starts_with('@') ? key : "@" + key;
      // The name is written into SQL, so it must be one token.
      if (!tsql::is_variable_name(name)) refuse("keyed by parameter names");
      if (!seen.insert(lower(name)).second) refuse("an object that names each parameter once");
      values.emplace_back(name, std::move(value));
    }
    return values;
  }
};

[[noreturn]] void refuse_unknown(const std::string& name, const std::vector<Field>& fields) {
  std::vector<std::string> known;
  known.reserve(fields.size());
  for (const Field& field : fields) known.emplace_back(field.name);
  const std::vector<std::string> meant = nearest(name, known);
  throw Error(ErrorKind::bad_argument, fmt::format("There is no argument `{}`.", excerpt(name)),
              meant.empty() ? fmt::format("This tool takes: {}.", known.empty() ? "nothing" : join(known))
                            : fmt::format("Did you mean `{}`?", meant.front()));
}

}  // namespace

std::string Arguments::schema() const {
  std::string text;
  JsonWriter out(text);
  out.begin_object().key("type").string("object").key("properties").begin_object();
  for (const Field& field : fields_) {
    out.key(field.name).begin_object();
    std::visit(TypeSchema{out, field.rules}, field.target);
    // Every byte of the tool list is read in every conversation, so a name that says it all has no description.
    if (!field.description.empty()) out.key("description").string(field.description);
    out.end_object();
  }
  out.end_object();
  if (std::ranges::any_of(fields_, &Field::required)) {
    out.key("required").begin_array();
    for (const Field& field : fields_) {
      if (field.required) out.string(field.name);
    }
    out.end_array();
  }
  out.end_object();
  return text;
}

void Arguments::decode(const Json& given) const {
  if (!given.is_object() && !given.is_null()) throw Error(ErrorKind::bad_argument, "`arguments` must be an object.");
  for (const auto& item : given.items()) {
    if (std::ranges::count(fields_, item.key(), &Field::name) == 0) refuse_unknown(item.key(), fields_);
  }
  for (const Field& field : fields_) {
    const auto found = given.find(field.name);
    if (found != given.end() && !found->is_null()) {
      std::visit(Decoder{field, *found}, field.target);
    } else if (field.required) {
      throw Error(ErrorKind::bad_argument, fmt::format("`{}` is missing.", field.name), std::string(field.description));
    }
  }
}

}  // namespace mssql::tools
