#include "tsql/passes/unknown_columns.hpp"

#include <gmock/gmock.h>

#include "shop.hpp"

namespace mssql::tsql {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

std::vector<std::string> unknown_in(std::string_view sql) {
  bind::Shop shop;
  return unknown_columns_in(*syntax::parse_script(sql), shop);
}

TEST(UnknownColumns, AreFoundOnceWhereverTheyStand) {
  EXPECT_THAT(unknown_in("SELECT total FROM Orders WHERE total > 0 ORDER BY due"), ElementsAre("total"));
  EXPECT_THAT(unknown_in("SELECT o.name FROM Orders o JOIN Customers c ON c.id = o.customer"), ElementsAre("o.name"));
  EXPECT_THAT(unknown_in("WITH t AS (SELECT total FROM Orders) SELECT t.total FROM t"), ElementsAre("total"));
  EXPECT_THAT(unknown_in("UPDATE Orders SET total = 1; INSERT Customers (town) VALUES ('')"),
              ElementsAre("total", "town"));
}

TEST(UnknownColumns, AreNeverNamesThatTheServerMayKnow) {
  for (const char* sql : {
           "SELECT DATEPART(year, placed) AS y, valid_from, IDENTITYCOL FROM Orders ORDER BY y",
           "SELECT id AS n FROM Orders UNION SELECT id FROM Customers ORDER BY n",
           "SELECT code.Lat, o.code.Lat FROM Orders AS o",
           "SELECT total FROM Orders CROSS JOIN Elsewhere",
           "SELECT value FROM Orders CROSS APPLY STRING_SPLIT(code, ',')",
           "SELECT [1] FROM (SELECT customer, id FROM Orders) AS o PIVOT (COUNT(id) FOR customer IN ([1])) AS p",
           "SELECT id AS n INTO #t FROM Orders; SELECT n FROM #t",
           "CREATE TABLE #t (a int, b AS a + 1, CHECK (a > 0)); SELECT b FROM #t",
           "DECLARE @t TABLE (a int CHECK (a > 0)); SELECT 1",
           "CREATE TABLE #t (a int); ALTER TABLE #t ADD b int; SELECT b FROM #t",
           "UPDATE o SET code = c.name OUTPUT inserted.id FROM Orders o JOIN Customers c ON c.id = o.customer",
           "SELECT namé FROM Customers",
       }) {
    EXPECT_THAT(unknown_in(sql), IsEmpty()) << sql;
  }
}

}  // namespace
}  // namespace mssql::tsql
