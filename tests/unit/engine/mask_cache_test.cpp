#include <gtest/gtest.h>

#include <memory>
#include <string>

#include "engine/masking/cache.hpp"

namespace mssql::engine {
namespace {

class RememberedReads : public testing::Test {
 protected:
  Descriptions describe(const std::string& name) {
    const catalog::Description description{nullptr, catalog::Proof({.name = {.object = name}}, {})};
    cache.keep(place, name, std::make_shared<const catalog::Description>(description));
    return {{name, cache.find(place, name)}};
  }

  void keep_read(const std::string& text) {
    cache.keep_read(place, text, std::make_shared<const MaskedRead>(MaskedRead{{.sql = "masked"}, people}));
  }

  void SetUp() override { keep_read(sql); }

  MaskCache cache;
  const MaskCache::Place place{"default", "shop"};
  const Descriptions people = describe("people");
  const std::string sql = "SELECT email FROM people";
};

TEST_F(RememberedReads, AreFoundOnlyForTheirTextAndPlace) {
  ASSERT_TRUE(cache.find_read(place, sql));
  EXPECT_EQ(cache.find_read(place, sql)->masked.sql, "masked");
  EXPECT_FALSE(cache.find_read(place, "SELECT phone FROM people"));
  EXPECT_FALSE(cache.find_read({"default", "payroll"}, sql));
  EXPECT_FALSE(cache.find_read({"other", "shop"}, sql));
}

TEST_F(RememberedReads, EndWhenTheirTableIsDescribedAgain) {
  describe("people");
  EXPECT_FALSE(cache.find_read(place, sql));
}

TEST_F(RememberedReads, AreBoundedInSizeAndNumber) {
  const std::string long_sql(MaskCache::longest_read_kept + 1, ' ');
  keep_read(long_sql);
  EXPECT_FALSE(cache.find_read(place, long_sql));
  for (std::size_t i = 0; i < MaskCache::most_reads_kept; ++i) keep_read(std::to_string(i));
  EXPECT_FALSE(cache.find_read(place, sql));
}

TEST_F(RememberedReads, RestOnDescriptionsOfBoundedSize) {
  const auto large = std::make_shared<const masking::Object>(masking::Object{.source = std::string(1 << 20, ' ')});
  const auto view = std::make_shared<const catalog::Description>(catalog::Description{large, catalog::Proof({}, {})});
  for (int i = 0; i < 20; ++i) cache.keep(place, "view", view);
  EXPECT_TRUE(cache.find(place, "people"));
  for (int i = 0; i < 20; ++i) cache.keep(place, std::to_string(i), view);
  EXPECT_FALSE(cache.find(place, "people"));
}

TEST_F(RememberedReads, AskAgainAboutATableThatIsTiedToThousands) {
  const masking::Object table;
  catalog::Evidence evidence{.object = &table};
  for (int id = 1'000'000; id < 1'005'000; ++id) evidence.tied_columns.emplace(id, 1);
  const catalog::Description description{nullptr, catalog::Proof(evidence, {})};
  cache.keep(place, "people", std::make_shared<const catalog::Description>(description));
  EXPECT_FALSE(cache.find(place, "people"));
}

TEST_F(RememberedReads, SkipTheirProofsOnlyIfAllHeldAtOneSnapshot) {
  const Descriptions orders = describe("orders");
  const Descriptions both{*people.begin(), *orders.begin()};
  cache.note_proved(place, people, "5:5:");
  EXPECT_EQ(cache.proved_at(place, people), "5:5:");
  EXPECT_FALSE(cache.proved_at(place, both));
  cache.note_proved(place, orders, "6:6:");
  EXPECT_FALSE(cache.proved_at(place, both));
  cache.note_proved(place, both, "7:7:");
  EXPECT_EQ(cache.proved_at(place, both), "7:7:");
}

TEST_F(RememberedReads, DoNotLendTheirProofToAnotherDescription) {
  const Descriptions later = describe("people");
  cache.note_proved(place, people, "5:5:");
  EXPECT_FALSE(cache.proved_at(place, later));
  cache.note_proved(place, later, "6:6:");
  EXPECT_FALSE(cache.proved_at(place, people));
}

}  // namespace
}  // namespace mssql::engine
