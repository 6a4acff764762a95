// A masked read takes one round trip, and still notices at once whatever someone else has changed in the catalog.
import assert from "node:assert/strict";
import { test } from "node:test";
import { fixture, live, liveConfig, liveConnection, runSql, uniqueName } from "../support/live.mjs";
import { assertNoSecret, pseudonym, secretEmail } from "../support/masking.mjs";
import { relayTo } from "../support/relay.mjs";
import { serverFor } from "../support/server.mjs";

const masked_columns = ["*.Email", "classified"];

const labelling = (table, column) =>
  `EXEC sp_addextendedproperty 'sys_sensitivity_label_name', 'Confidential', 'SCHEMA', 'dbo', 'TABLE', '${table}',
     'COLUMN', '${column}'`;

// A chain of foreign keys leads from `notes` through `cards` to `codes`. Nothing ties them to `people` yet.
async function tables(t, settings = {}) {
  const names = Object.fromEntries(
    ["people", "codes", "cards", "notes", "view", "helper"].map((stem) => [stem, uniqueName(stem)]),
  );
  const { people, codes, cards, notes, view, helper } = names;
  await fixture(
    t,
    `CREATE TABLE ${people} (id int, town varchar(40), Email varchar(40) PRIMARY KEY);
     CREATE TABLE ${codes} (code varchar(40) PRIMARY KEY);
     CREATE TABLE ${cards} (code varchar(40) PRIMARY KEY REFERENCES ${codes} (code));
     CREATE TABLE ${notes} (id int, remark varchar(40) REFERENCES ${cards} (code));
     INSERT ${people} VALUES (1, 'Oslo', 'Oslo'), (2, 'Rome', '${secretEmail(2)}');
     INSERT ${codes} VALUES ('Oslo'); INSERT ${cards} VALUES ('Oslo'); INSERT ${notes} VALUES (1, 'Oslo')
     GO
     CREATE FUNCTION ${helper}() RETURNS varchar(40) AS BEGIN RETURN (SELECT town FROM ${people} WHERE id = 1) END
     GO
     CREATE VIEW ${view} AS SELECT id, town AS remark FROM ${people} WHERE id = 1`,
    `IF EXISTS (SELECT 1 FROM sys.views WHERE name = '${notes}') DROP VIEW ${notes};
     DROP VIEW IF EXISTS ${view}; DROP FUNCTION IF EXISTS ${helper}; DROP TABLE IF EXISTS ${notes};
     DROP TABLE IF EXISTS ${cards}; DROP TABLE IF EXISTS ${codes}; DROP TABLE IF EXISTS ${people}`,
  );
  const server = await serverFor(t, { config: liveConfig({ masked_columns, ...settings }) });
  const read = (args) => server.call("read_query", args);
  // Repeats a read until nothing more is left to learn.
  async function warm(args) {
    for (let i = 0; i < 3; i++) assert.equal((await read(args)).rows[0].at(-1), "Oslo");
  }
  return { ...names, server, read, warm };
}

const changes = {
  "a label": ({ notes }) => labelling(notes, "remark"),
  "a label at the end of a chain of keys": ({ codes }) => labelling(codes, "code"),
  "a foreign key": ({ notes, people }) => `ALTER TABLE ${notes} ADD FOREIGN KEY (remark) REFERENCES ${people} (Email)`,
  "a foreign key at the end of a chain": ({ codes, people }) =>
    `ALTER TABLE ${codes} ADD FOREIGN KEY (code) REFERENCES ${people} (Email)`,
  "a masked column that points at the chain": ({ codes, cards }) =>
    `ALTER TABLE ${cards} ADD Email varchar(40); ALTER TABLE ${cards} ADD FOREIGN KEY (Email) REFERENCES ${codes} (code)`,
  "a new name for a column of the chain": ({ codes }) => `EXEC sp_rename '${codes}.code', 'Email', 'COLUMN'`,
  "a new column": ({ notes }) => `ALTER TABLE ${notes} ADD Email varchar(40)\nGO\nUPDATE ${notes} SET Email = 'Oslo'`,
  "a view in the table's place": ({ notes, people }) =>
    `DROP TABLE ${notes}\nGO\nCREATE VIEW ${notes} AS SELECT id, Email AS remark FROM ${people}`,
  "a formula in the column's place": ({ notes }) =>
    `DROP TABLE ${notes}; CREATE TABLE ${notes} (id int, Email varchar(40), remark AS LEFT(Email, 40))
     GO
     INSERT ${notes} (id, Email) VALUES (1, '${secretEmail(1)}')`,
};

