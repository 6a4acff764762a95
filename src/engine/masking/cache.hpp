// What masking keeps between calls. Any thread may call anything.
#pragma once

#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include "catalog/masking/describe.hpp"
#include "config/settings.hpp"
#include "masking/rules.hpp"
#include "masking/script.hpp"

namespace mssql::engine {

// Keyed by the quoted name that was asked about.
using Descriptions = std::map<std::string, std::shared_ptr<const catalog::Description>>;

// A masked read, with the descriptions that it rests on.
struct MaskedRead {
  masking::MaskedScript masked;
  Descriptions descriptions;
};

// It spares a read the round trips that describe its objects.
class MaskCache {
 public:
  static constexpr std::size_t most_bytes_kept = std::size_t{16} << 20;
  // A longer one lists about a thousand tied columns, and would cost more to send and run than describing does.
  static constexpr std::size_t longest_proof_kept = 32'000;
  static constexpr std::size_t most_reads_kept = 200;
  static constexpr std::size_t longest_read_kept = 8000;

  using Place = std::pair<std::string, std::string>;  // A connection and a catalog.

  // The rules live as long as this does.
  const masking::Rules& rules_of(const config::Connection& connection);

  // Null if there is none.
  std::shared_ptr<const catalog::Description> find(const Place& place, const std::string& name);
  void keep(const Place& place, const std::string& name, std::shared_ptr<const catalog::Description> description);

  // Masking takes longer the wider a read's tables are, so one that is repeated, such as a vetted query, is masked
  // once. This is null once any of its objects has been described again.
  std::shared_ptr<const MaskedRead> find_read(const Place& place, std::string_view sql);
  void keep_read(const Place& place, std::string_view sql, std::shared_ptr<const MaskedRead> read);

  // Babelfish's snapshot at which all of them were last proved, if that is the same for all.
  std::optional<std::string> proved_at(const Place& place, const Descriptions& descriptions);
  void note_proved(const Place& place, const Descriptions& descriptions, const std::string& snapshot);

 private:
  struct Kept {
    std::shared_ptr<const catalog::Description> description;
    std::optional<std::string> proved_at;
  };

  // Null unless that very description is still kept.
  Kept* still_kept(const Place& place, const Descriptions::value_type& named);

  std::mutex mutex_;
  std::map<std::string, masking::Rules> rules_;
  std::map<std::pair<Place, std::string>, Kept> objects_;
  std::size_t bytes_ = 0;  // Of those.
  std::map<std::pair<Place, std::string>, std::shared_ptr<const MaskedRead>> reads_;
};

}  // namespace mssql::engine
