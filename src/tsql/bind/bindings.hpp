// What the names in a script refer to. The binder marks as unknown whatever the text and the catalog do not prove.
// It takes the script to be valid, and compares names as folded_name() does.
#pragma once

#include <deque>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>
#include <unordered_set>
#include <vector>

#include "tsql/bind/relation.hpp"
#include "tsql/syntax/script.hpp"

namespace mssql::tsql::bind {

struct CatalogColumn {
  std::string name;
  std::string type;           // The base type, such as datetime or nvarchar.
  bool is_hidden = false;     // `*` leaves it out.
  bool is_generated = false;  // An identity or computed column, which an INSERT without a column list leaves out.
};

// What the binder may ask about things that the script does not define. This base class knows nothing.
class Catalog {
 public:
  virtual ~Catalog() = default;

  // The columns of a table, view or table-valued function, in order. Asked once for each spelling of a name.
  virtual std::optional<std::vector<CatalogColumn>> columns_of(const Name& /*object*/) { return std::nullopt; }
  // The table of the trigger that the script defines, given the name in its text, which a renaming leaves unchanged.
  virtual Name table_of_trigger(const Name& written) { return written; }
  // The type of a variable that the script does not declare. Empty if it is unknown.
  virtual std::string type_of_parameter(std::string_view /*name*/) { return {}; }
};

// Keyed by the nodes of the Script, which must outlive it. Every look-up has an answer, which may be "unknown".
class Bindings {
 public:
  Bindings() = default;
  // A copy would point into the original.
  Bindings(Bindings&&) noexcept = default;
  Bindings& operator=(Bindings&&) noexcept = default;
  ~Bindings() = default;

  // What a source stands for. For the target of `UPDATE o ... FROM Orders AS o`, that is Orders.
  const Relation& relation_of(const syntax::Source& source) const;
  // The result of a query, with `*` expanded.
  const Relation& result_of(const syntax::Query& query) const;
  // The columns that `*` or `t.*` stands for.
  const Relation& expansion_of(const syntax::Star& star) const;
  // The columns that an INSERT, a MERGE's INSERT or an OUTPUT INTO fills, given its column list, which may be empty.
  const Relation& filled_by(const syntax::List<syntax::DottedName>& columns) const;
  // The column that is read or assigned under this name. For the name of a method call, the method's column.
  const Column& column_of(const syntax::DottedName& name) const;
  // Whether the name was found among some table's or query's columns, even if it is unknown where those come from.
  bool is_bound(const syntax::DottedName& name) const { return columns_by_name_.contains(&name); }
  // Whether a call such as o.Notes.value(...) is a method of a column, and so names no function.
  bool is_method(const syntax::Call& call) const { return methods_.contains(&call); }
  // Takes time in proportion to the expression, not counting its subqueries.
  TypeFamily family_of(const syntax::Expression& expression) const;
  TypeFamily family_of_variable(const syntax::Span& name) const;

 private:
  friend class Binder;

  const Relation& relation_at(const void* node) const;

  // A deque keeps its items where they are, so relations and columns can point at each other.
  std::deque<Relation> relations_;
  std::deque<Column> columns_;
  std::unordered_map<const void*, const Relation*> relations_by_node_;
  std::unordered_map<const syntax::DottedName*, const Column*> columns_by_name_;
  std::unordered_set<const syntax::Call*> methods_;
  std::unordered_map<const char*, TypeFamily> variables_by_place_;
};

// Takes time and memory in proportion to the script. A script can ask for far more, since each `SELECT * FROM a, a`
// doubles a list of columns; past a fixed allowance, further columns are unknown.
Bindings bind_script(const syntax::Script& script, Catalog& catalog);
// Without a catalog, tables and aliases are still resolved, and so are the columns that the text alone decides.
Bindings bind_script(const syntax::Script& script);

}  // namespace mssql::tsql::bind
