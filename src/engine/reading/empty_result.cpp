#include "engine/reading/empty_result.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <optional>
#include <utility>
#include <variant>
#include <vector>

#include "base/text.hpp"
#include "engine/call.hpp"
#include "search/words/spelling.hpp"
#include "tsql/bind/bindings.hpp"
#include "tsql/syntax/walk.hpp"

namespace mssql::engine {
namespace {

namespace syntax = tsql::syntax;

// Dates, times and GUIDs are written as text too, but they have only one spelling.
bool may_be_misspelt(std::string_view text) {
  const auto has_only = [&](std::string_view characters) { return text.find_first_not_of(characters) == text.npos; };
  const bool starts_with_digit = !text.empty() && text[0] >= '0' && text[0] <= '9';
  const bool is_shaped_as_moment = text.size() == 8 || text.find_first_of("-/:") != text.npos;
  if (starts_with_digit && is_shaped_as_moment && has_only("0123456789-/:.+ TZ")) return false;
  if (text.size() == 36 && has_only("0123456789abcdefABCDEF-")) return false;
  return !search::Spelling(first_bytes(text, 100)).letters().empty();
}

bool is_misspellable_text(const db::Scalar& value) {
  const auto* text = std::get_if<std::string>(&value);
  return text != nullptr && may_be_misspelt(*text);
}

// What one side of a comparison is made of, outside its subqueries.
class Operands : public syntax::Visitor {
 public:
  Operands(const syntax::Expression& side, const Parameters& parameters) : parameters_(parameters) {
    syntax::walk(&side, *this);
  }

  const syntax::Column* column = nullptr;
  bool has_text = false;

  bool visit_query(const syntax::Query& /*query*/) override { return false; }
  bool visit_expression(const syntax::Expression& expression) override {
    using Kind = syntax::Literal::Kind;
    if (column == nullptr) column = expression.as<syntax::Column>();
    const auto* literal = expression.as<syntax::Literal>();
    const bool is_string =
        literal != nullptr && (literal->kind == Kind::string || literal->kind == Kind::unicode_string);
    if (is_string && may_be_misspelt(syntax::unquoted(expression.text))) has_text = true;
    if (expression.as<syntax::Variable>() != nullptr && is_text_parameter(expression.text)) has_text = true;
    return true;
  }

 private:
  bool is_text_parameter(std::string_view name) const {
    for (const Parameter& parameter : parameters_) {
      if (!same_ignoring_case(parameter.name, name)) continue;
      const auto* list = std::get_if<std::vector<db::Scalar>>(&parameter.value);
      if (list != nullptr) return std::ranges::any_of(*list, is_misspellable_text);
      return is_misspellable_text(std::get<db::Scalar>(parameter.value));
    }
    return false;
  }

  const Parameters& parameters_;
};

// Finds the columns that =, LIKE or IN compares with text.
class TextFilters : public syntax::Visitor {
 public:
  explicit TextFilters(Parameters parameters) : parameters_(std::move(parameters)) {}

  std::vector<const syntax::Column*> columns;

  // A script's variable that starts as text counts as a parameter does.
  bool visit_statement(const syntax::Statement& statement) override {
    const auto* declared = statement.as<syntax::Declare>();
    if (declared == nullptr) return true;
    for (const syntax::Declaration& variable : declared->variables) {
      if (variable.value == nullptr || !Operands(*variable.value, parameters_).has_text) continue;
      parameters_.push_back({std::string(variable.name), db::Scalar(std::string(variable.value->text))});
    }
    return true;
  }

  bool visit_expression(const syntax::Expression& expression) override {
    const auto* comparison = expression.as<syntax::Comparison>();
    if (comparison != nullptr && comparison->op == syntax::Comparison::Operator::equal) {
      add(*comparison->left, *comparison->right);
      add(*comparison->right, *comparison->left);
    }
    if (const auto* like = expression.as<syntax::Like>(); like && !like->negated) add(*like->value, *like->pattern);
    if (const auto* in = expression.as<syntax::In>(); in && !in->negated) {
      for (const syntax::Expression* item : in->list) {
        if (add(*in->value, *item)) break;
      }
    }
    // A CASE chooses a value, and filters nothing.
    return expression.as<syntax::Case>() == nullptr;
  }

 private:
  // Returns whether `value` is text.
  bool add(const syntax::Expression& filtered, const syntax::Expression& value) {
    const Operands operands(value, parameters_);
    if (!operands.has_text || operands.column != nullptr) return false;
    const syntax::Column* column = Operands(filtered, parameters_).column;
    if (column != nullptr) columns.push_back(column);
    return true;
  }

  Parameters parameters_;
};

// Whether profile_table takes it.
bool is_users_table(const tsql::Name& name) {
  const bool is_system =
      same_ignoring_case(name.schema, "sys") || same_ignoring_case(name.schema, "INFORMATION_SCHEMA");
  return !is_system && name.server.empty() && !tsql::is_temp_table(name);
}

// The column after its table's name where the text shows that. Absent if it is not in a table of the user's.
std::optional<std::string> filtered_name(const syntax::Column& column, const tsql::bind::Bindings& bindings) {
  for (const tsql::bind::Column* origin : tsql::bind::origins_of(bindings.column_of(column.name))) {
    if (origin->table == nullptr) return tsql::display_name(column.name.parts.back().value());
    if (origin->table->kind != tsql::bind::Relation::Kind::object || !is_users_table(origin->table->name)) continue;
    return tsql::display_name(origin->table->name) + "." + tsql::display_name(origin->name);
  }
  return std::nullopt;
}

}  // namespace

std::string advice_on_no_rows(const Target& target, const policy::Admitted& sql, const Parameters& parameters) {
  if (!target.has_free_sql() || !target.call().workspace().settings.allows_tool("profile_table")) return "";
  const tsql::CheckedScript& script = target.script_of(sql);
  if (std::ranges::none_of(script.objects, is_users_table)) return "";
  TextFilters filters(parameters);
  syntax::walk(*script.script, filters);
  if (filters.columns.empty()) return "";

  constexpr std::size_t most_named = 3;
  const tsql::bind::Bindings bindings = tsql::bind::bind_script(*script.script);
  std::vector<std::string> names;
  for (std::size_t i = 0; i < filters.columns.size() && names.size() < most_named; ++i) {
    const std::optional<std::string> name = filtered_name(*filters.columns[i], bindings);
    if (name && std::ranges::count(names, *name) == 0) names.push_back(*name);
  }
  if (names.empty()) return "";
  return fmt::format("No rows. To see how the text is spelled in {}, call profile_table with `find`.",
                     excerpt(join(names, " or "), 150));
}

}  // namespace mssql::engine
