#include "tsql/bind/scope.hpp"

#include "base/text.hpp"

namespace mssql::tsql::bind {

// The fixed part covers about 150,000 columns, which is far more than the largest real procedures expand.
CopyAllowance::CopyAllowance(std::size_t script_bytes) : bytes_left_((std::size_t{12} << 20) + 32 * script_bytes) {}

bool CopyAllowance::take(const Relation& relation) {
  constexpr std::size_t bytes_for_each_field = 64;
  for (const Field& field : relation.fields()) {
    const std::size_t bytes = bytes_for_each_field + field.name.size();
    if (bytes > bytes_left_) {
      bytes_left_ = 0;
      return false;
    }
    bytes_left_ -= bytes;
  }
  return true;
}

void Scope::add_qualified_only(const ScopeEntry& entry) {
  const auto [place, is_new] = tables_.emplace(folded_name(entry.name), entry);
  if (!is_new) place->second.relation = nullptr;
}

void Scope::add(const ScopeEntry& entry) {
  entries_.push_back(entry);
  add_qualified_only(entry);
  const Relation& relation = *entry.relation;
  const bool may_copy = allowance_->take(relation);
  if (!may_copy || !relation.is_complete) partly_known_.push_back(&relation);
  if (!may_copy) return;
  for (const Field& field : relation.fields()) {
    const auto [place, is_new] = columns_.emplace(folded_name(field.name), Resolution{&relation, field.column});
    if (!is_new) place->second = {};
  }
}

void Scope::add_all(const Scope& other) {
  for (const ScopeEntry& entry : other.entries_) add(entry);
}

const Relation* Scope::find_table(const syntax::DottedName& name, std::size_t parts) const {
  const std::string key = folded_name(name.parts[parts - 1].value());
  const std::string schema = parts > 1 ? name.parts[parts - 2].value() : "";
  const Relation* candidate = nullptr;
  for (const Scope* scope = this; scope != nullptr; scope = scope->outer_) {
    const auto found = scope->tables_.find(key);
    if (found == scope->tables_.end()) continue;
    const ScopeEntry& entry = found->second;
    if (parts == 1 || entry.relation == nullptr) return entry.relation;

    // In dbo.t.c, dbo.t is no alias, and no table of another schema. It may be a `t` whose schema was not written,
    // so the text decides only when one table fits.
    const std::string& written = entry.relation->name.schema;
    if (entry.is_alias || !(written.empty() || schema.empty() || same_ignoring_case(written, schema))) continue;
    if (candidate != nullptr && candidate != entry.relation) return nullptr;
    candidate = entry.relation;
  }
  return candidate;
}

Resolution Scope::find_column(const syntax::DottedName& name, std::size_t parts) const {
  const std::string column = folded_name(name.parts[parts - 1].value());
  if (parts == 1) return find_unqualified(column);
  const Relation* relation = find_table(name, parts - 1);
  if (relation == nullptr) return {};
  return {relation, relation->find(column)};
}

Resolution Scope::find_unqualified(const std::string& key) const {
  for (const Scope* scope = this; scope != nullptr; scope = scope->outer_) {
    // If a table with unknown columns had this name too, the server would refuse the statement as ambiguous.
    const auto found = scope->columns_.find(key);
    if (found != scope->columns_.end()) return {found->second.relation, found->second.column};
    // Only the collation knows whether é matches a column É here, so such a name is not followed further out.
    const bool is_proved_absent = scope->entries_.empty() || is_ascii_name(key);
    if (scope->partly_known_.empty() && is_proved_absent) continue;
    if (scope->partly_known_.size() != 1 || scope->has_tables_further_out()) return {};
    const Relation* only_table = scope->partly_known_.front();
    return {only_table, only_table->find(key)};
  }
  return {};
}

bool Scope::has_tables_further_out() const {
  for (const Scope* scope = outer_; scope != nullptr; scope = scope->outer_) {
    if (!scope->entries_.empty()) return true;
  }
  return false;
}

}  // namespace mssql::tsql::bind
