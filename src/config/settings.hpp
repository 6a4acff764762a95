// Validated settings. Nothing changes them after loading, so any thread may read them.
#pragma once

#include <chrono>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "base/error.hpp"

namespace mssql::config {

// The parts of the `server` setting.
struct Address {
  std::string text;      // As written, for messages.
  std::string host;      // `.` and `(local)` are localhost; IPv6 has no brackets.
  std::string instance;  // With `localdb`, the LocalDB instance.
  std::optional<int> port;
  bool localdb = false;
  bool on_this_machine = false;  // Loopback, LocalDB or this machine's own name.
};

// `strict` is TDS 8: TLS comes first, and the certificate is always verified.
enum class Encryption { off, on, strict, unset };
enum class Authentication {
  sql,
  windows,
  entra_interactive,  // `username` is an optional hint.
  entra_integrated,
  entra_service_principal,  // `username` is the client id and `password` its secret.
  entra_managed_identity,   // `username` is a user-assigned identity's id, or empty.
  azure_cli,
};
enum class Intent { read_write, read_only };
// `automatic` is snapshot where the database allows it, else read committed.
enum class Isolation { automatic, read_uncommitted, read_committed, repeatable_read, snapshot, serializable };
// Whether change_schema may run. `readonly` and `confirm_writes` override it.
enum class SchemaChanges { off, confirm, allow };
enum class Audit { writes, all, off };

// A parameter of a vetted query. Its default and its choices are as the config spells them.
struct QueryParameter {
  std::string name;  // Without its @.
  std::string type;
  std::string description;
  bool is_required = true;
  std::optional<std::string> default_value;  // Absent for NULL.
  std::vector<std::string> choices;
  bool is_list = false;
};

// An entry of `queries`. This module knows no SQL, so the engine checks the text and the types, and sets `writes`.
struct Query {
  std::string name;
  std::string title;
  std::string description;
  std::string sql;
  std::filesystem::path file;  // Where `sql` was read from, or empty.
  std::vector<QueryParameter> parameters;
  bool writes = false;
};

struct Connection {
  std::string name;
  // Why this connection is disabled. When set, only `name` can be relied on, and `readonly` is true.
  std::optional<Error> fault;

  // True when MSSQL_ variables made this connection, so that advice should name variables and not keys.
  bool from_environment = false;

  Address server;
  std::string database;  // Empty for the login's default database.
  std::string driver;    // Empty for the best one installed.
  std::string username;
  std::string password;  // From `password` or `password_env`.
  Authentication authentication = Authentication::sql;
  bool trusted_connection = false;  // True exactly when `authentication` is windows.
  Encryption encrypt = Encryption::unset;
  bool trust_server_certificate = false;
  // Either of these two makes `encrypt` on or strict, and rules out `trust_server_certificate`.
  std::filesystem::path certificate_file;  // Absolute, or empty. It may not exist.
  std::string host_name_in_certificate;
  Intent application_intent = Intent::read_write;
  bool multi_subnet_failover = false;
  // Keyword and value. A keyword is letters, digits, spaces, `_` and `-`; a value still needs quoting.
  std::vector<std::pair<std::string, std::string>> odbc_options;
  Isolation isolation = Isolation::automatic;

