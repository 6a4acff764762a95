// SQL Server's error numbers, by name. The rest of the program uses these, and writes no such number of its own.
#pragma once

#include <initializer_list>
#include <span>
#include <vector>

#include "base/error.hpp"

namespace mssql::db {

// For Error::has_number() and Diagnostic::number.
namespace error_number {
constexpr int missing_parameter = 201;
constexpr int unknown_column = 207;
constexpr int unknown_object = 208;
constexpr int permission_denied_in_database = 262;
constexpr int transaction_count_changed = 266;
constexpr int output_clause_with_trigger = 334;
constexpr int collation_conflict = 468;
constexpr int invalid_plan_handle = 569;
constexpr int unknown_database = 911;
constexpr int database_closed_to_login = 916;
constexpr int deadlock_victim = 1205;
constexpr int lock_timeout = 1222;
constexpr int value_truncated = 2628;
constexpr int trigger_ended_transaction = 3609;
constexpr int statement_terminated = 3621;
constexpr int transaction_is_doomed = 3930;
constexpr int cannot_open_requested_database = 4060;
constexpr int unbound_identifier = 4104;
constexpr int changed_database = 5701;
constexpr int changed_language = 5703;
constexpr int memory_optimized_ddl_in_transaction = 12331;
constexpr int untrusted_domain = 18452;
constexpr int login_failed = 18456;
constexpr int database_unavailable = 40613;
constexpr int blocked_by_firewall = 40615;
constexpr int memory_optimized_needs_hint = 41368;
constexpr int first_user_defined = 50000;
constexpr int outdated_description = 59917;       // Our own, thrown by a batch before it reads anything.
constexpr int babelfish_unclassified = 33557097;  // Babelfish gives this for most of PostgreSQL's own errors.
}  // namespace error_number

// What the predicates below look at: the records of an Error, a list of records, or a single one.
class Records {
 public:
  // NOLINTBEGIN(google-explicit-constructor): each predicate takes any of the three.
  Records(const Error& error) : records_(error.diagnostics()) {}
  Records(const std::vector<Diagnostic>& records) : records_(records) {}
  Records(const Diagnostic& record) : records_(&record, 1) {}
  // NOLINTEND(google-explicit-constructor)

  bool has_any(std::initializer_list<int> numbers) const { return any_number(records_, numbers); }

 private:
  std::span<const Diagnostic> records_;
};

// The database does not exist or is closed to the login, whether it was named at sign-in or in a statement.
bool cannot_open_database(Records records);

// The message ends with a duplicate key's values, in parentheses.
bool quotes_duplicate_key(Records records);

// The message quotes a value that could not be converted.
bool quotes_unconverted_value(Records records);

// The login lacks a permission.
bool permission_denied(Records records);

// This version or edition has no such view, column or function.
bool feature_missing(Records records);

// One of Azure SQL's documented transient faults: failover, reconfiguration, throttling or waking from a pause.
bool is_transient(Records records);

// A replica of an availability group does not accept a connection with this application intent.
bool replica_refuses_intent(Records records);

// The login is locked, or its password has expired or must be changed.
bool login_needs_attention(Records records);

// The statement cannot run under snapshot isolation, but may under read committed.
bool refuses_snapshot(Records records);

// The statement uses READPAST under an isolation level that does not allow it.
bool refuses_readpast(Records records);

// The statement cannot run inside a transaction, but may in autocommit.
bool refuses_transaction(Records records);

// A transaction on a memory-optimized table met another one, and was rolled back. Running it again may work.
bool memory_optimized_conflict(Records records);

// The statement went on after this: an ignored duplicate key, an overflow or a division by zero.
bool is_warning(Records records);

}  // namespace mssql::db
