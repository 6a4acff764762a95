#include "tools/data/read_query.hpp"

#include "base/text.hpp"
#include "engine/reading/empty_result.hpp"
#include "tools/pipeline/fitting.hpp"

namespace mssql::tools {
namespace {

// The advice is left out where the names of the columns leave no room for it.
void add_advice(Call& call, const std::string& advice, ReadResult& result) {
  const std::string note = result.rows.note;
  add_sentence(result.rows.note, advice);
  if (!advice.empty() && !fits(call.budget(), result)) result.rows.note = note;
}

}  // namespace

ReadResult read_rows(Call& call, const ReadArgs& args) {
  engine::Target& target = call.target();
  const policy::Admitted sql = target.admit_script(args.query);
  Budget budget = call.budget().after("messages").at_most_rows(args.max_rows.value_or(call.connection().max_rows));
  if (sql.is_script()) budget = budget.after("more_results").after("[]");
  formats::RowSets sink(budget.caps("Filter or aggregate, or page with ORDER BY ... OFFSET."));
  target.read(sql, args.parameters, budget.max_rows(), sink);

  formats::Results results = sink.finish();
  ReadResult result{.rows = results.take_only_set(), .messages = std::move(results.messages)};
  std::int64_t row_count = result.rows.row_count;
  for (std::size_t i = 1; i < results.sets.size(); ++i) {
    row_count += results.sets[i].row_count;
    result.more_results.push_back(std::move(results.sets[i]));
  }
  const bool is_explained_by_masks = !call.masked_columns().empty() && !result.rows.note.empty();
  if (row_count == 0 && !result.rows.columns.empty() && !is_explained_by_masks) {
    add_advice(call, engine::advice_on_no_rows(target, sql, args.parameters), result);
  }
  call.audit().counted_rows(row_count);
  return result;
}

mcp::Tool read_query(Workspace& workspace) {
  return make_tool(
      workspace,
      {.name = "read_query",
       .title = "Run a read-only query",
       .description = "Runs read-only T-SQL on SQL Server. Values are exact; long numbers come as strings. "
                      "Rows are capped, so aggregate in SQL.",
       .effect = policy::Effect::reads_data,
       .takes_files = true,
       .describes_shared_arguments = true},
      read_rows);
}

}  // namespace mssql::tools
