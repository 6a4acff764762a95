// The catalog's earlier answers. Each may be used only by a batch that proves it again. Any thread may call anything.
#pragma once

#include <cstddef>
#include <map>
#include <memory>
#include <mutex>
#include <string>
#include <vector>

#include "catalog/digest.hpp"
#include "db/stored_rows.hpp"

namespace mssql::engine {

struct RememberedAnswer {
  std::vector<db::Table> sets;
  catalog::NestedCall digest_call;
  std::string digest;  // What that call gave for these rows, as a binary constant.
};

class CatalogMemory {
 public:
  // Null if there is none.
  std::shared_ptr<const RememberedAnswer> find(const std::string& question);
  void keep(const std::string& question, RememberedAnswer answer);

 private:
  std::mutex mutex_;
  std::map<std::string, std::shared_ptr<const RememberedAnswer>> answers_;
  std::size_t bytes_ = 0;
};

}  // namespace mssql::engine
