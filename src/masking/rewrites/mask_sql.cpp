#include "masking/rewrites/mask_sql.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace mssql::masking {
namespace {

constexpr int pseudonym_digits = 20;  // Among a billion values, two share them less than once in a million tables.

// ISNULL gives its other argument the type of the first, so the type must hold whatever the column's own does.
std::string pseudonym_type(const MaskedColumn& column) {
  constexpr int longest_sized = 4000;
  if (column.max_bytes < 0) return "nvarchar(max)";
  return fmt::format("nvarchar({})", std::clamp(column.max_bytes, pseudonym_digits + 2, longest_sized));
}

std::string pseudonym_sql(const MaskedColumn& column, std::string_view value) {
  // Values that the server takes as equal must get one pseudonym, whether they are varchar or nvarchar.
  std::string text = fmt::format("RTRIM(CONVERT(nvarchar(max), {}))", value);
  if (column.ignores_case) text = fmt::format("UPPER({})", text);
  // A session that lacked the key would give NULL. The salt comes first, so that no value can imitate one.
  std::string key = fmt::format("CAST(SESSION_CONTEXT(N'{}') AS nchar(64))", key_context_name);
  if (!column.salt.empty()) key = tsql::quote_text(column.salt) + " + " + key;
  // A uniqueidentifier gives the start of the hash as hex digits, which Babelfish's CONVERT styles do not.
  const std::string digits =
      fmt::format("CAST(CAST(HASHBYTES('SHA2_256', {} + {}) AS uniqueidentifier) AS varchar(36))", key, text);
  return fmt::format("CAST('m_' + LOWER(RIGHT(REPLACE({}, '-', ''), {})) AS {})", digits, pseudonym_digits,
                     pseudonym_type(column));
}

}  // namespace

std::string masked_sql(const MaskedColumn& column, std::string_view value) {
  if (column.form == MaskedColumn::Form::pseudonym) return pseudonym_sql(column, value);
  // This keeps the column's exact type.
  if (column.form == MaskedColumn::Form::null) return fmt::format("CASE WHEN 1 = 0 THEN {} END", value);
  if (column.form != MaskedColumn::Form::computed) return std::string(value);
  // A result without a whole pseudonym in it, such as a CASE's 'other', would pass for a true one.
  const std::string any_digits(pseudonym_digits, '_');
  return fmt::format("CASE WHEN {0} LIKE '%m!_{1}%' ESCAPE '!' THEN {0} END", value, any_digits);
}

bool is_pseudonym_text(std::string_view text) {
  return text.size() == pseudonym_digits + 2 && text.starts_with("m_") &&
         text.find_first_not_of("0123456789abcdef", 2) == std::string_view::npos;
}

}  // namespace mssql::masking
