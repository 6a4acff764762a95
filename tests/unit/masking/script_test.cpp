// What Babelfish lacks, on a catalog that is kept in memory.
#include "masking/script.hpp"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <map>
#include <string>
#include <utility>
#include <vector>

#include "masking/personal_names.hpp"

namespace mssql::masking {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;

Column text_column(std::string name) { return {.name = std::move(name), .type = "nvarchar"}; }

class Masking : public testing::Test, public Catalog {
 protected:
  Masking() { add("People", {.columns = {{.name = "id", .type = "int"}, text_column("Town"), text_column("Email")}}); }

  Object& add(const std::string& name, Object object) {
    object.name = {.schema = "dbo", .object = name};
    object.database = "shop";
    return *(objects_[tsql::folded_name(name)] = std::make_shared<Object>(std::move(object)));
  }

  Object& people() { return *objects_.at("people"); }

  MaskedScript mask(const std::string& sql) {
    const Rules rules(patterns, vouched);
    Schema schema(rules, *this);
    return mask_script(schema, tsql::check_script(sql, tsql::Purpose::write));
  }

  std::string refusal(const std::string& sql) {
    try {
      mask(sql);
    } catch (const Refusal& refused) {
      return refused.what();
    }
    return "";
  }

  std::vector<std::string> patterns{"People.Email"};
  std::vector<std::string> vouched;

 private:
  std::vector<std::shared_ptr<const Object>> describe(std::span<const tsql::Name> names) override {
    std::vector<std::shared_ptr<const Object>> found;
    for (const tsql::Name& name : names) {
      const auto object = objects_.find(tsql::folded_name(name.object));
      found.push_back(object == objects_.end() ? nullptr : object->second);
    }
    return found;
  }

