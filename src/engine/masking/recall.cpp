#include "engine/masking/recall.hpp"

#include <exception>
#include <utility>
#include <vector>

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

}  // namespace

MaskCache& mask_cache_of(const Target& target) { return *target.call().workspace().mask_cache; }

MaskCache::Place mask_place_of(const Target& target) { return {target.connection().name, target.catalog()}; }

std::shared_ptr<const MaskedRead> recall_masked_read(const Target& target, const tsql::CheckedScript& script) {
  MaskCache& cache = mask_cache_of(target);
  const MaskCache::Place place = mask_place_of(target);
  if (auto repeated = cache.find_read(place, script.script->text)) return repeated;

  RememberedCatalog catalog(target);
  masking::Schema schema(cache.rules_of(target.connection()), catalog);
  const auto read = std::make_shared<MaskedRead>();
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

}  // namespace mssql::engine
