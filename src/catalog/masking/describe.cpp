#include "catalog/masking/describe.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <string>
#include <utility>

#include "base/text.hpp"
#include "catalog/masking/facts.hpp"
#include "catalog/masking/labels.hpp"
#include "db/table.hpp"

namespace mssql::catalog {
namespace {

using masking::Object;

// Each name is a parameter, and a batch may have 2,100 of those.
constexpr std::size_t names_per_batch = 500;

// Fills @tied with the objects' columns that have a foreign key, and every column that a chain of keys leads to.
constexpr std::string_view tied_columns_sql = R"(
DECLARE @steps TABLE (from_table int, from_column int, to_table int, to_column int);
DECLARE @tied TABLE (table_id int, column_id int);
INSERT @steps SELECT * FROM {steps};
INSERT @tied SELECT DISTINCT from_table, from_column FROM @steps WHERE from_table IN ({ids});
WHILE @@ROWCOUNT > 0
  INSERT @tied SELECT s.to_table, s.to_column
  FROM @tied AS t JOIN @steps AS s ON s.from_table = t.table_id AND s.from_column = t.column_id
  EXCEPT SELECT * FROM @tied
  OPTION (RECOMPILE);
)";

constexpr std::string_view masking_changes_sql =
    "SELECT t.parent_id, t.name, m.definition FROM {sys}.triggers AS t "
    "LEFT JOIN {sys}.sql_modules AS m ON m.object_id = t.object_id WHERE t.parent_id IN ({ids}) AND t.is_disabled = 0;"
    "SELECT referenced_object_id, OBJECT_SCHEMA_NAME(parent_object_id, {db}), OBJECT_NAME(parent_object_id, {db}) "
    "FROM {sys}.foreign_keys WHERE referenced_object_id IN ({ids}) "
    "AND delete_referential_action + update_referential_action > 0;"
    "SELECT parent_object_id, definition FROM {sys}.check_constraints WHERE parent_object_id IN ({ids}) "
    "AND (definition IS NOT NULL OR parent_column_id = 0);"
    "SELECT parent_object_id, definition FROM {sys}.default_constraints WHERE parent_object_id IN ({ids});";

Object::Kind masking_kind_of(std::string_view type) {
  if (type == "U") return Object::Kind::table;
  if (type == "V") return Object::Kind::view;
  if (type == "SN") return Object::Kind::synonym;
  if (type == "SO") return Object::Kind::sequence;
  return type == "P" ? Object::Kind::procedure : Object::Kind::function;
}

// The objects of one database.
class MaskingReader {
 public:
  MaskingReader(std::string database, MaskingNeeds needs) : database_(std::move(database)), needs_(needs) {}

  std::vector<std::shared_ptr<const Description>> read(db::Session& session, std::span<const tsql::Name> names) {
    db::Query query;
    std::vector<std::string> ids;
    for (const tsql::Name& name : names) {
      query.parameters.push_back({fmt::format("@name{}", ids.size()), tsql::quote_name(name)});
      ids.push_back(fmt::format("OBJECT_ID({})", query.parameters.back().name));
    }
    query.sql = "SELECT " + join(ids) + ";";
    // Naming the catalog of a database that is not there would fail.
    if (!database_.empty()) {
      const db::Row asked = db::fetch(session, query).at(0);
      if (is_all_null(asked)) return descriptions_of(names, asked, session.facts());
    }

    query.sql += details_sql(join(ids), session.facts());
    sets_ = db::fetch_all(session, query);
    const db::Row asked = next_set().at(0);
    read_objects();
    const Ties ties(next_set());
    if (needs_.changes) read_changes();
    if (needs_.labels) note_labels(read_labels(std::span(sets_).subspan(next_set_)));
    for (auto& [id, found] : objects_) add_ties_and_labels(id, found, ties);
    return descriptions_of(names, asked, session.facts());
  }

 private:
  struct Found {
    std::shared_ptr<Object> object;
    std::map<std::int64_t, std::size_t> positions;  // Of its columns, by their ids.
    Evidence evidence;
  };

  static bool is_all_null(const db::Row& row) {
    return std::ranges::none_of(row.cells, [](const auto& cell) { return cell.has_value(); });
  }

