// What a caller can and cannot do on a connection with `masked_columns`.
import assert from "node:assert/strict";
import { test } from "node:test";
import { fixture, live, liveConfig, liveConnection, runSql, uniqueName } from "../support/live.mjs";
import { assertNoSecret, plantSecrets, pseudonym, secretEmail } from "../support/masking.mjs";
import { approve, runCli, serverFor, temporaryFolder } from "../support/server.mjs";

async function maskedServer(t, settings = () => ({})) {
  const names = await plantSecrets(t);
  const config = liveConfig({ masked_columns: names.masked_columns, schema_changes: "allow", ...settings(names) });
  const server = await serverFor(t, { config, onElicit: approve });
  const rows = async (query) => (await server.call("read_query", { query })).rows;
  return { ...names, config, server, rows };
}

test("text becomes a pseudonym that counts, groups and joins, and other types become NULL", live, async (t) => {
  const { server, rows, people, orders } = await maskedServer(t);
  const all = await server.call("read_query", { query: `SELECT * FROM ${people} ORDER BY id` });
  const [first, second, third] = all.rows;
  assert.deepEqual(first.with(2, "email").with(4, "start"), [1, "Oslo", "email", null, "start", 2]);
  for (const value of [first[2], first[4], second[2]]) assert.match(value, pseudonym);
  assert.notEqual(first[2], second[2]);
  assert.deepEqual(third, [3, "Rome", null, null, null, 6]);
  const named = all.masked_columns.map((name) => name.toLowerCase());
  assert.deepEqual(named, [`dbo.${people}.email`, `dbo.${people}.salary`, `dbo.${people}.start`]);

  const joined = `SELECT p.id, SUM(o.amount) FROM ${people} p JOIN ${orders} o ON o.Email = p.Email GROUP BY p.id ORDER BY 1`;
  assert.deepEqual((await rows(joined)).flat(), [1, 30, 2, 40]);
  assert.deepEqual(await rows(`SELECT COUNT(DISTINCT Email) FROM ${orders}`), [[2]]);
  assert.deepEqual(await rows(`SELECT id FROM dbo.${people} WHERE dbo.${people}.Email = '${first[2]}'`), [[1]]);
  const unmasked = await server.call("read_query", { query: `SELECT id, town FROM ${people} WHERE id = 3` });
  assert.deepEqual([unmasked.rows, unmasked.masked_columns], [[[3, "Rome"]], undefined]);
});

test("a guess cannot be tested by a filter, nor be given a pseudonym", live, async (t) => {
  const { server, rows, people, view } = await maskedServer(t);
  for (const filter of [`Email = '${secretEmail(1)}'`, "Email LIKE '%@%'", "Salary > 0", "start LIKE 'q%'"]) {
    assert.deepEqual(await rows(`SELECT id FROM ${people} WHERE ${filter}`), [], filter);
  }
  assert.deepEqual(await rows(`SELECT id FROM ${view} WHERE contact LIKE '%@%' OR pay > 0`), []);
  assert.deepEqual(await rows("SELECT 'guess' AS Email INTO #t; SELECT Email FROM #t"), [["guess"]]);
  for (const query of [
    "SELECT SESSION_CONTEXT(N'mssql_mcp_mask')",
    "SELECT SESSION_CONTEXT(N'mssql_' + N'mcp_mask')",
    "SELECT * FROM sys.dm_exec_input_buffer(1, NULL)",
    "SELECT * FROM sys.dm_exec_cached_plans",
    `SELECT * FROM sys.dm_db_stats_histogram(OBJECT_ID('${people}'), 1)`,
    "SELECT * FROM sys.query_store_plan",
  ]) {
    assert.match(await server.fails("read_query", { query }), /^denied: .*masked columns/, query);
  }
  assert.match(await server.fails("explain_query", { handle: "qs:1" }), /^denied: A stored plan/);
});

test("pseudonyms stay the same for one state folder, and differ for another", live, async (t) => {
  const { people, masked_columns } = await plantSecrets(t);
  const emailIn = async (folder) => {
    const args = ["call", "read_query", "--json", "--query", `SELECT Email FROM ${people} WHERE id = 1`];
    const { stdout, stderr } = await runCli(args, { config: liveConfig({ masked_columns }), folder });
    assert.equal(stderr, "");
    return JSON.parse(stdout).rows[0][0];
  };
  const folder = temporaryFolder();
  const first = await emailIn(folder);
  assert.match(first, pseudonym);
  assert.equal(await emailIn(folder), first);
  assert.notEqual(await emailIn(temporaryFolder()), first);
});

