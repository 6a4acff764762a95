// An EXEC that works out one value inside another batch. Its text is the same for every value of its parameters, and
// for every batch that holds it, so the server compiles it once.
#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <string_view>

#include "db/session.hpp"

namespace mssql::catalog {

class NestedCall {
 public:
  // `body` sets @result, which has `type`.
  NestedCall(std::string_view body, std::span<const db::Parameter> parameters, std::string type,
             const db::ServerFacts& server);

  // Statements that declare `variable` and put the result into it. It stays NULL if the call fails.
  std::string into(std::string_view variable) const;
  std::size_t bytes() const { return start_.size(); }

 private:
  std::string start_;  // Up to its last argument.
  std::string type_;
  bool is_on_babelfish_;
};

}  // namespace mssql::catalog
