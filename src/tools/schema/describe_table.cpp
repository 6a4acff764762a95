#include <fmt/core.h>

#include <utility>

#include "base/text.hpp"
#include "catalog/spelling.hpp"
#include "catalog/table.hpp"
#include "engine/masking/visibility.hpp"
#include "tools/pipeline/fitting.hpp"
#include "tools/pipeline/pager.hpp"
#include "tools/pipeline/tool.hpp"

namespace mssql::tools {
namespace {

struct DescribeArgs {
  std::string table_name;
  std::optional<std::string> schema;
  std::int64_t offset = 0;

  void fields(Arguments& f) {
    f.required("table_name", &table_name, "Name or schema.name.");
    f.optional("schema", &schema, "");
    f.optional("offset", &offset, "");
  }
};

struct DescribeResult {
  std::string table;
  std::optional<std::int64_t> next_offset;
  bool has_cut_text = false;
  std::string note;
  catalog::TableDescription page;

  void fields(auto& f) const {
    f("table", table);
    f("truncated", next_offset.has_value() || has_cut_text);
    f("next_offset", next_offset);
    f.unless_empty("note", note);
    f("description", page.description);
    f("columns", page.columns);
    f("foreign_keys", page.foreign_keys);
    f("indexes", page.indexes);
    f.unless_empty("checks", page.checks);
  }
};

// These cut an item that is too large for a page of its own. They return whether anything was cut.

bool shorten_item(const engine::Budget& room, catalog::Column& column) {
  std::vector<std::string*> texts;
  for (std::optional<std::string>* text :
       {&column.default_value, &column.computed, &column.description, &column.references}) {
    if (text->has_value()) texts.push_back(&text->value());
  }
  return shorten_to_fit(room, column, texts);
}

bool shorten_item(const engine::Budget& room, catalog::CheckConstraint& check) {
  return shorten_to_fit(room, check, {&check.definition});
}

bool shorten_item(const engine::Budget& /*room*/, catalog::ForeignKeyColumn& /*key*/) {
  return false;  // It has nothing but names.
}

bool shorten_item(const engine::Budget& room, catalog::Index& index) {
  bool was_cut = false;
  const auto shorten_list = [&](std::vector<std::string>& names) {
    if (room.share(4).fit(names) == 0) return;
    names.emplace_back("…");
    was_cut = true;
  };
  shorten_list(index.columns);
  if (index.included_columns) shorten_list(*index.included_columns);
  if (index.filter && shorten_to_fit(room, index, {&*index.filter})) was_cut = true;
  return was_cut;
}

constexpr std::string_view cut_text_note = "Text that ends in … was cut.";

std::string paging_note(std::size_t columns, bool keys_are_paged, std::int64_t next_offset) {
  return fmt::format("Cut by max_result_bytes; it has {} columns{}. Call again with offset {}.", columns,
                     keys_are_paged ? ", and keys and indexes come after them" : "", next_offset);
}

DescribeResult page_of_description(catalog::TableDescription table, std::int64_t offset, engine::Budget budget) {
  DescribeResult result{.table = tsql::display_name(table.name), .page = {.description = table.description}};
  catalog::TableDescription& page = result.page;
  if (page.description) result.has_cut_text = shorten_to_fit(budget.share(4), *page.description, {&*page.description});

  // The room for the lists is measured beside the longest note that may be needed.
  constexpr std::int64_t largest_offset = 99'999;
  const std::size_t column_count = table.columns.size();
  result.next_offset = largest_offset;
  result.note = paging_note(column_count, true, largest_offset);
  add_sentence(result.note, cut_text_note);
  const engine::Budget room = budget.after(result).after("checks");

  // Keys, indexes and checks come with every page, unless they would take over half of it. They then follow the
  // columns.
  const engine::Budget beside_keys = room.after(table.foreign_keys).after(table.indexes).after(table.checks);
  const bool keys_are_paged = beside_keys.bytes() < room.share(2).bytes();
  const auto shorten = [](const engine::Budget& space, auto& item) { return shorten_item(space, item); };
  Pager pager(offset, keys_are_paged ? room : beside_keys);
  page.columns = pager.take_page(std::move(table.columns), shorten);
  page.foreign_keys = keys_are_paged ? pager.take_page(table.foreign_keys, shorten) : table.foreign_keys;
  page.indexes = keys_are_paged ? pager.take_page(table.indexes, shorten) : table.indexes;
  page.checks = keys_are_paged ? pager.take_page(table.checks, shorten) : table.checks;

  result.next_offset = pager.next_offset;
  result.note = pager.next_offset ? paging_note(column_count, keys_are_paged, *pager.next_offset) : "";
  if (pager.has_cut_text) result.has_cut_text = true;
  if (result.has_cut_text) add_sentence(result.note, cut_text_note);
  if (page.description && shorten_to_fit(budget, result, {&*page.description})) result.has_cut_text = true;
  return result;
}

// The dictionary's descriptions replace the catalog's.
void add_dictionary_entry(engine::Target& target, const search::Dictionary& dictionary,
                          catalog::TableDescription& table) {
  std::vector<std::string> names;
  names.reserve(table.columns.size());
  for (const catalog::Column& column : table.columns) names.push_back(column.name);
  tsql::Name name = table.name;
  name.database = target.call().destination().catalog.value_or(target.connection_with_database().database);
  const search::TableEntry entry = dictionary.entry_for(name, names);

  if (!entry.description.empty()) table.description = entry.description;
  for (std::size_t i = 0; i < entry.column_descriptions.size(); ++i) {
    if (!entry.column_descriptions[i].empty()) table.columns[i].description = entry.column_descriptions[i];
  }
  for (const search::TableEntry::Match& match : entry.matches) {
    if (!match.column || match.row->references.empty()) continue;
    std::optional<std::string>& references = table.columns[*match.column].references;
    references = references ? *references + "; " + match.row->references : match.row->references;
  }
}

DescribeResult describe_one(Call& call, const DescribeArgs& args) {
  db::Session& session = call.target().session();
  catalog::TableDescription table =
      catalog::look_up(session, catalog::WrittenName{args.table_name, args.schema},
                       [&](const tsql::Name& name) { return catalog::describe_table(session, name); });
  const std::shared_ptr<const search::Dictionary> dictionary = call.target().dictionary();
  if (!dictionary->rows().empty()) add_dictionary_entry(call.target(), *dictionary, table);

  std::string faults = engine::announce_masks(call.target(), table.name);
  add_sentence(faults, dictionary->fault);
  const std::string fault = excerpt(faults, call.budget().share(4).bytes());
  const engine::Budget budget = fault.empty() ? call.budget() : call.budget().after("note").after(fault).less(2);
  DescribeResult result{.table = tsql::display_name(table.name), .page = std::move(table)};
  if (args.offset > 0 || !fits(budget, result))
    result = page_of_description(std::move(result.page), args.offset, budget);
  add_sentence(result.note, fault);
  require_fit(call.budget(), result);
  return result;
}

}  // namespace

mcp::Tool describe_table(Workspace& workspace) {
  return make_tool(workspace,
                   {.name = "describe_table",
                    .title = "Describe a table or view",
                    .description = "Gives a table's or view's columns, keys, indexes and checks.",
                    .effect = policy::Effect::reads_data,
                    .scope = policy::Scope::schema},
                   describe_one);
}

}  // namespace mssql::tools
