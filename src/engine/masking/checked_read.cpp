#include "engine/masking/checked_read.hpp"

#include <algorithm>
#include <chrono>
#include <vector>

#include "base/text.hpp"
#include "db/server_errors.hpp"
#include "db/table.hpp"
#include "engine/masking/recall.hpp"
#include "engine/target.hpp"

namespace mssql::engine {
namespace {

// If a read ends later than this after its descriptions were read or proved, it may have waited for a migration's lock,
// or be a script that has run through a migration. They are then proved again, at the cost of a round trip.
constexpr std::chrono::milliseconds longest_without_second_proof{250};

// Adds the read's caution to its first result set.
class CautionedRows : public db::RowSink {
 public:
  CautionedRows(const std::string& caution, db::RowSink& sink) : caution_(caution), sink_(sink) {}

  void begin(std::span<const db::Column> columns) override {
    has_had_anything = true;
    if (caution_.empty() || columns.empty()) return sink_.begin(columns);
    std::vector<db::Column> noted(columns.begin(), columns.end());
    add_sentence(noted.front().note, caution_);
    caution_.clear();
    sink_.begin(noted);
  }
  bool row(std::span<const db::Value> values) override { return sink_.row(values); }
  void message(std::string_view text) override {
    has_had_anything = true;
    sink_.message(text);
  }
  bool wants_messages() const override { return sink_.wants_messages(); }
  bool takes_raw_binary() const override { return sink_.takes_raw_binary(); }
  std::size_t max_cell_bytes() const override { return sink_.max_cell_bytes(); }

  bool has_had_anything = false;

 private:
  std::string caution_;
  db::RowSink& sink_;
};

// A wait for a lock would only be repeated.
bool may_be_due_to_a_change(const Error& error) {
  return error.kind() == ErrorKind::sql_error && !error.has_number(db::error_number::lock_timeout);
}

class CheckedRead {
 public:
  CheckedRead(Target& target, const MaskedRead& read, const SendRead& send, db::RowSink& sink)
      : target_(target), descriptions_(read.descriptions), send_(send), rows_(read.masked.caution, sink) {}

  bool run(std::optional<Clock::time_point> described_at) {
    const bool needs_proofs = !described_at;
    try {
      if (!needs_proofs) {
        known_at_ = *described_at;
        send_("", rows_);
      } else if (!behind_proofs([&](const std::string& proofs) { timed_send(proofs); })) {
        return false;
      }
    } catch (const Error& error) {
      // SQL Server compiles a batch before it runs the proofs at its start, and masking writes out columns' names.
      const bool may_be_unproved = needs_proofs && !rows_.has_had_anything;
      if (!may_be_due_to_a_change(error)) throw;
      if (may_be_unproved && !proofs_pass()) return false;
      if (!may_be_unproved) require_no_change_meanwhile();  // The error could quote a value.
      throw;
    }
    require_no_change_meanwhile();
    return true;
  }

 private:
  using Send = std::function<void(const std::string& precondition)>;

  void timed_send(const std::string& precondition) {
    known_at_ = Clock::now();
    send_(precondition, rows_);
  }

  void require_no_change_meanwhile() {
    if (Clock::now() - known_at_ <= longest_without_second_proof) return;
    // A proof can also fail because the server cannot run it, which must not cost the caller a result.
    if (proofs_pass() || are_described_the_same()) return;
    throw Error(ErrorKind::sql_error,
                "The schema changed while the SQL ran, so its result may not be masked and is withheld.",
                "Call again.");
  }

  bool proofs_pass() {
    if (descriptions_.empty()) return true;
    try {
      return behind_proofs([&](const std::string& proofs) { db::fetch_all(target_.session(), {proofs}); });
    } catch (const Error& error) {
      if (!may_be_due_to_a_change(error)) throw;
      return false;
    }
  }

  bool are_described_the_same() const {
    std::vector<tsql::Name> names;
    for (const auto& [key, description] : descriptions_) names.push_back(description->name);
    const bool needs_labels = mask_cache_of(target_).rules_of(target_.connection()).masks_labelled();
    const auto now = catalog::describe_for_masking(target_.session(), names, {.labels = needs_labels});
    return std::ranges::equal(descriptions_, now, [](const auto& before, const auto& after) {
      return before.second->proof.sum() == after->proof.sum();
    });
  }

  // Returns false if the proofs ended the batch.
  bool behind_proofs(const Send& send) {
    if (descriptions_.empty() || !target_.session().facts().is_babelfish) return got_past(proofs_sql(), send);

    MaskCache& cache = mask_cache_of(target_);
    const MaskCache::Place place = mask_place_of(target_);
    const std::optional<std::string> proved_at = cache.proved_at(place, descriptions_);
    if (proved_at && got_past(catalog::same_snapshot_sql(*proved_at), send)) return true;

    // It is taken before the proofs run, so that a change which they miss gives another snapshot.
    const std::string snapshot = catalog::babelfish_snapshot(target_.session());
    if (!got_past(proofs_sql(), send)) return false;
    cache.note_proved(place, descriptions_, snapshot);
    return true;
  }

  bool got_past(const std::string& precondition, const Send& send) const {
    const bool had_anything = rows_.has_had_anything;
    try {
      send(precondition);
      return true;
    } catch (const Error& error) {
      // A client's own script can throw that number too, and must not then give its results twice.
      if (rows_.has_had_anything != had_anything || !error.has_number(db::error_number::outdated_description)) throw;
      return false;
    }
  }

  std::string proofs_sql() const {
    std::string sql;
    std::size_t number = 0;
    for (const auto& [name, description] : descriptions_) sql += description->proof.sql(number++);
    return sql;
  }

  Target& target_;
  const Descriptions& descriptions_;
  const SendRead& send_;
  CautionedRows rows_;
  Clock::time_point known_at_ = Clock::now();  // The descriptions held at this time or later.
};

}  // namespace

bool send_checked_read(Target& target, const MaskedRead& read, std::optional<Clock::time_point> described_at,
                       const SendRead& send, db::RowSink& sink) {
  return CheckedRead(target, read, send, sink).run(described_at);
}

}  // namespace mssql::engine
