#include "catalog/nested_call.hpp"

#include <fmt/core.h>

#include <utility>

#include "tsql/name.hpp"

namespace mssql::catalog {

NestedCall::NestedCall(std::string_view body, std::span<const db::Parameter> parameters, std::string type,
                       const db::ServerFacts& server)
    : type_(std::move(type)), is_on_babelfish_(server.is_babelfish) {
  std::string declarations;
  std::string values;
  for (const db::Parameter& parameter : parameters) {
    declarations += fmt::format("{} {}, ", parameter.name, db::declared_type(parameter));
    values += db::literal(parameter.value) + ", ";
  }
  declarations += fmt::format("@result {} OUTPUT", type_);
  start_ = fmt::format("EXEC sp_executesql {}, {}, {}", tsql::quote_text(body), tsql::quote_text(declarations), values);
}

std::string NestedCall::into(std::string_view variable) const {
  std::string sql = fmt::format("DECLARE {0} {1};{2}{0} OUTPUT;", variable, type_, start_);
  // After some catalog functions inside sp_executesql, Babelfish would read the rest of the batch as PostgreSQL.
  if (is_on_babelfish_) sql += "IF set_config('babelfishpg_tsql.sql_dialect', 'tsql', false) IS NULL RETURN;";
  return sql;
}

}  // namespace mssql::catalog
