// Plans of a client's read script, joined into one document.
#include <fmt/core.h>

#include <algorithm>

#include "base/text.hpp"
#include "db/server_errors.hpp"
#include "engine/plans/plan_mode.hpp"
#include "engine/plans/plans.hpp"
#include "engine/reading/repair.hpp"
#include "engine/reading/script.hpp"
#include "plan/digest.hpp"

namespace mssql::engine {
namespace {

// Keeps the plans until they are too many to digest, as those of a loop can be, and drops all else.
class ScriptPlanSink : public db::RowSink {
 public:
  void begin(std::span<const db::Column> columns) override { in_plan_ = holds_plan(columns); }

  bool row(std::span<const db::Value> values) override {
    if (!in_plan_) return true;
    constexpr std::size_t most_bytes = plan::max_plan_bytes / 4;
    if (left_out_ == 0 && (xml_.empty() || xml_.size() + values[0].text.size() <= most_bytes)) {
      xml_ += values[0].text;
    } else {
      ++left_out_;
    }
    return true;
  }

  bool wants_messages() const override { return false; }
  std::size_t max_cell_bytes() const override { return plan::plan_bytes_to_read; }

  PlanXml finish() const {
    if (xml_.empty()) return {};
    return {.xml = "<Plans>" + xml_ + "</Plans>",
            .note = left_out_ == 0 ? "" : fmt::format("The script's last {} plans were too many to read.", left_out_)};
  }

 private:
  std::string xml_;
  std::size_t left_out_ = 0;
  bool in_plan_ = false;
};

bool lacks_temp_table(const Error& error) {
  return std::ranges::any_of(error.diagnostics(), [](const Diagnostic& record) {
    return record.number == db::error_number::unknown_object && record.text.find('#') != std::string::npos;
  });
}

}  // namespace

PlanXml estimated_script_plan(Target& target, const policy::Admitted& script, const Parameters& parameters) {
  const BoundScript bound = bind_script(target, target.script_of(script), parameters);
  // Bound parameters travel through sp_executesql, which gives no plan in plan mode, so they become variables.
  std::string start(stop_unless_planning);
  for (const db::Parameter& parameter : bound.parameters) {
    start +=
        fmt::format("DECLARE {} {} = {};", parameter.name, db::declared_type(parameter), db::literal(parameter.value));
  }
  ScriptPlanSink sink;
  try {
    enter_plan_mode(target.lease());
    for (const tsql::ScriptBatch& batch : bound.script.batches) {
      target.lease().query({.sql = start + std::string(batch.text), .first_line = batch.first_line}, sink);
    }
  } catch (const Error& error) {
    if (!lacks_temp_table(error)) throw with_grant(with_likely_names(error, target, bound.script.objects));
    throw error.advising("An estimated plan runs nothing, so the script's #temp tables are not there. Set `actual`.");
  }
  PlanXml plans = sink.finish();
  if (!bound.parameters.empty())
    add_sentence(plans.note, "Parameters were planned as variables, without their values.");
  return plans;
}

PlanXml actual_script_plan(Target& target, const policy::Admitted& script, const Parameters& parameters) {
  const BoundScript bound = bind_script(target, target.script_of(script), parameters);
  ScriptPlanSink sink;
  try {
    ask_for_actual_plans(target.lease());
    read_script(target, bound, /*precondition=*/"", sink);
  } catch (const Error& error) {
    throw with_actual_plan_advice(error);
  }
  return sink.finish();
}

}  // namespace mssql::engine