  std::map<std::string, std::shared_ptr<Object>> objects_;
};

TEST_F(Masking, AQueryOfOtherColumnsIsSentAsWritten) {
  const MaskedScript masked = mask("SELECT Town, COUNT(*) FROM People GROUP BY Town");
  EXPECT_EQ(masked.sql, std::nullopt);
  EXPECT_THAT(masked.columns, IsEmpty());
}

TEST_F(Masking, ASynonymIsFollowed) {
  add("Folk", {.kind = Object::Kind::synonym, .base = {.schema = "dbo", .object = "People"}});
  const MaskedScript masked = mask("SELECT Email FROM Folk");
  EXPECT_THAT(masked.sql, testing::Optional(HasSubstr("HASHBYTES")));
  EXPECT_THAT(masked.columns, ElementsAre("dbo.People.Email"));
  EXPECT_THAT(refusal("DELETE Folk WHERE Email = 'a'"), HasSubstr("masked column"));
}

TEST_F(Masking, CopiesOfRowsAreRefused) {
  add("Past", {.columns = people().columns, .history_of = people().name});
  add("People_CT", {.columns = people().columns}).name.schema = "cdc";
  EXPECT_THAT(refusal("SELECT * FROM Past"), HasSubstr("FOR SYSTEM_TIME"));
  EXPECT_THAT(refusal("SELECT * FROM cdc.People_CT"), HasSubstr("copies"));
  EXPECT_THAT(refusal("SELECT * FROM CHANGETABLE(CHANGES People, 0) AS c"), Not(IsEmpty()));
  EXPECT_THAT(mask("SELECT Email FROM People FOR SYSTEM_TIME ALL").columns, ElementsAre("dbo.People.Email"));
}

TEST_F(Masking, AForeignKeyAndAColumnSetCarryTheMask) {
  Column sparse = text_column("Sender");
  sparse.is_sparse = true;
  add("Mail", {.columns = {sparse, {.name = "Rest", .type = "xml", .is_column_set = true}},
               .links = {{.column = "Sender", .other_table = people().full_name(), .other_column = "Email"}}});
  EXPECT_THAT(mask("SELECT Sender, Rest FROM Mail").columns, ElementsAre("dbo.Mail.Sender", "dbo.Mail.Rest"));
}

TEST_F(Masking, OutputIsMaskedOnlyOnItsWayToTheCaller) {
  for (const char* sql :
       {"DELETE People OUTPUT deleted.* WHERE id = 1", "INSERT People (id) OUTPUT inserted.Email VALUES (1)",
        "UPDATE People SET Town = 'a' OUTPUT inserted.Email WHERE id = 1"}) {
    EXPECT_THAT(mask(sql).sql, testing::Optional(testing::ContainsRegex("HASHBYTES.*ted.+Email.* AS .?Email"))) << sql;
  }
  EXPECT_THAT(refusal("DECLARE @t TABLE (e sysname); DELETE People OUTPUT deleted.Email INTO @t"), HasSubstr("reads"));
}

TEST_F(Masking, AMergeMayNotTouchAMaskedColumn) {
  const std::string merge = "MERGE People AS p USING (SELECT 1 AS id, 'a' AS e) AS s ON ";
  EXPECT_EQ(refusal(merge + "p.id = s.id WHEN MATCHED THEN UPDATE SET Town = s.e;"), "");
  EXPECT_THAT(refusal(merge + "p.Email = s.e WHEN MATCHED THEN DELETE;"), HasSubstr("reads"));
  EXPECT_THAT(refusal(merge + "p.id = s.id WHEN NOT MATCHED THEN INSERT VALUES (1, 'a', s.e);"), HasSubstr("assigns"));
}

TEST_F(Masking, ATriggerThatReadsAMaskedColumnStopsAWriteUnlessItIsVouchedFor) {
  people().triggers = {std::make_shared<Object>(
      Object{.kind = Object::Kind::trigger,
             .name = {.schema = "dbo", .object = "Copy"},
             .source = "CREATE TRIGGER Copy ON People AFTER UPDATE AS SELECT Email FROM inserted"})};
  EXPECT_THAT(refusal("UPDATE People SET Town = 'a' WHERE id = 1"), HasSubstr("trigger dbo.Copy"));
  vouched = {"dbo.Copy"};
  EXPECT_EQ(refusal("UPDATE People SET Town = 'a' WHERE id = 1"), "");
}

TEST_F(Masking, AConstraintCannotBeUsedToTestAGuess) {
  people().checks = {"([Town]<>[Email])"};
  EXPECT_THAT(refusal("UPDATE People SET Town = 'guess' WHERE id = 1"), HasSubstr("CHECK constraint"));
}

TEST_F(Masking, WhatCannotBeFollowedIsRefused) {
  add("Sealed", {.kind = Object::Kind::view, .columns = {text_column("a")}});
  add("Chosen", {.kind = Object::Kind::view,
                 .columns = {text_column("Town")},
                 .source = "CREATE VIEW Chosen AS SELECT Town FROM People WHERE Email LIKE 'a%'"});
  EXPECT_THAT(refusal("SELECT a FROM Sealed"), HasSubstr("encrypted"));
  EXPECT_THAT(refusal("SELECT Town FROM Chosen"), HasSubstr("picks its rows"));
  EXPECT_THAT(refusal("SELECT * FROM far.shop.dbo.People"), HasSubstr("linked server"));
  EXPECT_THAT(refusal("SELECT id FROM People WITH (INDEX(2))"), HasSubstr("chooses an index"));
}

TEST_F(Masking, ANameOutsideAsciiIsMaskedInAnyLetterCase) {
  add("Clients",
      {.columns = {text_column("Note"), text_column("Teléfono"), text_column("Телефон"), text_column("ТелефонКод")}});
  patterns = {"*.TELÉFONO", "*.телефон"};
  for (const std::string name : {"Teléfono", "TELÉFONO", "Télefono", "ТЕЛЕФОН", "[Телефон😀]"}) {
    EXPECT_THAT(refusal("UPDATE Clients SET Note = " + name), HasSubstr("masked column")) << name;
    EXPECT_THAT(mask("SELECT " + name + " FROM Clients").sql, testing::Optional(HasSubstr("HASHBYTES"))) << name;
  }
  EXPECT_EQ(refusal("UPDATE Clients SET Note = ТелефонКод"), "");
}

TEST_F(Masking, AnErrorMessageMayNotBeReadAnywhereInACallThatChangesAMaskedTable) {
  const auto add_procedure = [&](const std::string& name, const std::string& body) {
    add(name, {.kind = Object::Kind::procedure, .source = "CREATE PROC " + name + " AS " + body});
  };
  const auto caught = [](const std::string& work, const std::string& handler) {
    return "BEGIN TRY " + work + " END TRY BEGIN CATCH " + handler + " END CATCH";
  };
  add("Teams", {.columns = {{.name = "id", .type = "int"}}, .cascades_to = {people().name}});
  add("Notes", {.columns = {{.name = "id", .type = "int"}}});
  add_procedure("Report", "PRINT ERROR_MESSAGE()");
  add_procedure("Move", "UPDATE People SET Town = 'a'");
  const auto refusal_of = [&](const std::string& body) {
    add_procedure("Whole", body);
    const Rules rules(patterns, vouched);
    return Schema(rules, *this).find({.object = "Whole"}).refusal;
  };
  EXPECT_THAT(refusal_of(caught("UPDATE People SET Town = 'a'", "EXEC Report")), HasSubstr("ERROR_MESSAGE"));
  EXPECT_THAT(refusal_of(caught("EXEC Move", "PRINT ERROR_MESSAGE()")), HasSubstr("ERROR_MESSAGE"));
  EXPECT_THAT(refusal_of(caught("UPDATE Teams SET id = 2", "EXEC Report")), HasSubstr("ERROR_MESSAGE"));
  EXPECT_EQ(refusal_of(caught("UPDATE Notes SET id = 2", "EXEC Report")), "");
}

TEST_F(Masking, ATriggerReadsItsOwnTableWhateverItsSourceCallsThat) {
  add("Old", {.columns = {text_column("Town")}});
  people().triggers = {
      std::make_shared<Object>(Object{.kind = Object::Kind::trigger,
                                      .name = {.schema = "dbo", .object = "Copy"},
                                      .source = "CREATE TRIGGER Copy ON Old AFTER UPDATE AS SELECT Email FROM inserted",
                                      .trigger_on = people().name})};
  EXPECT_THAT(refusal("UPDATE People SET Town = 'a' WHERE id = 1"), HasSubstr("dbo.People.Email"));
}

TEST_F(Masking, ADefaultMayNotCopyAMaskedValue) {
  add("Mail", {.kind = Object::Kind::function,
               .source = "CREATE FUNCTION Mail() RETURNS sysname AS BEGIN RETURN (SELECT Email FROM People) END"});
  Object& tickets = add("Tickets", {.columns = {{.name = "id", .type = "int"}, text_column("Owner")}});
  tickets.defaults = {"(getdate())"};
  EXPECT_EQ(refusal("INSERT Tickets (id) VALUES (1)"), "");
  tickets.defaults = {"([dbo].[Mail]())"};
  EXPECT_THAT(refusal("INSERT Tickets (id) VALUES (1)"), HasSubstr("a default of dbo.Tickets"));
}

TEST_F(Masking, AViewMayNotLimitOrMergeItsRowsByAMaskedColumn) {
  people().columns.push_back({.name = "Pay", .type = "int"});
  patterns.emplace_back("People.Pay");
  const auto refusal_of = [&](const std::string& query) {
    add("Seen", {.kind = Object::Kind::view, .columns = {text_column("a")}, .source = "CREATE VIEW Seen AS " + query});
    return refusal("SELECT a FROM Seen");
  };
  for (const char* query : {
           "SELECT Town FROM People ORDER BY Pay OFFSET 0 ROWS FETCH NEXT 2 ROWS ONLY",
           "SELECT TOP 50 PERCENT Town FROM People ORDER BY Pay",
           "SELECT TOP 2 Email FROM People ORDER BY 1",
           "SELECT MAX(Town) FROM People GROUP BY Pay",
           "SELECT DISTINCT Pay FROM People",
           "SELECT DISTINCT LEFT(Email, 3) FROM People",
           "SELECT Town FROM People EXCEPT SELECT Email FROM People",
       }) {
    EXPECT_THAT(refusal_of(query), HasSubstr("picks its rows")) << query;
  }
  for (const char* query : {
           "SELECT TOP (100) PERCENT Town FROM People ORDER BY Pay",
           "SELECT MAX(Town) FROM People GROUP BY Email",
           "SELECT DISTINCT Email FROM People",
           "SELECT Email FROM People UNION SELECT Email FROM People",
           "SELECT Town FROM People UNION ALL SELECT Email FROM People",
       }) {
    EXPECT_EQ(refusal_of(query), "") << query;
  }
}

TEST_F(Masking, AnAnswerThatRestsOnMasksSaysSo) {
  people().columns.push_back({.name = "Pay", .type = "int"});
  patterns.emplace_back("Pay");
  for (const char* sql : {
           "SELECT COUNT(*) FROM People WHERE Email = 'ann@example.com'",
           "SELECT id FROM People WHERE Email = @address",
           "SELECT id FROM People WHERE Email LIKE '[^a]%'",
           "SELECT TOP 3 id FROM People ORDER BY Email",
           "SELECT Town, Email FROM People ORDER BY 2",
           "SELECT a.id FROM People a JOIN People b ON a.Email = b.Town",
           "SELECT id FROM People WHERE Town NOT IN (SELECT Email FROM People)",
           "SELECT id FROM People WHERE Town = (SELECT TOP 1 Email FROM People)",
           "WITH c AS (SELECT Email AS e FROM People) SELECT LEN(e) FROM c",
           "SELECT id, Email INTO #t FROM People; SELECT id FROM #t WHERE Email = 'ann@example.com'",
           "DECLARE @t TABLE (e nvarchar(22)); INSERT @t SELECT Email FROM People; SELECT MIN(e) FROM @t",
           "DECLARE @e nvarchar(22); SELECT @e = Email FROM People; SELECT LEN(@e)",
           "DECLARE @n int = (SELECT MAX(LEN(Email)) FROM People); SELECT @n",
       }) {
    EXPECT_THAT(mask(sql).caution, testing::MatchesRegex("dbo.People.Email is masked.*only its pseudonyms.*")) << sql;
  }
  for (const char* sql :
       {"SELECT id FROM People WHERE Pay IS NULL", "SELECT COUNT(Pay) FROM People", "SELECT DISTINCT Pay FROM People",
        "SELECT COUNT(*) FROM People GROUP BY Pay", "SELECT Pay INTO #t FROM People; SELECT COUNT(Pay) FROM #t"}) {
    EXPECT_THAT(mask(sql).caution, testing::MatchesRegex("dbo.People.Pay is masked.*saw NULL.*")) << sql;
  }
  for (const char* sql : {
           "SELECT *, Pay FROM People WHERE Town = 'Oslo' ORDER BY 1",
           "SELECT Email, COUNT(DISTINCT Email) AS n FROM People GROUP BY Email HAVING COUNT(Email) > 1 ORDER BY n",
           "SELECT a.id FROM People a JOIN People b ON a.Email = b.Email WHERE a.Email IS NOT NULL",
           "SELECT id FROM People WHERE Email IN (SELECT Email FROM People) AND EXISTS (SELECT Pay FROM People)",
           "SELECT id FROM People WHERE Email IN (N'm_0123456789abcdef0123') OR Email = 'm_0123456789abcdef0124'",
           "SELECT DISTINCT Email FROM People",
       }) {
    EXPECT_EQ(mask(sql).caution, "") << sql;
  }
}

TEST_F(Masking, TheMessagesOfJobsAreRefused) {
  add("sysjobhistory", {.columns = {text_column("message")}}).database = "msdb";
  EXPECT_THAT(refusal("SELECT message FROM msdb.dbo.sysjobhistory"), HasSubstr("messages of jobs"));
}

TEST(PersonalNames, AreKnownInAnySpellingButNotAsPartsOfOtherWords) {
  for (const char* name : {"E_Mail", "HomePhone", "date_of_birth", "AddressLine1", "SSN"}) {
    EXPECT_TRUE(looks_personal(name)) << name;
  }
  for (const char* name : {"EmailPromotion", "AddressID", "Essex", "ProductName"}) {
    EXPECT_FALSE(looks_personal(name)) << name;
  }
}

}  // namespace
}  // namespace mssql::masking
