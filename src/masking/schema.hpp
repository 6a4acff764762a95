// Finds the objects that one call's SQL can reach, and judges each of them once. One thread at a time.
#pragma once

#include <map>
#include <memory>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "masking/entry.hpp"
#include "masking/rules.hpp"

namespace mssql::masking {

class Schema {
 public:
  Schema(const Rules& rules, Catalog& catalog) : rules_(rules), catalog_(catalog) {}

  const Rules& rules() const { return rules_; }

  // Asks about all of these at once, so that find() need not ask about each. `module` is where the names stand.
  void prefetch(std::span<const tsql::Name> names, const Object* module = nullptr);
  // The name with the database and schema that it means inside `module`.
  tsql::Name qualified(const tsql::Name& name, const Object* module);
  // A synonym gives the entry of what it stands for. The entry lives as long as this does.
  const Entry& find(const tsql::Name& name, const Object* module = nullptr);
  // The same, but throws Refusal for an object that SQL may not use.
  const Entry& require(const tsql::Name& name, const Object* module = nullptr);
  // Throws Refusal if changing the table's rows would run a trigger or a default that may reveal a masked value.
  void require_safe_to_change(const Entry& table);
  // An error in changing a masked table can quote its values, and a CATCH block anywhere in the call can read that
  // error. So this and require_safe_to_change() throw Refusal once the call does both.
  void note_error_message_read();
  // Says that the SQL itself creates an object of this name, with nothing masked in it.
  void expect_new(const tsql::Name& name);

 private:
  const std::shared_ptr<const Object>& object_named(const tsql::Name& name);
  std::shared_ptr<const Entry> entry_for(const tsql::Name& name);
  std::shared_ptr<const Entry> judge(const tsql::Name& name);
  Entry judge_object(const std::shared_ptr<const Object>& object);
  Entry judge_unfinished(const Object& object) const;
  void require_no_quoted_values() const;

  const Rules& rules_;
  Catalog& catalog_;
  // Both are keyed by the quoted name as it was written.
  std::map<std::string, std::shared_ptr<const Entry>> entries_;
  std::map<std::string, std::shared_ptr<const Object>> objects_;
  std::vector<const Object*> in_progress_;  // Those being judged, the outermost first.
  std::vector<std::shared_ptr<const Entry>> provisional_;
  std::set<const Entry*> changed_;
  const Entry* changed_with_masks_ = nullptr;
  bool reads_error_message_ = false;
  std::set<std::string> new_names_;
};

}  // namespace mssql::masking
