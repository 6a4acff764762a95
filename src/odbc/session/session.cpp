#include "odbc/session/session.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <chrono>
#include <exception>
#include <functional>
#include <optional>
#include <stdexcept>
#include <string>
#include <utility>

#include "base/log.hpp"
#include "base/text.hpp"
#include "odbc/session/channel.hpp"
#include "odbc/session/isolation.hpp"
#include "odbc/session/options.hpp"
#include "odbc/session/redaction.hpp"
#include "odbc/session/script_batch.hpp"
#include "odbc/session/transaction.hpp"
#include "odbc/session/warehouse.hpp"

namespace mssql::odbc {
namespace {

constexpr std::chrono::milliseconds short_lock_timeout{250};

// A lock timeout fails one statement and lets the rest run, so a procedure could commit half of its work. Procedures
// therefore wait without limit, and the call's deadline stops them as a whole. The value is not -1, the default,
// because SessionOptions::reset_session() takes that as proof of a reset.
constexpr std::chrono::milliseconds endless_lock_timeout{2'147'483'647};

class OdbcSession final : public db::Link {
 public:
  OdbcSession(std::unique_ptr<Connection> connection, const config::Connection& settings)
      : channel_(std::move(connection), settings.query_timeout),
        options_(channel_, settings),
        has_masked_columns_(!settings.masked_columns.empty()),
        may_write_elsewhere_(!settings.writable_databases.empty()) {}

  db::ServerFacts facts() override { return options_.facts(); }

  void read(const db::Query& query, db::RowSink& sink) override {
    // A read ends with a rollback and may be cancelled, and either would undo an open write.
    if (transaction_.state() == Transaction::State::writing) {
      if (!query.precondition.empty()) throw std::logic_error("A read inside a write cannot have a precondition.");
      return this->query(query, sink);
    }
    with_fallbacks({options_.read_isolation()}, [&](ReadMode mode) {
      const std::string before = options_.change_level(mode.isolation, query) + query.precondition;
      const Batch batch =
          mode.in_transaction ? make_batch(query, before + "BEGIN TRAN;", "ROLLBACK") : make_batch(query, before);
      channel_.run_while_wanted(batch, sink);
      options_.level_was_set(mode.isolation);
    });
  }

  void read_script(const db::Script& script, db::RowSink& sink) override {
    if (transaction_.state() == Transaction::State::writing) transaction_.roll_back_on_server();
    const ReadMode first_mode = mode_for(script, options_.read_isolation());
    // On Babelfish the index of a temporary table outlives both a rollback and a reset, and its name stays taken.
    const bool tables_outlast_script = script.batches.size() > 1 || leftovers_ != Leftovers::none;
    if (script.alters_tables && tables_outlast_script) leftovers_ = Leftovers::even_after_reset;
    if (script.batches.size() == 1) {
      return with_fallbacks(first_mode, [&](ReadMode mode) {
        options_.prepare_for(mode.isolation);
        run_script_batch(script, 0, mode, sink);
      });
    }

    // These batches leave their tables and options behind, so a failed attempt cannot be followed by another.
    leftovers_ = std::max(leftovers_, Leftovers::likely);
    prepare_for(first_mode.isolation);
    transaction_.may_be_left_open();  // A RETURN in the last batch skips the rollback.
    try {
      for (std::size_t index = 0; index < script.batches.size(); ++index)
        run_script_batch(script, index, first_mode, sink);
    } catch (const Error& error) {
      throw naming_warehouse(error, facts());
    }
  }

  void query(const db::Query& query, db::RowSink& sink) override {
    prepare_for(config::Isolation::read_committed);
    if (query.creates_tables) leftovers_ = std::max(leftovers_, Leftovers::likely);
    const Batch batch = query.gives_up_on_locks ? with_short_lock_timeout(query) : make_batch(query);
    try {
      transaction_.watch([&] { channel_.run(batch, sink, query.first_line - 1); });
    } catch (const Error& error) {
      throw naming_warehouse(error, facts());
    }
    options_.lock_timeout_restored();
  }

  std::int64_t write(const db::Query& query, db::RowSink& sink) override {
    require_checked_writes(facts());
    const std::string level = begin_change(query);
    leftovers_ = std::max(leftovers_, leftovers_of_write(query));
    try {
      const std::int64_t rows = transaction_.write(query, sink, level);
      options_.level_was_set(config::Isolation::read_committed);
      return rows;
    } catch (const Error& error) {
      throw failure_of_change(error);
    }
  }

  void commit() override { transaction_.commit(); }

  void rollback() override { transaction_.roll_back(); }

  db::ProcedureOutcome call(const db::ProcedureCall& call, db::RowSink& sink) override {
    // A procedure runs in autocommit, so this spoils a write that is still open.
    if (transaction_.state() == Transaction::State::writing) transaction_.roll_back_on_server();
    if (call.is_read) return call_as_read(call, sink);
    const db::Query query = procedure_query(call, channel_.marker());
    const std::string level = begin_change(query);
    const Batch batch =
        make_batch(query, level + channel_.opening_result() + options_.change_lock_timeout(endless_lock_timeout));
    leftovers_ = std::max(leftovers_, Leftovers::likely);
    try {
      Report report;
      transaction_.watch([&] { report = channel_.run(batch, sink); });
      const db::ProcedureOutcome outcome = outcome_of(call, report);
      const bool saw_no_transaction = report.size() == outcome.outputs.size() + 2 && report.back().text == "0";
      const bool left_open = !saw_no_transaction && transaction_.roll_back_on_server();
      if (!left_open) return outcome;
    } catch (const Error& error) {
      throw procedure_failure(failure_of_change(error));
    }
    throw Error(ErrorKind::sql_error, "The procedure left a transaction open, which was rolled back.");
  }

  void allow(std::chrono::seconds time) override { channel_.allow(time); }

  void cancel() noexcept override { channel_.cancel(); }

  bool is_clean() const noexcept override {
    return transaction_.state() == Transaction::State::none && leftovers_ == Leftovers::none && channel_.is_usable() &&
           !channel_.has_unread();
  }

  bool reset() noexcept override {
    try {
      if (!channel_.is_usable() || leftovers_ == Leftovers::even_after_reset) return false;
      transaction_.roll_back();
      if (may_hold_state() && !options_.reset_session()) return false;
      leftovers_ = Leftovers::none;
      return channel_.is_usable();
    } catch (const std::exception& error) {
      log::debug(fmt::format("A link could not be reset: {}", error.what()));
      return false;
    }
  }

 private:
  // Whether what has run since the last reset() may have left state in the session, from least to most likely.
  enum class Leftovers { none, if_a_trigger_ran, likely, even_after_reset };

  static Leftovers leftovers_of_write(const db::Query& query) {
    if (query.leaves_no_state) return Leftovers::none;
    if (!query.is_script) return Leftovers::if_a_trigger_ran;
    // Babelfish keeps IDENTITY_INSERT on through a reset, and the next call's INSERT would fail.
    const bool sets_identity_insert = lower(query.sql).find("identity_insert") != std::string::npos;
    return sets_identity_insert ? Leftovers::even_after_reset : Leftovers::likely;
  }

  // The transaction is opened twice, so that one stray COMMIT in the procedure saves nothing.
  db::ProcedureOutcome call_as_read(const db::ProcedureCall& call, db::RowSink& sink) {
    // Reports often index their temporary tables, which snapshot isolation refuses.
    prepare_for(mode_for({.alters_tables = true}, options_.read_isolation()).isolation);
    const std::string before =
        channel_.opening_result() + options_.change_lock_timeout(endless_lock_timeout) + "BEGIN TRAN;BEGIN TRAN;";
    const Batch batch = make_batch(procedure_query(call, channel_.marker()), before, "IF @@TRANCOUNT > 0 ROLLBACK");
    leftovers_ = std::max(leftovers_, Leftovers::likely);
    try {
      db::ProcedureOutcome outcome;
      transaction_.watch([&] { outcome = outcome_of(call, channel_.run(batch, sink)); });
      return outcome;
    } catch (const Error& error) {
      throw failure_of_change(error);
    }
  }

  // Runs a read. If the server refuses its mode before anything has reached the sink, it runs it in the next one.
  void with_fallbacks(ReadMode mode, const std::function<void(ReadMode)>& run) {
    while (true) {
      transaction_.clean_up();
      try {
        transaction_.watch([&] { run(mode); });
        return;
      } catch (const Error& error) {
        const std::optional<ReadMode> fallback = fallback_for(error, mode, facts());
        const bool can_repeat = !channel_.has_begun_sink() && !channel_.has_sent_message();
        if (!fallback || !can_repeat) throw naming_warehouse(error, facts());
        mode = *fallback;
      }
    }
  }

  // The batches of a script share its tables and options, so only a script of one batch can have its own scope.
  void run_script_batch(const db::Script& script, std::size_t index, ReadMode mode, db::RowSink& sink) {
    const db::Query& batch = script.batches[index];
    const bool is_last = index + 1 == script.batches.size();
    const std::string begin = mode.in_transaction && index == 0 ? "BEGIN TRAN;" : "";
    const std::string before = channel_.opening_result() + batch.precondition + begin;
    const std::string_view after = mode.in_transaction && is_last ? "IF @@TRANCOUNT > 0 ROLLBACK" : "";
    const auto make_request = script.batches.size() == 1 ? in_own_scope : at_top_level;
    const ScriptRequest request = make_request(batch, before, after);
    channel_.run_sets(request, sink, is_last ? script.sets_in_last_batch : std::nullopt);
  }

  void prepare_for(config::Isolation isolation) {
    transaction_.clean_up();
    transaction_.watch([&] { options_.prepare_for(isolation); });
  }

  // Returns the SQL that must lead the batch of a write or a procedure.
  std::string begin_change(const db::Query& query) {
    transaction_.clean_up();
    std::string level;
    transaction_.watch([&] { level = options_.change_level(config::Isolation::read_committed, query); });
    return level;
  }

  Batch with_short_lock_timeout(const db::Query& query) {
    return make_batch(query, options_.change_lock_timeout(short_lock_timeout), options_.restore_lock_timeout());
  }

  // The report holds the return value, and then the OUTPUT parameters in their order.
  db::ProcedureOutcome outcome_of(const db::ProcedureCall& call, Report report) const {
    if (report.empty()) throw Error(ErrorKind::sql_error, "The procedure's batch ended before it returned.");
    db::ProcedureOutcome outcome{.affected_rows = channel_.affected_rows()};
    if (report[0].kind != db::ValueKind::null) outcome.return_value = std::stoll(report[0].text);
    std::size_t column = 1;
    for (const db::ProcedureArgument& argument : call.arguments) {
      if (!argument.is_output) continue;
      outcome.outputs.push_back(std::move(report.at(column++)));
      outcome.outputs.back().name = argument.name;
    }
    return outcome;
  }

  Error failure_of_change(const Error& error) {
    return naming_warehouse(has_masked_columns_ ? without_values(error) : error, facts());
  }

  Error procedure_failure(const Error& error) {
    const std::optional<bool> left_open = transaction_.roll_back_after_failure();
    if (!left_open.has_value()) {
      return {ErrorKind::in_doubt,
              "The procedure's end was not seen, so it may have done all, part or none of its work. " + error.cause(),
              "Check what it changes before you run it again.", error.diagnostics()};
    }
    if (!*left_open) return error;
    return {error.kind(), error.cause() + " It left a transaction open, which was rolled back.", error.next_step(),
            error.diagnostics()};
  }

  // When a procedure or trigger returns, the server undoes its SET options, temporary tables and EXECUTE AS.
  // Its session context, application locks, global cursors and open keys stay, and the next call must not see them.
  bool may_hold_state() {
    if (leftovers_ == Leftovers::none) return false;
    if (leftovers_ == Leftovers::likely || may_write_elsewhere_) return true;
    return !channel_.run("SELECT TOP 1 1 FROM sys.triggers WHERE is_disabled = 0").empty();
  }

  Channel channel_;
  SessionOptions options_;
  Transaction transaction_{channel_};
  const bool has_masked_columns_;
  const bool may_write_elsewhere_;  // Triggers in other databases do not show in this one's sys.triggers.
  Leftovers leftovers_ = Leftovers::none;
};

}  // namespace

std::unique_ptr<db::Link> start_session(std::unique_ptr<Connection> connection, const config::Connection& settings) {
  return std::make_unique<OdbcSession>(std::move(connection), settings);
}

}  // namespace mssql::odbc
