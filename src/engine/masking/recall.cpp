#include "engine/masking/recall.hpp"

#include <exception>
#include <utility>
#include <vector>

#include "db/links/sink_guard.hpp"
#include "db/server_errors.hpp"
#include "db/table.hpp"
#include "engine/call.hpp"

namespace mssql::engine {
namespace {

struct NotRemembered : std::exception {};

class RememberedCatalog : public masking::Catalog {
 public:
  explicit RememberedCatalog(const Target& target) : cache_(mask_cache_of(target)), place_(mask_place_of(target)) {}

  std::vector<std::shared_ptr<const masking::Object>> describe(std::span<const tsql::Name> names) override {
    std::vector<std::shared_ptr<const masking::Object>> objects;
    for (const tsql::Name& name : names) {
      std::string key = tsql::quote_name(name);
      std::shared_ptr<const catalog::Description> description = cache_.find(place_, key);
      if (!description) throw NotRemembered();
      objects.push_back(description->object);
      used.emplace(std::move(key), std::move(description));
    }
    return objects;
  }

  Descriptions used;

 private:
  MaskCache& cache_;
  const MaskCache::Place place_;
};

std::string proofs_sql(const Descriptions& descriptions) {
  std::string sql;
  std::size_t number = 0;
  for (const auto& [name, description] : descriptions) sql += description->proof.sql(number++);
  return sql;
}

class ProvedRead {
 public:
  ProvedRead(Target& target, const RecalledRead& read, const SendRead& send, db::RowSink& sink)
      : target_(target), read_(read), send_(send), sink_(sink) {}

  bool run() const {
    const bool may_skip_proofs = !read_.descriptions.empty() && target_.session().facts().is_babelfish;
    return may_skip_proofs ? run_on_babelfish() : send_after(proofs_sql(read_.descriptions));
  }

 private:
  bool run_on_babelfish() const {
    MaskCache& cache = mask_cache_of(target_);
    const MaskCache::Place place = mask_place_of(target_);
    const std::optional<std::string> proved_at = cache.proved_at(place, read_.descriptions);
    if (proved_at && send_after(catalog::same_snapshot_sql(*proved_at))) return true;

    // It is taken before the proofs run, so that a change which they miss gives another snapshot.
    const std::string snapshot = catalog::babelfish_snapshot(target_.session());
    if (!send_after(proofs_sql(read_.descriptions))) return false;
    cache.note_proved(place, read_.descriptions, snapshot);
    return true;
  }

  // Returns false if the read did not run, because the precondition does not hold.
  bool send_after(const std::string& precondition) const {
    const db::SinkGuard watched(sink_);
    try {
      send_(precondition, *watched.proxy());
      return true;
    } catch (const Error& error) {
      if (watched.has_begun()) throw;  // Then the client's own script failed, whatever the number.
      if (is_outdated(error) || (may_name_what_is_gone(error) && !proofs_hold())) return false;
      throw;
    }
  }

  // Masking writes out the names of columns. SQL Server compiles a batch before it runs the proofs at its start.
  bool may_name_what_is_gone(const Error& error) const {
    return read_.masked.sql && error.kind() == ErrorKind::sql_error &&
           !error.has_number(db::error_number::lock_timeout);
  }

  bool proofs_hold() const {
    try {
      db::fetch_all(target_.session(), {proofs_sql(read_.descriptions)});
      return true;
    } catch (const Error& error) {
      if (!is_outdated(error)) throw;
      return false;
    }
  }

  static bool is_outdated(const Error& error) { return error.has_number(db::error_number::outdated_description); }

  Target& target_;
  const RecalledRead& read_;
  const SendRead& send_;
  db::RowSink& sink_;
};

}  // namespace

MaskCache& mask_cache_of(const Target& target) { return *target.call().workspace().mask_cache; }

MaskCache::Place mask_place_of(const Target& target) { return {target.connection().name, target.catalog()}; }

std::shared_ptr<const RecalledRead> recall_masked_read(const Target& target, const tsql::CheckedScript& script) {
  MaskCache& cache = mask_cache_of(target);
  const MaskCache::Place place = mask_place_of(target);
  if (auto repeated = cache.find_read(place, script.script->text)) return repeated;

  RememberedCatalog catalog(target);
  masking::Schema schema(cache.rules_of(target.connection()), catalog);
  const auto read = std::make_shared<RecalledRead>();
  try {
    read->masked = masking::mask_script(schema, script);
  } catch (const NotRemembered&) {
    return nullptr;
  } catch (const masking::Refusal&) {
    return nullptr;
  }
  read->descriptions = std::move(catalog.used);
  cache.keep_read(place, script.script->text, read);
  return read;
}

bool read_behind_proofs(Target& target, const RecalledRead& read, const SendRead& send, db::RowSink& sink) {
  return ProvedRead(target, read, send, sink).run();
}

}  // namespace mssql::engine
