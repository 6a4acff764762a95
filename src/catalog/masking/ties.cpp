#include "catalog/masking/ties.hpp"

#include <vector>

#include "catalog/masking/facts.hpp"

namespace mssql::catalog {

Ties::Ties(const db::Table& steps) {
  for (const db::Row& row : steps) {
    const ColumnId from{row.integer(0), row.integer(1)};
    const ColumnId to{row.integer(2), row.integer(3)};
    steps_.emplace(from, Step{to, hash_in(row)});
    columns_[to] = {.table = {.schema = row.text(4), .object = row.text(5)}, .name = row.text(6)};
  }
}

std::set<ColumnId> Ties::reached_from(const ColumnId& start) const {
  std::set<ColumnId> reached{start};
  std::vector<ColumnId> unvisited{start};
  while (!unvisited.empty()) {
    const auto [first, last] = steps_.equal_range(unvisited.back());
    unvisited.pop_back();
    for (auto step = first; step != last; ++step) {
      if (reached.insert(step->second.to).second) unvisited.push_back(step->second.to);
    }
  }
  reached.erase(start);
  return reached;
}

std::int64_t Ties::hash_of_steps_from(const ColumnId& start) const {
  const auto [first, last] = steps_.equal_range(start);
  std::int64_t sum = 0;
  for (auto step = first; step != last; ++step) sum += step->second.hash;
  return sum;
}

}  // namespace mssql::catalog
