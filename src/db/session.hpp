// What the rest of the program can ask of a database. SQL Server (odbc/) and the demo (demo/) implement it.
#pragma once

#ifdef MSSQL_MCP_HANDLER
#error "A handler may not see a Session, through which it could send any text. Use engine::Target or the catalog."
#endif

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "base/error.hpp"
#include "db/procedure.hpp"
#include "db/rows.hpp"
#include "db/scalar.hpp"

namespace mssql::db {

// T-SQL without comments, and a value for each @name in it.
struct Query {
  std::string sql;
  std::vector<Parameter> parameters;
  // For Session::query(): a lock that is not granted almost at once fails the batch with error 1222.
  bool gives_up_on_locks = false;
  // For Session::query(): it creates #temp tables, which later calls use. They last until the session is released.
  bool creates_tables = false;
  // For Session::query(): it reads only the catalog, and its SELECTs stand at the top level and name each column once.
  // A later batch can then prove that its answer has not changed.
  bool may_be_remembered = false;
  // For Session::read(), and the first batch of a read script: statements of our own that run first, outside the
  // transaction. They give no result set, and may end the batch with an error.
  std::string precondition;
  // For Session::write(): it is proved to leave nothing in the session, so the link needs no reset after it.
  bool leaves_no_state = false;
  // For Session::write(): this is one batch of a script. It may RETURN, or define a module. Its temporary tables and
  // SET options last until the session is released.
  bool is_script = false;
  int first_line = 1;  // Errors count lines as if its text started on this one.
};

// A client's script that changes nothing but its own temporary tables and variables. Only a script of one batch may
// have parameters.
struct Script {
  enum class Isolation { as_configured, read_uncommitted, read_committed, snapshot };

  std::vector<Query> batches;  // One for the statements between each two GO lines.
  // The level that its first statements set. A transaction cannot always change its level, so it starts in this one.
  Isolation isolation = Isolation::as_configured;
  // It alters or indexes a temporary table, which the server refuses under snapshot isolation.
  bool alters_tables = false;
  // Set if its last statement is a SELECT, and its last batch is known to give this many result sets. Rows of the last
  // one that the sink does not want then need not be read.
  std::optional<std::size_t> sets_in_last_batch;
};

// The values of SERVERPROPERTY('EngineEdition'). A server may report one that is not listed.
enum class Edition {
  unknown = 0,
  standard = 2,
  enterprise = 3,
  express = 4,
  azure_sql_database = 5,
  synapse_dedicated = 6,
  azure_managed_instance = 8,
  azure_sql_edge = 9,
  synapse_serverless_or_fabric = 11,  // A Fabric warehouse and a lakehouse's SQL endpoint report this too.
  fabric_sql_database = 12,
};

// What a session learns about its server when it signs in.
struct ServerFacts {
  Edition edition = Edition::unknown;
  // Whether `datetime` reads '2024-02-03' as 2 March, as it does when the login's language is British or German.
  bool reads_day_first = false;
  bool is_babelfish = false;

  // Synapse and Fabric warehouses have only a part of T-SQL.
  bool is_warehouse() const {
    return edition == Edition::synapse_dedicated || edition == Edition::synapse_serverless_or_fabric;
  }
};

// One thread at a time. Failures throw Error: `sql_error` from the server, `connection_failed` for a lost link.
class Session {
 public:
  virtual ~Session() = default;

  // Signs in if that has not happened yet, but sends no request of its own.
  virtual ServerFacts facts() { return {}; }

  // Runs one SELECT inside a transaction that is always rolled back. Returns as soon as the sink has had enough.
  virtual void read(const Query& query, RowSink& sink) = 0;

  // Runs the batches in one transaction that is always rolled back, and stops after the first that has an error.
  // A sink that has had enough of one result set still gets the next. Release the session afterwards: only then is it
  // certain that the script's temporary tables and SET options are gone.
  virtual void read_script(const Script& script, RowSink& sink) {
    for (const Query& batch : script.batches) read(batch, sink);
  }

  // Runs a batch of our own, never a client's, to its end, with nothing added to it.
  virtual void query(const Query& query, RowSink& sink) = 0;

  // Runs one writing statement to its end inside a transaction, opened if none is, and leaves that open.
  // Returns the statement's own row count, not a trigger's.
  // Any failure inside the transaction spoils it: write() and commit() then throw until rollback() is called.
  virtual std::int64_t write(const Query& query, RowSink& sink) = 0;
  // Throws `in_doubt` when the link is lost on the way.
  virtual void commit() = 0;
  virtual void rollback() = 0;

  // Runs a procedure to its end in autocommit. Throws `in_doubt` when the link is lost on the way, and `sql_error`
  // when it leaves a transaction open, which is rolled back.
  virtual ProcedureOutcome call(const ProcedureCall& call, RowSink& sink) = 0;
};

// What write() and commit() throw in a spoiled transaction.
inline Error spoiled_transaction() {
  return {ErrorKind::sql_error, "An earlier step of this transaction failed, so no more of it is run or committed.",
          "Deal with that failure, then run all of its statements again."};
}

// A session as its pool sees it. Destroying it closes the connection.
class Link : public Session {
 public:
  // How long the next statements may take, for a driver that has a time limit of its own.
  virtual void allow(std::chrono::seconds /*time*/) {}

  // Asks the server to stop what is running. Called from another thread, maybe when nothing runs; it may block.
  virtual void cancel() noexcept = 0;

  // Whether reset() would have nothing to do, which spares the pool from waking the link's thread for it.
  virtual bool is_clean() const noexcept { return false; }

  // After each use, once the reply is on its way: drops unread rows and rolls back.
  // Returns false when state may remain or is unknown, and the link is then closed.
  virtual bool reset() noexcept = 0;
};

}  // namespace mssql::db
