#include "tsql/passes/unknown_columns.hpp"

#include <algorithm>
#include <set>

#include "tsql/syntax/walk.hpp"

namespace mssql::tsql {
namespace {

class UnboundNames : public syntax::Visitor {
 public:
  explicit UnboundNames(const bind::Bindings& bindings) : bindings_(bindings) {}

  std::vector<std::string> surely_unknown() const {
    std::vector<std::string> names;
    if (!knows_all_columns_) return names;
    for (const syntax::DottedName* name : unbound_) {
      if (!may_be_known(*name) && std::ranges::count(names, name->text) == 0) names.emplace_back(name->text);
    }
    return names;
  }

  bool visit_statement(const syntax::Statement& statement) override {
    const auto* write = statement.as<syntax::Write>();
    // Any other statement may define a table, whose formulas the binder does not follow.
    if (write == nullptr) return statement.is_compound() || statement.as<syntax::SelectStatement>() != nullptr;
    for (const syntax::DottedName& column : write->columns) note_name(column);
    for (const syntax::Assignment& assignment : write->assignments) {
      if (!assignment.column.empty()) note_name(assignment.column);
    }
    return true;
  }

  bool visit_source(const syntax::Source& source) override {
    if (source.as<syntax::JoinedTables>() != nullptr) return true;
    const bind::Relation& relation = bindings_.relation_of(source);
    if (!relation.is_complete) knows_all_columns_ = false;
    for (const bind::Field& field : relation.fields()) {
      if (!is_ascii_name(field.name)) knows_all_columns_ = false;  // The collation may take e for é.
      // A query that selects an unknown column offers its name too.
      if (field.column->kind != bind::Column::Kind::unknown) offered_.insert(folded_name(field.name));
    }
    return true;
  }

  bool visit_expression(const syntax::Expression& expression) override {
    if (const auto* column = expression.as<syntax::Column>()) note_name(column->name);
    return expression.as<syntax::Phrase>() == nullptr;  // The tree does not say which of its words are columns.
  }

 private:
  void note_name(const syntax::DottedName& name) {
    if (!bindings_.is_bound(name)) unbound_.push_back(&name);
  }

  // The binder also leaves a name unbound if two tables have it, or if it is a column's property, such as Place.Lat.
  bool may_be_known(const syntax::DottedName& name) const {
    const std::string last = folded_name(name.parts.back().value());
    const bool is_role = last.starts_with('$') || last == "identitycol" || last == "rowguidcol";
    if (is_role || name.parts.size() > 2 || !is_ascii_name(name.text)) return true;
    return offered_.contains(folded_name(name.parts.front().value()));
  }

  const bind::Bindings& bindings_;
  std::vector<const syntax::DottedName*> unbound_;
  std::set<std::string> offered_;  // The folded names of the columns of all the script's sources.
  bool knows_all_columns_ = true;
};

}  // namespace

std::vector<std::string> unknown_columns_in(const syntax::Script& script, bind::Catalog& catalog) {
  const bind::Bindings bindings = bind::bind_script(script, catalog);
  UnboundNames names(bindings);
  syntax::walk(script, names);
  return names.surely_unknown();
}

}  // namespace mssql::tsql
