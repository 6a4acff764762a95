#include "engine/shortcut/lookups.hpp"

#include <utility>
#include <vector>

#include "catalog/digest.hpp"
#include "db/server_errors.hpp"
#include "engine/call.hpp"
#include "policy/approval.hpp"

namespace mssql::engine {
namespace {

void replay(const std::vector<db::Table>& sets, db::RowSink& sink) {
  for (const db::Table& set : sets) {
    std::vector<db::Column> columns;
    if (!set.empty()) {
      for (const std::string& name : *set.front().columns) columns.push_back({name});
    }
    sink.begin(columns);
    for (const db::Row& row : set) {
      std::vector<db::Value> values;
      values.reserve(row.cells.size());
      for (std::size_t i = 0; i < row.cells.size(); ++i) values.push_back(row.value(i));
      sink.row(values);
    }
  }
}

// Warehouses lack FOR XML. So does the demo, which has no edition.
bool can_digest(const db::ServerFacts& facts) { return facts.edition != db::Edition::unknown && !facts.is_warehouse(); }

bool is_a_refusal(const Error& error) {
  return error.kind() == ErrorKind::denied || error.kind() == ErrorKind::bad_argument ||
         error.kind() == ErrorKind::not_found;
}

}  // namespace

void Lookups::run_change(bool is_approved, const std::function<void()>& change) {
  const bool involves_a_person = is_approved || policy::reason_to_ask(target_.connection());
  // The command line makes only one call. Files would have to be loaded again after a lost link.
  Call& call = target_.call();
  const bool has_shortcut = !involves_a_person && !call.requester().is_terminal() && call.files().empty();
  if (has_shortcut && try_shortcut(change)) return;
  is_learning_ = has_shortcut;
  change();
}

bool Lookups::try_shortcut(const std::function<void()>& change) {
  precheck_.emplace();
  try {
    change();
    return true;
  } catch (const NoShortcut&) {
    if (precheck_->was_sent()) target_.session().rollback();
  } catch (const Error& error) {
    // A refusal that rests on answers which were never proved may be out of date.
    if (precheck_->was_sent() || !is_a_refusal(error)) throw;
  }
  precheck_.reset();
  return false;
}

void Lookups::query(const db::Query& query, db::RowSink& sink) {
  if (query.may_be_remembered && precheck() != nullptr) return recall(query, sink);
  if (query.may_be_remembered && is_learning_ && can_digest(facts())) return learn(query, sink);
  target_.session().query(query, sink);
}

void Lookups::recall(const db::Query& query, db::RowSink& sink) {
  const auto answer = target_.call().workspace().catalog_memory->find(question_of(query));
  if (!answer) throw NoShortcut();
  precheck_->prove(*answer);
  replay(answer->sets, sink);
}

void Lookups::learn(const db::Query& query, db::RowSink& sink) {
  catalog::NestedCall call = catalog::digest_call(query, facts());
  catalog::DigestedAnswer answer;
  try {
    answer = catalog::fetch_with_digest(target_.session(), query, call);
  } catch (const Error& error) {
    if (error.kind() != ErrorKind::sql_error || error.has_number(db::error_number::lock_timeout)) throw;
    return target_.session().query(query, sink);  // Only the digest may have been refused.
  }
  replay(answer.sets, sink);
  if (!answer.digest) return;
  target_.call().workspace().catalog_memory->keep(question_of(query),
                                                  {std::move(answer.sets), std::move(call), std::move(*answer.digest)});
}

std::string Lookups::question_of(const db::Query& query) const {
  std::string question = target_.connection().name + '\0' + query.sql;
  for (const db::Parameter& parameter : query.parameters) question += '\0' + db::literal(parameter.value);
  return question;
}

db::ServerFacts Lookups::facts() { return target_.session().facts(); }

void Lookups::read(const db::Query& query, db::RowSink& sink) { target_.session().read(query, sink); }

std::int64_t Lookups::write(const db::Query& query, db::RowSink& sink) { return target_.session().write(query, sink); }

void Lookups::commit() { target_.session().commit(); }

void Lookups::rollback() { target_.session().rollback(); }

db::ProcedureOutcome Lookups::call(const db::ProcedureCall& call, db::RowSink& sink) {
  return target_.session().call(call, sink);
}

}  // namespace mssql::engine