for (const [name, change] of Object.entries(changes)) {
  test(`the very next read is masked after ${name}`, live, async (t) => {
    const scene = await tables(t);
    const query = `SELECT * FROM ${scene.notes}`;
    await scene.warm({ query });
    await runSql(change(scene));
    const result = await scene.read({ query });
    for (const row of result.rows) assert.match(row.at(-1), pseudonym);
    assert.ok(result.rows.length > 0 && result.masked_columns.length > 0);
  });
}

const shapes = {
  "a statement with parameters": (table) => ({
    query: `SELECT remark FROM ${table} WHERE id = @id`,
    parameters: { id: 1 },
  }),
  "a script": (table) => ({ query: `DECLARE @r varchar(40); SELECT @r = remark FROM ${table}; SELECT @r` }),
  "a script of two batches": (table) => ({ query: `SELECT remark INTO #r FROM ${table}\nGO\nSELECT remark FROM #r` }),
  "a three-part name": (table) => ({ query: `SELECT remark FROM ${liveConnection().database}.dbo.${table}` }),
};

for (const [name, shape] of Object.entries(shapes)) {
  test(`${name} notices a change too`, live, async (t) => {
    const { notes, read, warm } = await tables(t);
    await warm(shape(notes));
    await runSql(labelling(notes, "remark"));
    assert.match((await read(shape(notes))).rows[0][0], pseudonym);
  });
}

test("a view or function that is redefined to read a masked column shows none of it", live, async (t) => {
  const { server, people, view, helper, read, warm } = await tables(t);
  const [ofView, ofHelper] = [`SELECT remark FROM ${view}`, `SELECT dbo.${helper}()`].map((query) => ({ query }));
  await warm(ofView);
  await warm(ofHelper);
  await runSql(`DROP VIEW ${view}; DROP FUNCTION ${helper}
    GO
    CREATE VIEW ${view} AS SELECT id, Email AS remark FROM ${people} WHERE id = 2
    GO
    CREATE FUNCTION ${helper}() RETURNS varchar(40) AS BEGIN RETURN (SELECT MAX(Email) FROM ${people}) END`);
  assert.match((await read(ofView)).rows[0][0], pseudonym);
  const refusal = await server.fails("read_query", ofHelper);
  assert.match(refusal, /may carry a masked value/);
  assertNoSecret(refusal);
});

test("a mask or a refusal ends as soon as its reason does", live, async (t) => {
  const { server, notes, people, read } = await tables(t);
  const query = `SELECT * FROM ${people} WHERE id = 1`;
  for (let i = 0; i < 3; i++) assert.equal((await read({ query })).masked_columns.length, 1);
  await runSql(`EXEC sp_rename '${people}.Email', 'city', 'COLUMN'`);
  const { rows, masked_columns: named } = await read({ query });
  assert.deepEqual([rows, named], [[[1, "Oslo", "Oslo"]], undefined]);

  await runSql(`DROP TABLE ${notes}`);
  assert.match(await server.fails("read_query", { query: `SELECT * FROM ${notes}` }), /^not_found/);
  await runSql(`CREATE TABLE ${notes} (id int)`);
  assert.equal((await read({ query: `SELECT * FROM ${notes}` })).row_count, 0);
});

test("a view that the guard refused is read once it is mended", live, async (t) => {
  const { server, people, view, read } = await tables(t);
  const define = (hint) => runSql(`DROP VIEW ${view}\nGO\nCREATE VIEW ${view} AS SELECT Email FROM ${people} ${hint}`);
  const query = `SELECT Email FROM ${view}`;
  await define("WITH (UPDLOCK)");
  for (let i = 0; i < 2; i++) assert.match(await server.fails("read_query", { query }), /UPDLOCK/);
  await define("");
  assert.match((await read({ query })).rows[0][0], pseudonym);
});

