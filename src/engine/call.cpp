#include "engine/call.hpp"

#include <algorithm>
#include <stdexcept>

#include "policy/caller.hpp"

namespace mssql::engine {
namespace {

// Gives the limits of a call that has no usable connection.
const config::Connection default_settings;

std::size_t room_for_masked_names(std::size_t result_limit) { return std::min<std::size_t>(1000, result_limit / 5); }

}  // namespace

Call::Call(Workspace& workspace, Requester& requester, std::string_view tool, policy::Effect effect)
    : workspace_(workspace),
      requester_(requester),
      tool_(tool),
      effect_(effect),
      deadline_{.cancellation = stop_,
                .allowed = default_settings.query_timeout,
                .still_waiting = [this] { progress("Waiting for the database"); }},
      audit_(workspace, requester.caller(), tool, effect, deadline_) {}

void Call::receive(const Json& arguments) {
  arguments_ = &arguments;
  audit_.received(arguments);
}

const Json& Call::arguments() const {
  if (arguments_ == nullptr) throw std::logic_error("This call was not given its arguments.");
  return *arguments_;
}

void Call::start(Destination destination, policy::Scope scope) {
  scope_ = scope;
  destination_ = std::move(destination);
  if (policy::changes_database(effect_)) policy::check_effect(effect_, connection());
  const config::Connection* named = workspace_.connection_named(destination_.database, caller());
  policy::check_caller(caller(), effect_, named == nullptr ? "" : named->name);
}

void Call::succeed() {
  clean_up();
  audit_.succeeded();
}

void Call::fail(const Error& error) {
  clean_up();
  audit_.failed(error);
}

Target& Call::target() {
  if (own_target_ == nullptr) own_target_ = &open(destination_);
  return *own_target_;
}

Target& Call::open(const Destination& destination) {
  const config::Connection& connection = workspace_.find_connection(destination.database, caller());
  audit_.chose_connection(connection.name);
  if (connection.fault) throw Error(*connection.fault);
  if (scope_ == policy::Scope::anything) policy::require_free_sql(tool_, caller(), connection);
  if (!has_time_limit_) allow(connection.query_timeout);
  if (destination.catalog) policy::check_not_hidden(*destination.catalog, connection);
  return targets_.emplace_back(*this, connection, destination.catalog.value_or(""));
}

const config::Connection& Call::settings_for_limits() const {
  if (own_target_ != nullptr) return own_target_->connection();
  const config::Connection* connection = workspace_.connection_named(destination_.database, caller());
  if (connection == nullptr) connection = workspace_.connection_named(std::nullopt, caller());
  return connection == nullptr || connection->fault ? default_settings : *connection;
}

std::size_t Call::result_limit() const {
  const config::Connection& settings = settings_for_limits();
  const auto configured = static_cast<std::size_t>(settings.max_result_bytes);
  if (settings.max_result_bytes_is_set) return configured;
  // A client that cuts long results does not say so, so ours must fit it.
  return std::min(configured, requester_.result_limit().value_or(configured));
}

Budget Call::budget() const {
  const config::Connection& settings = settings_for_limits();
  // Results start by naming the connection and the catalog.
  Budget budget = Budget(result_limit(), settings.max_rows).after("database").after(settings.name);
  if (destination_.catalog) budget = budget.after("catalog").after(*destination_.catalog);
  if (!files_.empty()) budget = budget.after("files").after(files_.reports()).less(std::string_view(":,").size());
  // A handler may read masked columns after it has divided its room, so their names always have a share.
  if (!settings.masked_columns.empty())
    budget = budget.after("masked_columns").less(room_for_masked_names(result_limit()));
  return budget.less(std::string_view(":,:,").size());
}

void Call::note_masked_columns(std::span<const std::string> columns) {
  constexpr std::string_view others = "…";
  for (const std::string& column : columns) {
    if (!masked_columns_.empty() && masked_columns_.back() == others) return;
    if (std::ranges::find(masked_columns_, column) != masked_columns_.end()) continue;
    const Budget room =
        Budget(room_for_masked_names(result_limit()), 0).after(masked_columns_).after(column).after(others);
    masked_columns_.push_back(room.bytes() > std::string_view(",,:,").size() ? column : std::string(others));
  }
}

void Call::allow(std::chrono::seconds time) {
  has_time_limit_ = true;
  deadline_.allowed = time;
  deadline_.at = started_ + time + time_on_files_;
}

// Sending blocks while a client is not reading. Another thread therefore sends, because this one may be keeping the
// deadline or holding a transaction. While a message is still on its way, later ones are dropped.
void Call::progress(std::string_view message) {
  const std::lock_guard lock(progress_mutex_);
  if (progress_.valid() && progress_.wait_for(std::chrono::seconds(0)) != std::future_status::ready) return;
  progress_ = std::async(std::launch::async, [this, text = std::string(message)] {
    const std::chrono::duration<double> elapsed = Clock::now() - started_;
    requester_.progress(elapsed.count(), std::nullopt, text);
  });
}

void Call::wait_for_person(const std::function<void()>& wait) {
  release_links();
  audit_.asked();
  const auto asked_at = Clock::now();
  wait();
  deadline_.at += Clock::now() - asked_at;
}

void Call::work_on_files(const std::function<void()>& work) {
  const std::chrono::seconds limit = connection().export_timeout;
  const Clock::time_point start = Clock::now();
  const Clock::time_point own_end = std::exchange(deadline_.at, start + limit);
  const std::chrono::seconds own_limit = std::exchange(deadline_.allowed, limit);
  const auto restart_clock = [&] {
    const Clock::duration spent = Clock::now() - start;
    time_on_files_ += spent;
    deadline_.at = own_end + spent;
    deadline_.allowed = own_limit;
  };
  try {
    work();
  } catch (...) {
    restart_clock();
    throw;
  }
  restart_clock();
}

void Call::keep_alive(std::string_view message) {
  deadline_.cancellation.check();
  const Clock::time_point now = Clock::now();
  if (now - last_kept_alive_ < std::chrono::seconds(1)) return;
  last_kept_alive_ = now;
  progress(message);
}

void Call::release_links() {
  for (Target& target : targets_) target.release();
}

void Call::clean_up() {
  release_links();
  if (!policy::changes_database(effect_)) return;
  workspace_.schemas.mark_stale();
}

}  // namespace mssql::engine
