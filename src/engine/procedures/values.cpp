#include "engine/procedures/values.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <charconv>
#include <initializer_list>
#include <utility>

#include "base/error.hpp"
#include "base/text.hpp"
#include "base/utf16.hpp"
#include "masking/rewrites/mask_sql.hpp"

namespace mssql::engine {
namespace {

std::optional<std::size_t> number_after(char mark, std::string_view text) {
  const std::size_t at = text.find(mark);
  if (at == std::string_view::npos) return std::nullopt;
  std::size_t number = 0;
  const auto result = std::from_chars(text.data() + at + 1, text.data() + text.size(), number);
  return result.ec == std::errc() ? std::optional(number) : std::nullopt;
}

bool is_hex_digit(char c) { return std::isxdigit(static_cast<unsigned char>(c)) != 0; }

[[noreturn]] void refuse_as_too_long(const catalog::ProcedureParameter& parameter) {
  refuse_value(parameter, "is too long for " + parameter.type, "Shorten it.");
}

// A number arrives with the digits that the caller wrote. The server's own conversion would turn 1e20 into 1e+020.
db::Scalar fit_text(const db::Scalar& value, const catalog::ProcedureParameter& parameter) {
  std::string text = db::plain_text(value);
  const std::optional<std::size_t> size = SizedType(parameter.type).size;
  if (size && utf16_length(without_padding(text)) > *size) {
    if (!masking::is_pseudonym_text(text)) refuse_as_too_long(parameter);
    refuse_value(parameter, "is a pseudonym, which does not fit in " + parameter.type,
                 "Find the rows another way, or ask the administrator to make the parameter an nvarchar(22).");
  }
  if (std::holds_alternative<db::Number>(value)) return text;
  return value;
}

void check_binary(std::string_view text, const catalog::ProcedureParameter& parameter) {
  if (!db::is_binary_literal(text))
    refuse_value(parameter, "is not binary", "Give 0x and two hex digits for each byte.");
  const std::optional<std::size_t> size = SizedType(parameter.type).size;
  if (size && (text.size() - 2) / 2 > *size) refuse_as_too_long(parameter);
}

// The server ignores whatever follows the first 36 characters.
void check_guid(std::string_view text, const catalog::ProcedureParameter& parameter) {
  if (text.starts_with('{') && text.ends_with('}')) text = text.substr(1, text.size() - 2);
  constexpr std::string_view example = "6F9619FF-8B86-D011-B42D-00C04FC964FF";
  const auto fits = [](char given, char model) { return model == '-' ? given == '-' : is_hex_digit(given); };
  if (std::ranges::equal(text, example, fits)) return;
  refuse_value(parameter, "is not a uniqueidentifier", fmt::format("Write it like {}.", example));
}

}  // namespace

std::string_view without_padding(std::string_view text) { return text.substr(0, text.find_last_not_of(' ') + 1); }

SizedType::SizedType(std::string_view declared)
    : name(declared.substr(0, declared.find('('))),
      size(number_after('(', declared)),
      scale(number_after(',', declared).value_or(0)) {}

void refuse_value(const catalog::ProcedureParameter& parameter, std::string_view problem, std::string next_step) {
  throw Error(ErrorKind::bad_argument, fmt::format("The value of {} {}.", parameter.name, problem),
              std::move(next_step));
}

db::Scalar fit_value(const db::Scalar& value, const catalog::ProcedureParameter& parameter) {
  if (std::holds_alternative<std::monostate>(value)) return value;
  const std::string_view type = SizedType(parameter.type).name;
  const auto is_one_of = [&](std::initializer_list<std::string_view> names) {
    return std::ranges::find(names, type) != names.end();
  };
  if (is_one_of({"char", "varchar", "nchar", "nvarchar"})) return fit_text(value, parameter);

  const std::string text = db::plain_text(value);
  if (is_one_of({"bit", "tinyint", "smallint", "int", "bigint", "decimal", "numeric", "money", "smallmoney"})) {
    return fit_exact_number(text, parameter);
  }
  if (is_one_of({"date", "time", "datetime", "smalldatetime", "datetime2", "datetimeoffset"})) {
    // The server would take a number for a count of days.
    if (!std::holds_alternative<std::string>(value)) {
      refuse_value(parameter, "is not a date or time", "Give it as a string, such as \"2024-02-03T04:05:06\".");
    }
    return fit_date_or_time(text, parameter);
  }
  if (is_one_of({"float", "real"})) check_approximate_number(text, parameter);
  if (db::is_binary_type(type)) check_binary(text, parameter);
  if (type == "uniqueidentifier") check_guid(trimmed(text), parameter);
  db::literal_type(value);  // Throws for a number that no type holds.
  return value;
}

}  // namespace mssql::engine