test("a read that waited for a migration shows nothing that the migration exposed", live, async (t) => {
  const { server, people, view, warm } = await tables(t, { query_timeout: 120 });
  const report = uniqueName("report");
  await fixture(t, `CREATE PROCEDURE ${report} AS SELECT remark FROM ${view}`, `DROP PROCEDURE ${report}`);
  const config = liveConfig({ masked_columns, query_timeout: 120, readonly: true, read_procedures: [report] });
  const [coldServer, reporter] = [await serverFor(t, { config }), await serverFor(t, { config })];
  await reporter.call("execute_procedure", { procedure: report });
  const query = `SELECT remark FROM ${view}`;
  await warm({ query });
  const migration = runSql(`BEGIN TRAN\nGO\nDROP VIEW ${view}
    GO
    CREATE VIEW ${view} AS SELECT id, Email AS remark FROM ${people}
    GO
    DECLARE @until datetime2 = DATEADD(second, 3, SYSDATETIME()); WHILE SYSDATETIME() < @until CONTINUE
    GO
    COMMIT`);
  let isOver = false;
  const keepCalling = async (reader, tool, args) => {
    while (!isOver) assertNoSecret(String(await reader.callRaw(tool, args)));
  };
  const readers = [
    keepCalling(server, "read_query", { query }),
    keepCalling(coldServer, "read_query", { query: `SELECT CAST(remark AS int) FROM ${view}` }),
    keepCalling(reporter, "execute_procedure", { procedure: report }),
  ];
  await Promise.all([
    migration.finally(() => {
      isOver = true;
    }),
    ...readers,
  ]);
  assert.match((await server.call("read_query", { query })).rows[0][0], pseudonym);
});

test("another database is masked through its own keys, and its changes are noticed", live, async (t) => {
  const database = uniqueName("other");
  const there = liveConfig({ database });
  const inMaster = liveConfig({ database: "master", query_timeout: 120 });
  const { notes, read, warm } = await tables(t);
  await runSql(`CREATE DATABASE ${database}`, inMaster);
  t.after(() => runSql(`DROP DATABASE ${database}`, inMaster));
  await runSql(
    `CREATE TABLE people (Email varchar(40) PRIMARY KEY); CREATE TABLE cards (holder varchar(40));
     INSERT people VALUES ('Oslo'); INSERT cards VALUES ('Oslo')`,
    there,
  );
  const query = `SELECT holder FROM ${database}.dbo.cards`;
  await warm({ query });
  await runSql("ALTER TABLE cards ADD FOREIGN KEY (holder) REFERENCES people (Email)", there);
  for (let i = 0; i < 3; i++) assert.match((await read({ query })).rows[0][0], pseudonym);
  await warm({ query: `SELECT remark FROM ${notes}` });
});

test("a read's own error is reported as it is, with its line", live, async (t) => {
  const { server, people, read } = await tables(t);
  for (let i = 0; i < 3; i++) await read({ query: `SELECT Email FROM ${people}` });
  const failure = await server.fails("read_query", { query: `SELECT Email, 1 / (id - id) FROM ${people}` });
  assert.match(failure, /^sql_error: error 8134, line 1/);
  assert.doesNotMatch(failure, /outdated/);
});

test("a warm read takes one round trip, through keys, labels, views and functions", live, async (t) => {
  const relay = await relayTo(liveConnection(), 10);
  t.after(() => relay.close());
  const { people, codes, notes, view, helper, read } = await tables(t, relay.settings);
  await runSql(`${labelling(codes, "code")}; ${labelling(people, "id")}`);
  await runSql(`DROP VIEW ${view}\nGO\nCREATE VIEW ${view} AS SELECT town, Email FROM ${people}
    GO
    DROP FUNCTION ${helper}\nGO\nCREATE FUNCTION ${helper}() RETURNS int AS BEGIN RETURN 7 END`);
  const query = `SELECT *, dbo.${helper}() FROM ${view} CROSS JOIN ${liveConnection().database}.dbo.${notes}`;
  // On Babelfish, any transaction in any database costs more round trips, so the best of several counts.
  let fewest = Number.POSITIVE_INFINITY;
  for (let i = 0; i < 100 && fewest > 1; i++) fewest = await relay.tripsOf(() => read({ query }));
  assert.equal(fewest, 1);
});
