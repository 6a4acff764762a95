#include "masking/schema.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "masking/knowledge/modules.hpp"
#include "masking/knowledge/system_objects.hpp"
#include "masking/knowledge/tables.hpp"

namespace mssql::masking {
namespace {

constexpr std::size_t most_levels = 32;  // SQL Server's own limit on nested views, functions and procedures.

std::shared_ptr<const Entry> shared(Entry entry) { return std::make_shared<const Entry>(std::move(entry)); }

// Inside a module, a name without a schema means the module's own schema, and otherwise dbo.
std::vector<tsql::Name> meanings_of(tsql::Name name, const Object* module) {
  if (module == nullptr || !name.server.empty()) return {name};
  const bool is_in_own_database = name.database.empty();
  if (is_in_own_database) name.database = module->name.database;
  if (!name.schema.empty()) return {name};
  std::vector<tsql::Name> meanings;
  if (is_in_own_database && module->name.schema != "dbo") meanings.emplace_back(name).schema = module->name.schema;
  meanings.emplace_back(name).schema = "dbo";
  return meanings;
}

bool is_judged_by_name(const tsql::Name& name) { return !name.server.empty() || is_in_system_schema(name); }

std::string advice_on(const Entry& refused) {
  if (refused.object && refused.object->kind != Object::Kind::table) {
    return "Query the tables themselves, or ask the user to list it in `unmasked_modules` if it reveals nothing that "
           "is "
           "masked.";
  }
  if (refused.object && refused.object->has_hidden_links) {
    return "Ask the user to have VIEW DEFINITION granted on the database, which shows names but no rows.";
  }
  return "Leave it out, or use a connection without `masked_columns`.";
}

}  // namespace

void Schema::prefetch(std::span<const tsql::Name> names, const Object* module) {
  std::vector<tsql::Name> unknown;
  std::set<std::string> keys;
  for (const tsql::Name& written : names) {
    for (tsql::Name& name : meanings_of(written, module)) {
      std::string key = tsql::quote_name(name);
      if (is_judged_by_name(name) || entries_.contains(key) || objects_.contains(key)) continue;
      if (keys.insert(std::move(key)).second) unknown.push_back(std::move(name));
    }
  }
  if (unknown.empty()) return;
  std::vector<std::shared_ptr<const Object>> found = catalog_.describe(unknown);
  for (std::size_t i = 0; i < unknown.size(); ++i) objects_[tsql::quote_name(unknown[i])] = std::move(found.at(i));
}

const std::shared_ptr<const Object>& Schema::object_named(const tsql::Name& name) {
  prefetch({&name, 1});
  return objects_[tsql::quote_name(name)];
}

tsql::Name Schema::qualified(const tsql::Name& name, const Object* module) {
  std::vector<tsql::Name> meanings = meanings_of(name, module);
  if (meanings.size() == 1) return std::move(meanings.front());
  prefetch(meanings);
  const auto known = entries_.find(tsql::quote_name(meanings.front()));
  const bool exists = known != entries_.end() ? !known->second->is_missing : object_named(meanings.front()) != nullptr;
  return exists ? meanings.front() : meanings.back();
}

const Entry& Schema::find(const tsql::Name& name, const Object* module) { return *entry_for(qualified(name, module)); }

std::shared_ptr<const Entry> Schema::entry_for(const tsql::Name& name) {
  const std::string key = tsql::quote_name(name);
  if (const auto known = entries_.find(key); known != entries_.end()) return known->second;
  if (const auto& object = is_judged_by_name(name) ? nullptr : object_named(name)) {
    const auto is_same = [&](const Object* other) { return other->full_name() == object->full_name(); };
    if (std::ranges::any_of(in_progress_, is_same)) {
      return provisional_.emplace_back(shared(judge_unfinished(*object)));
    }
  }
  return entries_[key] = judge(name);
}

// For an object that is reached again while it is being judged.
Entry Schema::judge_unfinished(const Object& object) const {
  // If the outer judgement refuses one of these, the whole call is refused.
  const bool may_recur = object.kind == Object::Kind::procedure ||
                         (object.kind == Object::Kind::function && in_progress_.back()->name == object.name);
  return {.refusal = may_recur ? "" : "depends on itself"};
}

std::shared_ptr<const Entry> Schema::judge(const tsql::Name& name) {
  if (!name.server.empty()) {
    return shared({.refusal = rules_.vouches_for(name) ? "" : "is on a linked server, where masking cannot follow it"});
  }
  if (is_in_system_schema(name)) return shared({.refusal = refusal_of_system_object(name)});
  const std::shared_ptr<const Object> object = object_named(name);
  if (!object) {
    const bool is_expected = is_harmless_without_schema(name) || new_names_.contains(tsql::folded_name(name.object));
    if (is_expected) return shared({});
    return shared({.is_missing = true, .refusal = "does not exist, or this login may not see its definition"});
  }
  return shared(judge_object(object));
}

Entry Schema::judge_object(const std::shared_ptr<const Object>& object) {
  if (in_progress_.size() == most_levels) return {.refusal = "is nested too deeply to check"};
  in_progress_.push_back(object.get());
  Entry entry;
  if (object->kind == Object::Kind::synonym) {
    entry = find(object->base, object.get());
  } else {
    entry = object->kind == Object::Kind::table ? judge_table(*this, object) : judge_module(*this, object);
  }
  in_progress_.pop_back();
  return entry;
}

const Entry& Schema::require(const tsql::Name& name, const Object* module) {
  const Entry& entry = find(name, module);
  if (entry.refusal.empty()) return entry;
  Refusal refusal(fmt::format("it uses {}, which {}", tsql::display_name(name), entry.refusal));
  if (entry.is_missing) refusal.missing = name;
  refusal.next_step = advice_on(entry);
  throw Refusal(refusal);
}

void Schema::require_safe_to_change(const Entry& table) {
  if (!table.object || !changed_.insert(&table).second) return;
  if (table.has_masks()) changed_with_masks_ = &table;
  require_no_quoted_values();
  if (table.has_unsafe_default) {
    throw Refusal(fmt::format("a default of {} is hidden from this login, or calls a function that may carry a masked "
                              "value",
                              tsql::display_name(table.object->name)),
                  "Ask the user to grant VIEW DEFINITION, or to list the function in `unmasked_modules`.");
  }
  prefetch(table.object->cascades_to);
  for (const std::shared_ptr<const Object>& trigger : table.object->triggers) {
    const std::string refusal = judge_object(trigger).refusal;
    if (refusal.empty()) continue;
    throw Refusal(fmt::format("it may fire the trigger {}, which {}", tsql::display_name(trigger->name), refusal),
                  "Ask the user to list the trigger in `unmasked_modules` if it reveals nothing that is masked.");
  }
  for (const tsql::Name& name : table.object->cascades_to) require_safe_to_change(find(name));
  for (const Entry* source : table.sources) require_safe_to_change(*source);
}

void Schema::note_error_message_read() {
  reads_error_message_ = true;
  require_no_quoted_values();
}

void Schema::require_no_quoted_values() const {
  if (!reads_error_message_ || changed_with_masks_ == nullptr) return;
  throw Refusal(fmt::format("ERROR_MESSAGE() could quote a masked value of {}",
                            tsql::display_name(changed_with_masks_->object->name)),
                "Use THROW or ERROR_NUMBER() in the CATCH block.");
}

void Schema::expect_new(const tsql::Name& name) { new_names_.insert(tsql::folded_name(name.object)); }

}  // namespace mssql::masking