test("views and three-part names are followed, and other modules are refused unless vouched for", live, async (t) => {
  const names = await maskedServer(t);
  const { server, rows, people, view, plainView, leakingFunction, leakingProcedure, plainProcedure } = names;
  const [[email]] = await rows(`SELECT Email FROM ${liveConnection().database}.dbo.${people} WHERE id = 1`);
  assert.match(email, pseudonym);
  assert.deepEqual(await rows(`SELECT * FROM ${view} WHERE id = 1`), [[1, "Oslo", `to ${email}`, null]]);
  assert.deepEqual(await rows(`SELECT * FROM ${plainView} WHERE id = 1`), [[1, "Oslo"]]);

  const query = `SELECT dbo.${leakingFunction}(1)`;
  assert.match(await server.fails("read_query", { query }), /may carry a masked value.*unmasked_modules/s);
  assert.match(await server.fails("execute_procedure", { procedure: leakingProcedure }), /may carry a masked value/);
  assert.deepEqual((await server.call("execute_procedure", { procedure: plainProcedure })).result_sets[0].rows, [[3]]);
  const vouching = { database: { ...names.config.database, unmasked_modules: [leakingFunction] } };
  const trusting = await serverFor(t, { config: vouching });
  assert.deepEqual((await trusting.call("read_query", { query })).rows, [[secretEmail(1)]]);
});

test("a mask follows a chain of foreign keys, and a name in any alphabet", live, async (t) => {
  const [staff, contracts, payslips] = ["staff", "contracts", "payslips"].map(uniqueName);
  await fixture(
    t,
    `CREATE TABLE ${staff} (Email varchar(40) PRIMARY KEY, [Телефон] nvarchar(40));
     CREATE TABLE ${contracts} (person varchar(40) PRIMARY KEY REFERENCES ${staff} (Email));
     CREATE TABLE ${payslips} (holder varchar(40) REFERENCES ${contracts} (person));
     INSERT ${staff} VALUES ('${secretEmail(1)}', '${secretEmail(2)}');
     INSERT ${contracts} SELECT Email FROM ${staff}; INSERT ${payslips} SELECT Email FROM ${staff}`,
    `DROP TABLE ${payslips}; DROP TABLE ${contracts}; DROP TABLE ${staff}`,
  );
  const server = await serverFor(t, { config: liveConfig({ masked_columns: ["*.Email", "*.ТЕЛЕФОН"] }) });
  const query = `SELECT holder, [Телефон] FROM ${payslips} JOIN ${staff} ON Email = holder`;
  const [row] = (await server.call("read_query", { query })).rows;
  for (const value of row) assert.match(value, pseudonym);
});

test("a table whose key leads to one that the login cannot see shows nothing", live, async (t) => {
  const [staff, payslips, username] = ["staff", "payslips", "clerk"].map(uniqueName);
  const password = `${username}-Pw1!`;
  await fixture(
    t,
    `CREATE TABLE ${staff} (Email varchar(40) PRIMARY KEY);
     CREATE TABLE ${payslips} (holder varchar(40) REFERENCES ${staff} (Email));
     INSERT ${staff} VALUES ('${secretEmail(1)}'); INSERT ${payslips} SELECT Email FROM ${staff}
     GO
     CREATE LOGIN ${username} WITH PASSWORD = '${password}'\nGO\nCREATE USER ${username} FOR LOGIN ${username}\nGO
     GRANT SELECT ON ${payslips} TO ${username}`,
    `DROP TABLE ${payslips}; DROP TABLE ${staff}\nGO\nDROP USER ${username}\nGO\nDROP LOGIN ${username}`,
  );
  const server = await serverFor(t, { config: liveConfig({ masked_columns: ["*.Email"], username, password }) });
  try {
    const refusal = await server.fails("read_query", { query: `SELECT holder FROM ${payslips}` });
    assert.match(refusal, /^denied: .*login cannot see.*VIEW DEFINITION/s);
    assert.match((await server.call("check_connection")).masking.note, /VIEW DEFINITION/);
  } finally {
    await server.close(); // A login that is signed in cannot be dropped.
  }
});

test("describe_table names the masked columns, or says why the object cannot be read", live, async (t) => {
  const { server, people, plainView } = await maskedServer(t);
  const describe = (table_name) => server.call("describe_table", { table_name });
  const named = (await describe(people)).masked_columns.map((name) => name.toLowerCase());
  assert.deepEqual(named, [`dbo.${people}.email`, `dbo.${people}.salary`, `dbo.${people}.start`]);
  assert.equal((await describe(plainView)).masked_columns, undefined);
  const rich = uniqueName("rich");
  await runSql(`CREATE VIEW ${rich} AS SELECT id FROM ${people} WHERE Salary > 5`);
  try {
    const { columns, note } = await describe(rich);
    assert.equal(columns.length, 1);
    assert.match(note, /may carry a masked value/);
  } finally {
    await runSql(`DROP VIEW ${rich}`);
  }
});

