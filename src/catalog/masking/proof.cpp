#include "catalog/masking/proof.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <string_view>
#include <vector>

#include "base/text.hpp"
#include "catalog/masking/facts.hpp"
#include "db/server_errors.hpp"
#include "db/table.hpp"

namespace mssql::catalog {
namespace {

constexpr std::string_view snapshot_sql = "CAST(pg_catalog.pg_current_snapshot() AS text)";

std::string outdated_if(std::string_view condition) {
  return fmt::format("IF {} THROW {},'outdated',1;", condition, db::error_number::outdated_description);
}

FactScope scope_of(const Evidence& evidence) {
  std::vector<std::string> columns{"(@id, 0)"};
  std::vector<std::string> tables{"@id"};
  for (const auto& [table, column] : evidence.tied_columns) {
    columns.push_back(fmt::format("({}, {})", table, column));
    if (tables.back() != std::to_string(table)) tables.push_back(std::to_string(table));
  }
  return {.database = evidence.name.database,
          .ids = "@id",
          .tied_columns = fmt::format("(VALUES {})", join(columns)),
          .labelled_ids = join(tables)};
}

// The others could gain rows only if one of these changed too.
std::vector<Facts> facts_about(const masking::Object& object) {
  std::vector<Facts> facts{Facts::objects, Facts::columns};
  if (std::ranges::any_of(object.columns, &masking::Column::is_computed)) facts.push_back(Facts::formulas);
  if (object.kind == masking::Object::Kind::table) {
    // Looking for the table whose history it keeps may scan all tables, and wait for one that is being created.
    facts.push_back(Facts::temporal_kinds);
    if (object.history_of) facts.push_back(Facts::histories);
    facts.push_back(Facts::key_steps);
  } else {
    facts.push_back(object.kind == masking::Object::Kind::synonym ? Facts::synonyms : Facts::sources);
  }
  return facts;
}

// SELECTs whose values add up to the evidence's sum.
std::vector<std::string> terms_of(const Evidence& evidence) {
  std::vector<std::string> terms{"SELECT CAST(ISNULL(@id, 0) AS bigint)"};
  if (evidence.object == nullptr) return terms;
  const FactScope scope = scope_of(evidence);
  for (const Facts facts : facts_about(*evidence.object)) terms.push_back(hashes_sql(facts, scope));
  if (evidence.labels == Evidence::LabelKinds::none) return terms;

  terms.push_back(hashes_sql(Facts::property_labels, scope));
  if (evidence.labels == Evidence::LabelKinds::properties) {
    terms.push_back(fmt::format("SELECT 1 WHERE {}", has_classifications_sql));  // The server may be upgraded.
  } else {
    terms.push_back(hashes_sql(Facts::classifications, scope));
    terms.push_back(fmt::format("SELECT CASE WHEN {} THEN 0 ELSE 1 END", in_scope(sees_classifications_sql, scope)));
  }
  return terms;
}

NestedCall call_for_sum(const Evidence& evidence, const db::ServerFacts& server) {
  const std::string body =
      fmt::format("DECLARE @id int = OBJECT_ID(@name);SELECT @result = SUM(term) FROM ({}) AS terms (term)",
                  join(terms_of(evidence), " UNION ALL "));
  const db::Parameter name{"@name", tsql::quote_name(evidence.name)};
  return {body, {&name, 1}, "bigint", server};
}

}  // namespace

Proof::Proof(const Evidence& evidence, const db::ServerFacts& server)
    : call_(call_for_sum(evidence, server)), sum_(evidence.sum) {}

std::string Proof::sql(std::size_t number) const {
  const std::string variable = fmt::format("@mssql_mcp_sum{}", number);
  const std::string differs = fmt::format("{0} IS NULL OR {0} <> {1}", variable, sum_);
  return call_.into(variable) + outdated_if(differs);
}

std::string babelfish_snapshot(db::Session& session) {
  return db::fetch(session, {fmt::format("SELECT {}", snapshot_sql)}).at(0).text(0);
}

std::string same_snapshot_sql(const std::string& snapshot) {
  return outdated_if(fmt::format("{}<>{}", snapshot_sql, tsql::quote_text(snapshot)));
}

}  // namespace mssql::catalog
