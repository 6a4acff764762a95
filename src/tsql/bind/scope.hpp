// The tables that a name can refer to at one place in a statement. Only the binder uses it.
#pragma once

#include <cstddef>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "tsql/bind/relation.hpp"
#include "tsql/syntax/tree/basics.hpp"

namespace mssql::tsql::bind {

// Limits how many columns the binder copies from one list to another, which is the only work that a short text can
// multiply.
class CopyAllowance {
 public:
  explicit CopyAllowance(std::size_t script_bytes);

  // Whether the relation's fields may be copied once more. Once it has said no, it always does.
  bool take(const Relation& relation);

 private:
  std::size_t bytes_left_;
};

// One table of a FROM clause.
struct ScopeEntry {
  std::string name;  // Its alias, or else the last part of its own name.
  bool is_alias = false;
  const Relation* relation = nullptr;
};

// Where a column's name leads. `column` is null if it is not among the known fields of `relation`, and `relation` is
// null too if even the table is unknown.
struct Resolution {
  const Relation* relation = nullptr;
  const Column* column = nullptr;
};

class Scope {
 public:
  // A name that this scope does not explain is looked for in `outer`, which may be null.
  Scope(const Scope* outer, CopyAllowance& allowance) : outer_(outer), allowance_(&allowance) {}

  void add(const ScopeEntry& entry);
  void add_all(const Scope& other);
  // Adds a table whose columns need its name before them, as OUTPUT's `inserted` and `deleted` do.
  void add_qualified_only(const ScopeEntry& entry);

  const std::vector<ScopeEntry>& entries() const { return entries_; }
  // The table that the first `parts` parts of `name` stand for, here or further out. Null if that is unknown.
  const Relation* find_table(const syntax::DottedName& name, std::size_t parts) const;
  // The same for a column.
  Resolution find_column(const syntax::DottedName& name, std::size_t parts) const;

 private:
  Resolution find_unqualified(const std::string& key) const;
  bool has_tables_further_out() const;

  const Scope* outer_;
  CopyAllowance* allowance_;
  std::vector<ScopeEntry> entries_;
  // The keys of both maps are folded names. A name that two things share has a null relation.
  std::map<std::string, ScopeEntry> tables_;
  std::map<std::string, Resolution> columns_;
  std::vector<const Relation*> partly_known_;  // The tables that may have columns which `columns_` lacks.
};

}  // namespace mssql::tsql::bind