test("a formula gives no false value that looks true", live, async (t) => {
  const { server, rows, people } = await maskedServer(t);
  const bands = uniqueName("bands");
  await runSql(`CREATE VIEW ${bands} AS SELECT id, ISNULL(Salary, 0) AS pay, LEN(Email) AS letters,
    CASE WHEN Email LIKE '%.com' THEN 'company' ELSE 'other' END AS kind FROM ${people}`);
  try {
    assert.deepEqual(await rows(`SELECT * FROM ${bands} WHERE id = 1`), [[1, null, null, null]]);
  } finally {
    await runSql(`DROP VIEW ${bands}`);
  }
  const absent = "Łukasz has not given an address";
  assert.deepEqual(await rows(`SELECT ISNULL(Email, N'${absent}') FROM ${people} WHERE id = 3`), [[absent]]);
  const guess = await server.call("read_query", { query: `SELECT id FROM ${people} WHERE Email = 'a@example.com'` });
  assert.match(guess.note, /^[^ ]*email is masked: .*only its pseudonyms, not its true values\.$/i);
  const query = `SELECT town, SUM(Salary) AS pay, COUNT(Salary) AS paid FROM ${people} GROUP BY town`;
  assert.match((await server.call("read_query", { query })).note, /salary is masked: .*NULL/i);
  assert.match((await server.call("export_query", { query, format: "csv" })).note, /salary is masked/i);
  assert.match((await server.call("show_chart", { query })).note, /salary is masked/i);
});

test("a write may not assign or read a masked column, and its rows are masked", live, async (t) => {
  const { server, people, orders, view } = await maskedServer(t);
  for (const query of [
    `UPDATE ${people} SET Email = 'a' WHERE id = 1`,
    `UPDATE ${people} SET town = Email WHERE id = 1`,
    `DELETE ${people} WHERE Salary IS NULL`,
    `INSERT ${orders} VALUES (9, 1, 'guess', 1)`,
    `UPDATE o SET amount = 0 FROM ${orders} o JOIN ${people} p ON p.Email = o.Email`,
    `DECLARE @e varchar(40) = (SELECT Email FROM ${people} WHERE id = 1); UPDATE ${people} SET town = @e WHERE id = 1`,
    `UPDATE ${people} SET town = (SELECT MAX(contact) FROM ${view}) WHERE id = 1`,
  ]) {
    assert.match(await server.fails("write_query", { query }), /^denied: .*masked column/, query);
  }
  const move = `UPDATE ${people} SET town = 'Bern' WHERE id = 1`;
  const preview = await server.call("write_query", { query: move, dry_run: true });
  assert.match(preview.before.rows[0][2], pseudonym);
  assertNoSecret(JSON.stringify(preview));
  // Babelfish cannot convert a column of `inserted`, which masking it needs.
  const query = `UPDATE ${people} SET town = 'Bern' OUTPUT deleted.town, deleted.Email WHERE id = 1`;
  assert.deepEqual((await server.call("write_query", { query })).output.rows, [["Oslo", preview.before.rows[0][2]]]);
});

test("undo restores true values, and shows none in a conflict", live, async (t) => {
  const { server, people } = await maskedServer(t);
  const removal = await server.call("write_query", { query: `DELETE ${people} WHERE id = 1` });
  await server.call("undo_change", { change_id: removal.change_id });
  assert.deepEqual(await runSql(`SELECT Email FROM ${people} WHERE id = 1`), [[secretEmail(1)]]);

  const { change_id } = await server.call("write_query", { query: `UPDATE ${people} SET town = 'Bern' WHERE id = 2` });
  await runSql(`UPDATE ${people} SET Email = '${secretEmail(7)}' WHERE id = 2`);
  const conflict = await server.fails("undo_change", { change_id });
  assert.match(conflict, /has email \(a masked value\)/i);
  assertNoSecret(conflict);
});

test("an error that would quote a masked value does not", live, async (t) => {
  const table = uniqueName();
  await fixture(
    t,
    `CREATE TABLE ${table} (id int PRIMARY KEY, team int, Email varchar(40), UNIQUE (team, Email));
     INSERT ${table} VALUES (1, 1, '${secretEmail(1)}'), (2, 2, '${secretEmail(1)}')`,
    `DROP TABLE ${table}`,
  );
  const server = await serverFor(t, { config: liveConfig({ masked_columns: ["*.Email"] }) });
  const duplicate = await server.fails("write_query", { query: `UPDATE ${table} SET team = 1 WHERE id = 2` });
  assert.match(duplicate, /duplicate key/);
  assertNoSecret(duplicate);
  assert.match(
    await server.fails("read_query", { query: `SELECT CAST(Email AS int) FROM ${table}` }),
    /m_[0-9a-f]{20}/,
  );
});

