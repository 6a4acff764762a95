// Masking for one target of one call. Every refusal is an Error of kind `denied`, or `not_found`.
#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "db/rows.hpp"
#include "engine/masking/checked_read.hpp"
#include "masking/script.hpp"

namespace mssql::engine {

class Target;

class Masks : private masking::Catalog {
 public:
  explicit Masks(Target& target);

  // The SQL that must run in the script's place, if any must. The call is told which masked columns it reads.
  // A read may be masked from memory, and must then be sent through read().
  std::optional<std::string> rewrite(const tsql::CheckedScript& script);
  // What rewrite() would make of SQL that is not going to run.
  masking::MaskedScript preview(const tsql::CheckedScript& script);
  // Has rewrite() ask the server from now on. Returns whether the last read was masked from memory.
  bool stop_recalling();
  void check_migration(const tsql::Migration& migration);
  void check_procedure(const tsql::Name& procedure);
  // For a change of rows that is not the caller's SQL.
  void check_triggers(const tsql::Name& table);
  // Says which of a table's or view's columns are masked. Throws if SQL may not use it.
  const masking::Entry& entry_of(const tsql::Name& name);
  // The same, but an object that SQL may not use has its `refusal` set.
  const masking::Entry& verdict_on(const tsql::Name& name) { return schema_.find(name); }

  // Sends the script that was last rewritten. If a description that it rests on no longer holds, nothing runs, and
  // this returns the caller's SQL, which must be rewritten again.
  [[nodiscard]] std::optional<std::string> read(const SendRead& send, db::RowSink& sink);
  // Runs a read procedure that has passed check_procedure(), and withholds its result as read() would.
  void call_as_read(const std::function<void(db::RowSink&)>& call, db::RowSink& sink);
  // Throws std::logic_error between masking a read from memory and sending it.
  void require_nothing_unproved() const;

 private:
  std::vector<std::shared_ptr<const masking::Object>> describe(std::span<const tsql::Name> names) override;
  void explaining_refusals(const std::function<void()>& work);

  Target& target_;
  const masking::Rules& rules_;
  masking::Schema schema_;
  Descriptions described_;             // By this call, if it only reads.
  Clock::time_point described_at_;     // Before the first of those was asked for.
  masking::MaskedScript last_masked_;  // From those.
  bool may_recall_ = true;             // Until this call has asked the server itself.
  std::shared_ptr<const MaskedRead> unproved_;
  std::shared_ptr<const tsql::syntax::Script> unmasked_script_;  // The caller's text of that read.
};

}  // namespace mssql::engine