  std::string details_sql(const std::string& ids, const db::ServerFacts& server) const {
    FactScope scope{.database = database_, .ids = ids, .tied_columns = "(SELECT * FROM @tied)"};
    // Babelfish fails to fill a table variable from another database, and leaves the session in that database.
    const bool reads_all_keys = server.is_babelfish && !database_.empty();
    if (reads_all_keys) scope.tied_columns = in_scope("(SELECT object_id, 0 FROM {sys}.tables)", scope);
    std::string sql = rows_sql(Facts::objects, scope) + ";";
    sql += rows_sql(Facts::columns, scope) + " ORDER BY t.object_id, t.column_id;";
    for (const Facts facts :
         {Facts::formulas, Facts::sources, Facts::synonyms, Facts::temporal_kinds, Facts::histories}) {
      sql += rows_sql(facts, scope) + ";";
    }
    if (!reads_all_keys) sql += in_scope(tied_columns_sql, scope);
    sql += rows_sql(Facts::key_steps, scope) + ";";
    if (needs_.changes) sql += in_scope(masking_changes_sql, scope);
    if (needs_.labels) sql += labels_sql(database_);
    return sql;
  }

  const db::Table& next_set() {
    if (next_set_ < sets_.size()) return sets_[next_set_++];
    throw Error(ErrorKind::sql_error, "The server did not describe the tables, so they cannot be masked.",
                "Call again.");
  }

  // Each of these rows starts with its object's id.
  template <class Reader>
  void for_each_row(const Reader& read_row) {
    for (const db::Row& row : next_set()) {
      if (const auto found = objects_.find(row.integer(0)); found != objects_.end()) read_row(found->second, row);
    }
  }

  // The same for rows that end with their hash.
  template <class Reader>
  void for_each_fact(const Reader& read_row) {
    for_each_row([&](Found& found, const db::Row& row) {
      found.evidence.sum += hash_in(row);
      read_row(found, row);
    });
  }

  tsql::Name name_in(const db::Row& row, std::size_t first) const {
    return {.database = database_, .schema = row.text(first), .object = row.text(first + 1)};
  }

  void read_objects() {
    for (const db::Row& row : next_set()) {
      Found& found = objects_[row.integer(0)];
      found.object = std::make_shared<Object>(
          Object{.kind = masking_kind_of(row.text(3)), .name = name_in(row, 1), .database = row.text(4)});
      found.evidence = {.object = found.object.get(), .sum = hash_in(row)};
    }
    for_each_fact([&](Found& found, const db::Row& row) { add_column(found, row); });
    for_each_fact([](Found& found, const db::Row& row) {
      const auto position = found.positions.find(row.integer(1));
      if (position != found.positions.end()) found.object->columns[position->second].formula = row.text(2);
    });
    for_each_fact([](Found& found, const db::Row& row) { found.object->source = row.text(1); });
    for_each_fact([](Found& found, const db::Row& row) { found.object->base = tsql::parse_name(row.text(1)); });
    for_each_fact([](Found& /*found*/, const db::Row& /*row*/) {});  // Only the proof needs the temporal kind.
    for_each_fact([&](Found& found, const db::Row& row) { found.object->history_of = name_in(row, 1); });
  }

  void add_column(Found& found, const db::Row& row) const {
    std::vector<masking::Column>& columns = found.object->columns;
    found.positions[row.integer(1)] = columns.size();
    // COLUMNPROPERTY knows only the session's own database.
    const bool may_read_tables = row.flag(10) || (row.flag(9) && !database_.empty());
    columns.push_back({.name = row.text(2),
                       .type = row.text(3),
                       .max_bytes = static_cast<int>(row.integer(11)),
                       .ignores_case = lower(row.text(4)).find("_ci_") != std::string::npos,
                       .is_hidden = row.flag(5),
                       .is_identity = row.flag(6),
                       .is_sparse = row.flag(7),
                       .is_column_set = row.flag(8),
                       .is_computed = row.flag(9),
                       .reads_tables = may_read_tables});
  }

