#include "engine/audit_trail.hpp"

#include <fmt/core.h>

#include <utility>

#include "base/json.hpp"
#include "base/log.hpp"
#include "engine/workspace.hpp"
#include "platform/random.hpp"

namespace mssql::engine {
namespace {

bool is_audited(config::Audit audit, policy::Effect effect) {
  return audit == config::Audit::all || (audit == config::Audit::writes && policy::changes_database(effect));
}

std::string_view approval_name(Answer::Verdict verdict) {
  using enum Answer::Verdict;
  switch (verdict) {
    case approved: return "approved";
    case declined: return "declined";
    case dismissed: return "dismissed";
    case unanswered: return "unanswered";
    case unconfirmed: return "unconfirmed";
    case nobody_to_ask: break;
  }
  return "nobody_to_ask";
}

std::optional<std::string> text_argument(const Json& arguments, std::string_view name) {
  const auto found = arguments.find(name);
  if (found == arguments.end() || !found->is_string()) return std::nullopt;
  return found->get<std::string>();
}

}  // namespace

AuditTrail::AuditTrail(Workspace& workspace, const Caller& caller, std::string_view tool, policy::Effect effect,
                       const db::Deadline& deadline)
    : log_(workspace.audit_log),
      deadline_(deadline),
      is_kept_(is_audited(workspace.settings.audit, effect)),
      record_{.caller = caller.name, .person = caller.person, .tool = std::string(tool)} {}

AuditTrail::~AuditTrail() {
  // Where the client answers by calling again, asking ends this call.
  end(awaits_answer_ ? "asked" : "internal_error");
}

void AuditTrail::received(const Json& arguments) {
  if (!is_kept_) return;
  record_.catalog = text_argument(arguments, "catalog").value_or("");
  const std::optional<std::string> query = text_argument(arguments, "query");
  record_.statement = query ? *query : to_text(arguments);
  const auto parameters = arguments.find("parameters");
  if (query && parameters != arguments.end() && !parameters->is_null())
    record_.parameters = to_text(unwrap_json(*parameters));
  const auto files = arguments.find("files");
  if (query && files != arguments.end() && !files->is_null()) record_.files = to_text(unwrap_json(*files));
}

void AuditTrail::chose_connection(const std::string& name) {
  if (record_.connection.empty()) {
    record_.connection = name;
  } else if (name != record_.connection || !record_.catalog.empty()) {
    further_connections_.push_back(name);
  }
}

void AuditTrail::resolved_statement(std::string statement) { record_.statement = std::move(statement); }

void AuditTrail::opened_files(std::string files) { record_.files = std::move(files); }

void AuditTrail::asked() {
  record_.verdict = "needs_approval";
  record_.approval.clear();
  record_.approval_route.clear();
  awaits_answer_ = true;
}

void AuditTrail::answered(Answer::Verdict verdict, std::string_view route) {
  record_.verdict = "needs_approval";
  record_.approval = approval_name(verdict);
  record_.approval_route = route;
  awaits_answer_ = false;
}

void AuditTrail::change_starting() {
  if (!is_kept_) return;
  if (record_.call.empty()) record_.call = platform::random_hex(8);
  if (record_.verdict.empty()) record_.verdict = "allowed";
  store::AuditRecord start = record_;
  start.outcome = "started";
  start.is_change = true;
  log_.append(start, /*durable=*/true, deadline_.at);
  record_.is_change = true;
}

void AuditTrail::counted_rows(std::int64_t rows, std::optional<std::int64_t> cascaded_rows) {
  record_.rows = rows;
  record_.cascaded_rows = cascaded_rows;
}

void AuditTrail::committed() { record_.outcome = "committed"; }

void AuditTrail::rolled_back() { record_.outcome = "rolled_back"; }

void AuditTrail::succeeded() {
  if (record_.verdict.empty()) record_.verdict = "allowed";
  end("ok");
}

void AuditTrail::failed(const Error& error) {
  if (record_.verdict.empty() && error.kind() == ErrorKind::denied) record_.verdict = "denied";
  if (record_.verdict.empty() && error.kind() == ErrorKind::rejected_sql) record_.verdict = "rejected";
  end(name_of(error.kind()));
}

void AuditTrail::end(std::string_view outcome) noexcept {
  if (std::exchange(has_ended_, true) || !is_kept_) return;
  try {
    // What became of the transaction stands, whatever went wrong afterwards.
    if (record_.outcome.empty()) record_.outcome = outcome;
    log_.append(record_, /*durable=*/false, deadline_.at);
    record_.catalog.clear();  // It belongs to the first connection.
    for (const std::string& connection : further_connections_) {
      record_.connection = connection;
      log_.append(record_, /*durable=*/false, deadline_.at);
    }
  } catch (const std::exception& failure) {
    // The work is done, and failing the call now would invite the model to repeat it.
    log::error(fmt::format("The end of a {} call was not recorded. {}", record_.tool, failure.what()));
  }
}

}  // namespace mssql::engine