  bool readonly = false;
  std::string readonly_variable;           // The environment variable that turned `readonly` on, if one did.
  std::string no_schema_changes_variable;  // Likewise, the one that turned `schema_changes` off.
  bool confirm_writes = false;
  // Why `confirm_writes` is on, as a clause for the question.
  std::string confirm_reason = "the connection has `confirm_writes`";
  std::chrono::seconds query_timeout{30};
  std::int64_t max_rows = 200;
  std::int64_t max_result_bytes = 40'000;
  bool max_result_bytes_is_set = false;  // False when the default applies, which a client's own limit may lower.
  std::int64_t max_affected_rows = 1000;
  std::int64_t max_temp_rows = 10'000'000;
  SchemaChanges schema_changes = SchemaChanges::off;
  std::chrono::seconds export_timeout{600};
  std::int64_t max_export_bytes = 2'000'000'000;
  std::vector<std::string> writable_databases;
  std::optional<std::vector<std::string>> allowed_procedures;  // Absent allows every user procedure.
  std::optional<bool> pass_identity;                           // Absent follows whether `http.oauth` is set.
  std::vector<std::string> allowed_linked_servers;
  bool free_sql = true;
  std::vector<Query> queries;
  std::vector<std::string> read_procedures;
  std::vector<std::string> vouched_read_procedures;
  std::filesystem::path dictionary;         // Absolute, or empty. It may not exist.
  std::vector<std::string> masked_columns;  // Each entry of these two is a valid name.
  std::vector<std::string> unmasked_modules;
  // Names and values that each session holds in its read-only SESSION_CONTEXT. The engine sets these, not the config.
  std::vector<std::pair<std::string, std::string>> session_context;
  std::string hidden_database;  // The state connection's database, which no tool may name.
};

struct Token {
  std::string name;
  std::string sha256;                                   // 64 hex digits, in lower case.
  std::optional<std::vector<std::string>> connections;  // Absent allows all.
  bool readonly = false;
  bool free_sql = true;
};

// What a role or a scope in an access token allows.
struct Role {
  std::string name;
  std::vector<std::string> connections;  // At least one.
  bool readonly = false;
  bool free_sql = true;
};

// The name of a caller who has signed in starts with this, and beside `oauth` no token's name does.
constexpr std::string_view person_prefix = "oauth:";

struct OAuth {
  std::string issuer;
  std::string advertised_issuer;  // What clients are told. It is `issuer` unless the config says otherwise.
  std::vector<std::string> other_issuers;
  std::vector<std::string> audiences;  // At least one.
  std::vector<Role> roles;
  std::vector<Role> scopes;
  std::vector<std::string> advertised_scopes;
  std::string roles_claim = "roles";
  std::string subject_claim = "sub";
  std::vector<std::string> name_claims{"preferred_username", "upn", "email"};
  std::string keys_url;
  std::filesystem::path ca_file;
  std::string proxy;  // http://host[:port], or empty.
  std::string browser_client_id;
  std::string browser_client_secret_env;
};

struct Http {
  // The URL that names this server to OAuth clients and to their provider.
  std::string resource() const { return public_url + "/mcp"; }

  std::vector<Token> tokens;
  std::optional<OAuth> oauth;             // With it, `public_url` is set.
  std::filesystem::path tls_certificate;  // Both or neither.
  std::filesystem::path tls_key;
  bool behind_proxy = false;
  std::vector<std::string> allowed_hosts;    // In lower case, without ports.
  std::vector<std::string> allowed_origins;  // In lower case: scheme://host[:port].
  std::string public_url;                    // Without a closing / or /mcp.
  std::string signing_key_env;
  std::int64_t max_connections = 4096;
  std::int64_t max_body_bytes = 4'000'000;
  std::int64_t requests_per_second = 500;
  std::chrono::seconds idle_timeout{75};
};

struct Settings {
  // Why there are no connections: no config was found, or the file as a whole is bad.
  std::optional<Error> fault;
  // Identifies this config, so that each config has a memo of its own. It is the file's canonical path, "demo", or
  // "environment:" followed by the server and database.
  std::string source;

  std::string server_name = "mssql-mcp";
  std::string server_version = MSSQL_MCP_VERSION;
  std::vector<Connection> connections;  // In file order.
  std::string default_connection;
  std::optional<Connection> state_connection;  // Not among `connections`, so no tool sees it.
  Http http;
  Audit audit = Audit::writes;
  std::int64_t audit_days = 90;
  std::int64_t undo_days = 7;  // 0 turns undo off.
  bool approval_page = true;
  std::filesystem::path state_dir;                 // Set even with a fault; it may not exist yet.
  std::filesystem::path export_dir;                // Likewise.
  std::vector<std::filesystem::path> import_dirs;  // Likewise.
  std::vector<std::string> disabled_tools;         // Not yet checked, because this module does not know the tools.
  // Absent enables every tool. It is not yet checked either.
  std::optional<std::vector<std::string>> enabled_tools;

  bool allows_tool(const std::string& name) const;
};

}  // namespace mssql::config