test("a migration may not expose a masked column", live, async (t) => {
  const { server, people } = await maskedServer(t);
  for (const query of [
    `EXEC sp_rename '${people}.Email', 'Contact', 'COLUMN'`,
    `EXEC sp_rename '${people}', '${people}_2'`,
    `ALTER TABLE ${people} ADD copy AS Email`,
    `ALTER TABLE ${people} ADD CHECK (Salary > 5)`,
    `CREATE VIEW ${uniqueName()} AS SELECT Email AS e FROM ${people}`,
  ]) {
    assert.match(await server.fails("change_schema", { query }), /^denied: .*masked/, query);
  }
  await server.call("change_schema", { query: `ALTER TABLE ${people} ADD remark nvarchar(20)` });
  assert.deepEqual(await runSql(`SELECT COUNT(remark) FROM ${people}`), [["0"]]);
});

test("profiles, searches for values and comparisons leave true values alone", live, async (t) => {
  const { people, masked_columns } = await plantSecrets(t);
  const databases = { default: { ...liveConnection(), masked_columns }, open: liveConnection() };
  const server = await serverFor(t, { config: { databases } });
  const { columns } = await server.call("profile_table", { table_name: people, columns: ["Email", "Salary"] });
  const figures = columns.map(({ masked, nulls, distinct, range }) => [masked, nulls, distinct, range]);
  assert.deepEqual(figures, [
    [true, 1, 2, []],
    [true, undefined, undefined, []],
  ]);
  const search = await server.call("profile_table", { table_name: people, find: "example" });
  assert.deepEqual(search.found, []);
  assert.match(search.note, /masked: email, start/i);

  for (const sides of [{ with: "open" }, { database: "open", with: "default" }]) {
    const { rows } = await server.call("compare", { ...sides, table_name: people });
    assert.equal(rows.same, 3);
    assert.match(rows.not_compared.join(), /email \(masked\),salary \(masked\)/i);
  }
});

test("vetted queries and read procedures are masked too", live, async (t) => {
  const { server, leakingProcedure } = await maskedServer(t, ({ people, leakingProcedure, leakingFunction }) => ({
    readonly: true,
    free_sql: false,
    read_procedures: [leakingProcedure],
    queries: {
      emails: { description: "Emails.", sql: `SELECT Email FROM ${people} WHERE id = @id`, parameters: { id: "int" } },
      by_email: {
        description: "A person.",
        sql: `SELECT id FROM ${people} WHERE Email = @e`,
        parameters: { e: "varchar(20)" },
      },
      leaking: { description: "An email.", sql: `SELECT dbo.${leakingFunction}(1)` },
    },
  }));
  const [[email]] = (await server.call("emails", { id: 1 })).rows;
  assert.match(email, pseudonym);
  assert.match(await server.fails("by_email", { e: email }), /is a pseudonym.*nvarchar\(22\)/);
  const { problems, read_procedures } = (await server.call("check_connection")).vetted;
  assert.match(
    problems.join("\n"),
    /^by_email will answer.* is masked.*\nleaking is refused.*\n.*may carry a masked value.*$/,
  );
  assert.equal(read_procedures, 0);
  assert.match(await server.fails("execute_procedure", { procedure: leakingProcedure }), /may carry a masked value/);
});

test("`classified` masks labelled columns, and doctor reports what is not matched", live, async (t) => {
  const table = uniqueName();
  await fixture(
    t,
    `CREATE TABLE ${table} (id int, remark varchar(40), HomePhone varchar(20)); INSERT ${table} VALUES (1, 'x', '5');
     EXEC sp_addextendedproperty 'sys_sensitivity_label_name', 'Confidential', 'SCHEMA', 'dbo', 'TABLE', '${table}',
       'COLUMN', 'remark'`,
    `DROP TABLE ${table}`,
  );
  const config = liveConfig({ masked_columns: ["classified", "*.NoSuchColumn"] });
  const server = await serverFor(t, { config });
  const [[remark, phone]] = (await server.call("read_query", { query: `SELECT remark, HomePhone FROM ${table}` })).rows;
  assert.match(remark, pseudonym);
  assert.equal(phone, "5");
  const { masking } = await server.call("check_connection");
  assert.deepEqual(masking.unmatched_patterns, ["*.NoSuchColumn"]);
  assert.ok(masking.look_personal.some((name) => name.toLowerCase() === `dbo.${table}.homephone`));
  assert.match((await runCli(["doctor"], { config })).stdout, /unmatched_patterns: .*NoSuchColumn/);
});