  void read_changes() {
    for_each_row([](Found& found, const db::Row& row) {
      Object& table = *found.object;
      Object trigger{.kind = Object::Kind::trigger, .name = table.name, .database = table.database};
      trigger.name.object = row.text(1);
      trigger.source = row.text(2);
      trigger.trigger_on = table.name;
      table.triggers.push_back(std::make_shared<const Object>(std::move(trigger)));
    });
    for_each_row([&](Found& found, const db::Row& row) {
      if (!row.is_null(2)) found.object->cascades_to.push_back(name_in(row, 1));
    });
    for_each_row([](Found& found, const db::Row& row) { found.object->checks.push_back(row.text(1)); });
    for_each_row([](Found& found, const db::Row& row) { found.object->defaults.push_back(row.text(1)); });
  }

  void note_labels(const Labels& labels) {
    using enum Evidence::LabelKinds;
    label_kinds_ = labels.has_classifications ? properties_and_classifications : properties;
    for (const db::Row& row : labels.rows) {
      labelled_.emplace(row.integer(0), row.integer(1));
      label_hashes_[row.integer(0)] += hash_in(row);
    }
  }

  void add_ties_and_labels(std::int64_t id, Found& found, const Ties& ties) {
    Object& object = *found.object;
    Evidence& evidence = found.evidence;
    for (const auto& [column_id, position] : found.positions) {
      const ColumnId own{id, column_id};
      masking::Column& column = object.columns[position];
      column.is_labelled = labelled_.contains(own);
      evidence.sum += ties.hash_of_steps_from(own);
      for (const ColumnId& other : ties.reached_from(own)) {
        if (other.first != id) evidence.tied_columns.insert(other);
        const auto& [table, name] = ties.column(other);
        if (name.empty() || table.object.empty()) {
          object.has_hidden_links = true;
          continue;
        }
        object.links.push_back(
            {.column = column.name,
             .other_table = {.database = object.database, .schema = table.schema, .object = table.object},
             .other_column = name,
             .other_is_labelled = labelled_.contains(other)});
      }
    }

    std::set<std::int64_t> tables{id};
    for (const ColumnId& other : evidence.tied_columns) {
      evidence.sum += ties.hash_of_steps_from(other);
      tables.insert(other.first);
    }
    for (const std::int64_t table : tables) evidence.sum += label_hashes_[table];
    evidence.labels = label_kinds_;
  }

  // `asked` has the id of each name.
  std::vector<std::shared_ptr<const Description>> descriptions_of(std::span<const tsql::Name> names,
                                                                  const db::Row& asked,
                                                                  const db::ServerFacts& server) const {
    std::vector<std::shared_ptr<const Description>> descriptions;
    for (std::size_t i = 0; i < names.size(); ++i) {
      const auto known = objects_.find(asked.integer(i));
      Found found = known == objects_.end() ? Found() : known->second;
      found.evidence.name = names[i];
      found.evidence.sum += asked.integer(i);
      descriptions.push_back(
          std::make_shared<const Description>(Description{found.object, Proof(found.evidence, server), names[i]}));
    }
    return descriptions;
  }

  const std::string database_;  // Empty for the session's own.
  const MaskingNeeds needs_;
  std::vector<db::Table> sets_;
  std::size_t next_set_ = 0;
  std::map<std::int64_t, Found> objects_;
  Evidence::LabelKinds label_kinds_ = Evidence::LabelKinds::none;
  std::set<ColumnId> labelled_;
  std::map<std::int64_t, std::int64_t> label_hashes_;  // Their sum for each table.
};

}  // namespace

std::vector<std::shared_ptr<const Description>> describe_for_masking(db::Session& session,
                                                                     std::span<const tsql::Name> names,
                                                                     MaskingNeeds needs) {
  std::map<std::string, std::vector<std::size_t>> places_by_database;
  for (std::size_t i = 0; i < names.size(); ++i) places_by_database[names[i].database].push_back(i);

  std::vector<std::shared_ptr<const Description>> descriptions(names.size());
  for (const auto& [database, places] : places_by_database) {
    for (std::size_t first = 0; first < places.size(); first += names_per_batch) {
      std::vector<tsql::Name> batch;
      for (std::size_t i = first; i < std::min(places.size(), first + names_per_batch); ++i) {
        batch.push_back(names[places[i]]);
      }
      const auto found = MaskingReader(database, needs).read(session, batch);
      for (std::size_t i = 0; i < found.size(); ++i) descriptions[places[first + i]] = found[i];
    }
  }
  return descriptions;
}

}  // namespace mssql::catalog
