#include "engine/masking/cache.hpp"

#include <algorithm>

namespace mssql::engine {
namespace {

std::size_t bytes_to_keep(const catalog::Description& description) {
  if (!description.object) return description.proof.bytes();
  const masking::Object& object = *description.object;
  return description.proof.bytes() + object.source.size() + object.columns.size() * sizeof(masking::Column) +
         object.links.size() * sizeof(masking::Link);
}

}  // namespace

const masking::Rules& MaskCache::rules_of(const config::Connection& connection) {
  const std::lock_guard lock(mutex_);
  return rules_.try_emplace(connection.name, connection.masked_columns, connection.unmasked_modules).first->second;
}

std::shared_ptr<const catalog::Description> MaskCache::find(const Place& place, const std::string& name) {
  const std::lock_guard lock(mutex_);
  const auto kept = objects_.find({place, name});
  return kept == objects_.end() ? nullptr : kept->second.description;
}

void MaskCache::keep(const Place& place, const std::string& name,
                     std::shared_ptr<const catalog::Description> description) {
  const std::lock_guard lock(mutex_);
  if (const auto earlier = objects_.find({place, name}); earlier != objects_.end()) {
    bytes_ -= bytes_to_keep(*earlier->second.description);
    objects_.erase(earlier);
  }
  if (description->proof.bytes() > longest_proof_kept) return;
  // Forgetting costs only round trips, so a full cache simply starts again.
  if (bytes_ > most_bytes_kept) {
    objects_.clear();
    reads_.clear();
    bytes_ = 0;
  }
  bytes_ += bytes_to_keep(*description);
  objects_[{place, name}] = {std::move(description)};
}

std::shared_ptr<const MaskedRead> MaskCache::find_read(const Place& place, std::string_view sql) {
  const std::lock_guard lock(mutex_);
  const auto kept = reads_.find({place, std::string(sql)});
  if (kept == reads_.end()) return nullptr;
  const auto is_kept = [&](const auto& named) { return still_kept(place, named) != nullptr; };
  return std::ranges::all_of(kept->second->descriptions, is_kept) ? kept->second : nullptr;
}

void MaskCache::keep_read(const Place& place, std::string_view sql, std::shared_ptr<const MaskedRead> read) {
  const std::optional<std::string>& masked = read->masked.sql;
  if (sql.size() > longest_read_kept || (masked && masked->size() > longest_read_kept)) return;
  const std::lock_guard lock(mutex_);
  if (reads_.size() == most_reads_kept) reads_.clear();
  reads_[{place, std::string(sql)}] = std::move(read);
}

std::optional<std::string> MaskCache::proved_at(const Place& place, const Descriptions& descriptions) {
  const std::lock_guard lock(mutex_);
  std::optional<std::string> snapshot;
  for (const auto& named : descriptions) {
    const Kept* kept = still_kept(place, named);
    if (kept == nullptr || !kept->proved_at || (snapshot && snapshot != kept->proved_at)) return std::nullopt;
    snapshot = kept->proved_at;
  }
  return snapshot;
}

void MaskCache::note_proved(const Place& place, const Descriptions& descriptions, const std::string& snapshot) {
  const std::lock_guard lock(mutex_);
  for (const auto& named : descriptions) {
    if (Kept* kept = still_kept(place, named)) kept->proved_at = snapshot;
  }
}

MaskCache::Kept* MaskCache::still_kept(const Place& place, const Descriptions::value_type& named) {
  const auto kept = objects_.find({place, named.first});
  return kept != objects_.end() && kept->second.description == named.second ? &kept->second : nullptr;
}

}  // namespace mssql::engine
