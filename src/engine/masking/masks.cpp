#include "engine/masking/masks.hpp"

#include <fmt/core.h>

#include <stdexcept>
#include <utility>

#include "catalog/lookup.hpp"
#include "catalog/masking/describe.hpp"
#include "engine/call.hpp"
#include "engine/masking/recall.hpp"

namespace mssql::engine {

Masks::Masks(Target& target)
    : target_(target), rules_(mask_cache_of(target).rules_of(target.connection())), schema_(rules_, *this) {}

std::vector<std::shared_ptr<const masking::Object>> Masks::describe(std::span<const tsql::Name> names) {
  may_recall_ = false;
  if (described_.empty()) described_at_ = Clock::now();
  const catalog::MaskingNeeds needs{.labels = rules_.masks_labelled(),
                                    .changes = policy::changes_database(target_.call().effect())};
  const auto descriptions = catalog::describe_for_masking(target_.session(), names, needs);
  std::vector<std::shared_ptr<const masking::Object>> objects;
  for (std::size_t i = 0; i < names.size(); ++i) {
    objects.push_back(descriptions[i]->object);
    if (needs.changes) continue;
    const std::string key = tsql::quote_name(names[i]);
    described_[key] = descriptions[i];
    mask_cache_of(target_).keep(mask_place_of(target_), key, descriptions[i]);
  }
  return objects;
}

std::optional<std::string> Masks::rewrite(const tsql::CheckedScript& script) {
  require_nothing_unproved();
  // Any other effect sends its SQL in a way that has no place for proofs.
  const policy::Effect effect = target_.call().effect();
  const bool is_read = effect == policy::Effect::reads_data || effect == policy::Effect::writes_file;
  if (is_read && may_recall_) unproved_ = recall_masked_read(target_, script);
  if (unproved_) {
    unmasked_script_ = script.script;
    return unproved_->masked.sql;
  }
  last_masked_ = preview(script);
  target_.call().note_masked_columns(last_masked_.columns);
  return last_masked_.sql;
}

masking::MaskedScript Masks::preview(const tsql::CheckedScript& script) {
  masking::MaskedScript masked;
  explaining_refusals([&] { masked = masking::mask_script(schema_, script); });
  return masked;
}

bool Masks::stop_recalling() {
  may_recall_ = false;
  return std::exchange(unproved_, nullptr) != nullptr;
}

std::optional<std::string> Masks::read(const SendRead& send, db::RowSink& sink) {
  const std::shared_ptr<const MaskedRead> recalled = std::exchange(unproved_, nullptr);
  if (!recalled) {
    send_checked_read(target_, {last_masked_, described_}, described_at_, send, sink);
  } else if (send_checked_read(target_, *recalled, std::nullopt, send, sink)) {
    target_.call().note_masked_columns(recalled->masked.columns);
  } else {
    stop_recalling();
    return std::string(unmasked_script_->text);
  }
  return std::nullopt;
}

void Masks::call_as_read(const std::function<void(db::RowSink&)>& call, db::RowSink& sink) {
  const auto send = [&](const std::string& /*precondition*/, db::RowSink& rows) { call(rows); };
  send_checked_read(target_, {.descriptions = described_}, described_at_, send, sink);
}

void Masks::require_nothing_unproved() const {
  if (unproved_) throw std::logic_error("SQL that was masked from memory may go only to Target::read().");
}

void Masks::check_migration(const tsql::Migration& migration) {
  explaining_refusals([&] { masking::check_migration(schema_, migration); });
}

void Masks::check_procedure(const tsql::Name& procedure) {
  explaining_refusals([&] { schema_.require(procedure); });
}

void Masks::check_triggers(const tsql::Name& table) {
  explaining_refusals([&] { schema_.require_safe_to_change(schema_.require(table)); });
}

const masking::Entry& Masks::entry_of(const tsql::Name& name) {
  explaining_refusals([&] { schema_.require(name); });
  return schema_.find(name);
}

void Masks::explaining_refusals(const std::function<void()>& work) {
  try {
    work();
  } catch (const masking::Refusal& refusal) {
    if (refusal.missing) {
      db::Session& session = target_.session();
      const bool is_here = catalog::find_database(session, refusal.missing->database) == "";
      const auto names = is_here ? catalog::names_of_type(session, {}, "'U', 'V'") : std::vector<tsql::Name>();
      throw catalog::missing_object(session, "object", *refusal.missing, names, "search_schema");
    }
    throw Error(ErrorKind::denied,
                fmt::format("Connection \"{}\" has masked columns, so this cannot run: {}.", target_.connection().name,
                            refusal.what()),
                refusal.next_step);
  }
}

}  // namespace mssql::engine
