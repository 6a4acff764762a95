// One database as one call may use it: a handler's only way to a server.
//
// A client's SQL gets in only as a policy::Admitted. The session and the lease are incomplete types in handlers, which
// can hand them to the catalog or the engine but cannot send text through them.
#pragma once

#include <chrono>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "config/settings.hpp"
#include "db/rows.hpp"
#include "engine/parameters.hpp"
#include "engine/schema_cache.hpp"
#include "policy/statement.hpp"

namespace mssql::db {
class Lease;
class Session;
}  // namespace mssql::db

namespace mssql::engine {

class Call;
class Lookups;
class Masks;

// Where a call wants to work.
struct Destination {
  std::optional<std::string> database;  // A connection's name.
  std::optional<std::string> catalog;   // Another database on its server. Only calls that read take one.
};

class Target {
 public:
  Target(Call& call, const config::Connection& connection, std::string catalog);
  Target(const Target&) = delete;
  Target& operator=(const Target&) = delete;
  ~Target();

  Call& call() const { return call_; }
  const config::Connection& connection() const { return connection_; }
  // The other database on its server that the call has chosen. Empty for the connection's own.
  const std::string& catalog() const { return catalog_; }
  // Null unless the connection has `masked_columns`. admit() and admit_script() apply them.
  Masks* masks();
  // The connection, with its `database` asked of the server if the config leaves that to the login's default.
  const config::Connection& connection_with_database();

  // False if the caller may see only the rows that a vetted query or procedure returns, and so no samples.
  bool has_free_sql() const;

  // Throws `rejected_sql` or `denied` unless the call's effect and this connection allow the statement.
  policy::Admitted admit(std::string_view sql);
  // The same for a statement or a script. A script's leading USE becomes the target's catalog.
  policy::Admitted admit_script(std::string_view sql);
  // Runs a SELECT or a read script. With `rows_wanted`, the server is told to stop one row after that wherever the
  // answer stays the same; the sink must still keep its own cap.
  void read(const policy::Admitted& select, const Parameters& parameters, std::optional<std::int64_t> rows_wanted,
            db::RowSink& sink);

  // The schema, checked against the server no longer than `age` ago.
  std::shared_ptr<const KnownSchema> known_schema(std::chrono::seconds age);
  // The connection's dictionary as its file is now. Never null.
  std::shared_ptr<const search::Dictionary> dictionary();
  // For the product's own queries, which live in `catalog` and `health`.
  db::Session& session();
  // Gives the link back. The next use takes another.
  void release();

  // The rest is for the engine.

  // One SELECT or write that was made from an admitted one, with what it returns masked.
  std::string masked(std::string sql);
  // For the client's SQL, and what is made from it. The call's files are loaded into it first.
  db::Lease& lease();
  // For what a change asks the catalog about its objects.
  Lookups& lookups();
  // Hands over the lease, with the link that the last query proved alive.
  std::unique_ptr<db::Lease> take_lease();
  // Takes a lease back if the call's files are loaded into it, so that they need not be loaded again.
  void keep_if_loaded(std::unique_ptr<db::Lease> lease);
  // The statement. Throws std::logic_error if it was admitted for another connection.
  const tsql::Statement& statement_of(const policy::Admitted& admitted) const;
  // The same for a script.
  const tsql::CheckedScript& script_of(const policy::Admitted& admitted) const;

 private:
  db::Lease& bare_lease();
  void check_may_read_rows() const;
  policy::Admitted with_masks(policy::Admitted admitted);
  void send_read(const policy::Admitted& select, const Parameters& parameters, std::optional<std::int64_t> rows_wanted,
                 const std::string& precondition, db::RowSink& sink);
  const config::Connection& connection_for_policy();
  void use_catalog(const std::string& catalog);

  Call& call_;
  const config::Connection& connection_;
  std::string catalog_;
  std::optional<config::Connection> with_database_;
  std::unique_ptr<Lookups> lookups_;
  std::unique_ptr<db::Lease> lease_;
  std::unique_ptr<Masks> masks_;
};

}  // namespace mssql::engine
