#include "catalog/digest.hpp"

#include <fmt/core.h>

#include <stdexcept>
#include <utility>

#include "db/table.hpp"
#include "tsql/syntax/edit.hpp"
#include "tsql/syntax/script.hpp"

namespace mssql::catalog {
namespace {

// The batch with each of its result sets added to the text in @answers, and not sent.
std::string collecting_answers(const std::string& sql) {
  namespace syntax = tsql::syntax;
  const auto script = syntax::parse_script(sql);
  if (script->first_opaque != nullptr) throw std::logic_error("A remembered query must parse whole.");
  std::vector<syntax::Edit> edits;
  for (const syntax::Statement* statement : script->batches.front().statements) {
    if (statement->as<syntax::SelectStatement>() == nullptr) continue;
    edits.push_back({syntax::start_of(statement->text), "SET @answers = CONCAT(@answers, ("});
    edits.push_back({syntax::end_of(statement->text), " FOR XML RAW), '|')"});
  }
  return syntax::on_one_line(syntax::edited(script->text, std::move(edits)));
}

bool is_digest_set(const db::Table& set) { return !set.empty() && set.front().columns->front() == "digest_before"; }

}  // namespace

NestedCall digest_call(const db::Query& query, const db::ServerFacts& server) {
  // NOCOUNT keeps these statements out of the row counts of the batch around them.
  const std::string body =
      fmt::format("SET NOCOUNT ON;DECLARE @answers nvarchar(max);{};SET @result = HASHBYTES('SHA2_256', @answers)",
                  collecting_answers(query.sql));
  return {body, query.parameters, "varbinary(32)", server};
}

// With one digest only, a trigger that is disabled for just a moment could be remembered as absent.
DigestedAnswer fetch_with_digest(db::Session& session, const db::Query& query, const NestedCall& call) {
  db::Query digested = query;
  digested.sql = fmt::format("{}{};{}SELECT @digest_before AS digest_before, @digest_after",
                             call.into("@digest_before"), query.sql, call.into("@digest_after"));
  DigestedAnswer answer{db::fetch_all(session, digested)};
  if (answer.sets.empty() || !is_digest_set(answer.sets.back())) return answer;

  const db::Row digests = answer.sets.back().front();
  answer.sets.pop_back();
  if (db::is_binary_literal(digests.text(0)) && digests.text(0) == digests.text(1)) answer.digest = digests.text(0);
  return answer;
}

}  // namespace mssql::catalog
