#include "engine/target.hpp"

#include <fmt/core.h>

#include <stdexcept>

#include "base/text.hpp"
#include "db/lease.hpp"
#include "db/table.hpp"
#include "engine/call.hpp"
#include "engine/identity.hpp"
#include "engine/masking/masks.hpp"
#include "engine/parameters.hpp"
#include "engine/reading/repair.hpp"
#include "engine/reading/script.hpp"
#include "engine/schemas/index_input.hpp"
#include "engine/shortcut/lookups.hpp"

namespace mssql::engine {

Target::Target(Call& call, const config::Connection& connection, std::string catalog)
    : call_(call), connection_(connection), catalog_(std::move(catalog)) {}

Target::~Target() = default;

const config::Connection& Target::connection_with_database() {
  if (!connection_.database.empty()) return connection_;
  if (!with_database_) {
    std::string database = db::fetch(session(), {"SELECT DB_NAME()"}).at(0).text(0);
    with_database_ = connection_;
    with_database_->database = std::move(database);
  }
  return *with_database_;
}

bool Target::has_free_sql() const { return policy::has_free_sql(call_.caller(), connection_); }

// A call that declared only the schema as its scope was let in, but it may go no further.
void Target::check_may_read_rows() const {
  if (call_.scope() == policy::Scope::schema) policy::require_free_sql(call_.tool(), call_.caller(), connection_);
}

policy::Admitted Target::admit(std::string_view sql) {
  check_may_read_rows();
  return with_masks(policy::admit(sql, call_.effect(), connection_for_policy()));
}

policy::Admitted Target::admit_script(std::string_view sql) {
  check_may_read_rows();
  policy::Admitted admitted = policy::admit_script(sql, call_.effect(), connection_for_policy());
  if (!admitted.script().database.empty()) use_catalog(admitted.script().database);
  call_.files().prepare_for(admitted.script());
  return with_masks(std::move(admitted));
}

Masks* Target::masks() {
  if (!masks_ && !connection_.masked_columns.empty()) masks_ = std::make_unique<Masks>(*this);
  return masks_.get();
}

// The masked text goes through the guard too, so that the server still gets only what was checked.
policy::Admitted Target::with_masks(policy::Admitted admitted) {
  const std::optional<std::string> sql = masks() == nullptr ? std::nullopt : masks_->rewrite(admitted.script());
  if (!sql) return admitted;
  try {
    return policy::admit_script(*sql, call_.effect(), connection_for_policy());
  } catch (const Error& error) {
    if (masks_->stop_recalling()) return with_masks(std::move(admitted));  // The view may have been changed since.
    throw Error(error.kind(), "With its views written out for masking, the SQL is refused. " + error.cause(),
                "Query the tables behind the views.");
  }
}

std::string Target::masked(std::string sql) {
  if (masks() == nullptr) return sql;
  return masks_->rewrite(tsql::check_script(sql, tsql::Purpose::write)).value_or(sql);
}

// Only a write is judged by the database that it names, so only a write has to know the login's default one.
const config::Connection& Target::connection_for_policy() {
  return policy::changes_database(call_.effect()) ? connection_with_database() : connection_;
}

void Target::use_catalog(const std::string& catalog) {
  if (!catalog_.empty() && !same_ignoring_case(catalog_, catalog)) {
    throw Error(ErrorKind::bad_argument,
                fmt::format("The script has USE {}, but `catalog` is {}.", excerpt(catalog), excerpt(catalog_)),
                "Leave one of them out.");
  }
  if (!catalog_.empty()) return;
  call_.chose_catalog(catalog);
  if (catalog == connection_.database) return;  // The connection's usual links will do.
  catalog_ = catalog;
  lease_ = nullptr;
  masks_ = nullptr;
}

void Target::read(const policy::Admitted& select, const Parameters& parameters, std::optional<std::int64_t> rows_wanted,
                  db::RowSink& sink) {
  if (!masks_) return send_read(select, parameters, rows_wanted, "", sink);
  const auto send = [&](const std::string& precondition, db::RowSink& rows) {
    send_read(select, parameters, rows_wanted, precondition, rows);
  };
  const std::optional<std::string> outdated = masks_->read(send, sink);
  if (!outdated) return;
  read(with_masks(policy::admit_script(*outdated, call_.effect(), connection_)), parameters, rows_wanted, sink);
}

void Target::send_read(const policy::Admitted& select, const Parameters& parameters,
                       std::optional<std::int64_t> rows_wanted, const std::string& precondition, db::RowSink& sink) {
  if (select.is_script()) {
    return read_script(*this, bind_script(*this, script_of(select), parameters), precondition, sink);
  }
  const tsql::Statement& statement = statement_of(select);
  if (statement.kind != tsql::StatementKind::select) throw std::logic_error("Only a SELECT can be read.");
  db::Query query = query_to_read(bind_statement(*this, statement, parameters), rows_wanted);
  query.precondition = precondition;
  try {
    lease().read(query, sink);
  } catch (const Error& error) {
    throw with_likely_names(error, *this, statement);
  }
}

std::shared_ptr<const KnownSchema> Target::known_schema(std::chrono::seconds age) {
  const DictionarySource source{Dictionaries::version(connection_), [this] { return dictionary(); }};
  const config::Settings& settings = call_.workspace().settings;
  // The demo's database lasts only as long as the process.
  std::optional<store::SchemaFile> file;
  if (settings.source != "demo") file = schema_file_for(settings.state_dir, connection_, catalog_);
  return call_.workspace().schemas.get({connection_.name, catalog_}, age, session(), call_.deadline(), source, file);
}

std::shared_ptr<const search::Dictionary> Target::dictionary() {
  return call_.workspace().dictionaries.read(connection_);
}

db::Session& Target::session() { return bare_lease(); }

Lookups& Target::lookups() {
  if (!lookups_) lookups_ = std::make_unique<Lookups>(*this);
  return *lookups_;
}

void Target::release() {
  if (lease_) lease_->release();
}

db::Lease& Target::lease() {
  if (masks_) masks_->require_nothing_unproved();
  db::Lease& held = bare_lease();
  if (call_.files().empty() || held.holds_tables()) return held;
  try {
    call_.files().load(held);
  } catch (...) {
    held.release();  // Nothing may run on a part of the rows.
    throw;
  }
  return held;
}

db::Lease& Target::bare_lease() {
  if (!lease_) {
    db::Claim claim{.caller = call_.caller().name, .long_work = call_.deadline().allowed > connection_.query_timeout};
    if (passes_identity(connection_, call_.workspace().settings)) claim.context = identity_of(call_.caller());
    lease_ = std::make_unique<db::Lease>(call_.workspace().pool(connection_), call_.deadline(), catalog_, claim);
  }
  return *lease_;
}

std::unique_ptr<db::Lease> Target::take_lease() {
  lease();
  return std::move(lease_);
}

void Target::keep_if_loaded(std::unique_ptr<db::Lease> lease) {
  if (lease->holds_tables()) lease_ = std::move(lease);
}

const tsql::Statement& Target::statement_of(const policy::Admitted& admitted) const {
  script_of(admitted);
  return admitted.statement();
}

const tsql::CheckedScript& Target::script_of(const policy::Admitted& admitted) const {
  if (admitted.connection() != connection_.name) throw std::logic_error("The SQL was admitted for another connection.");
  return admitted.script();
}

}  // namespace mssql::engine
