// A connection's queries, run as tools.
import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { auditOf } from "../support/audit.mjs";
import { fixture, live, liveConfig, liveConnection, runSql, uniqueName } from "../support/live.mjs";
import { hostPath } from "../support/program.mjs";
import { approve, runCli, serverFor, temporaryFolder } from "../support/server.mjs";

async function people(t) {
  const table = uniqueName("people");
  await fixture(
    t,
    `CREATE TABLE ${table} (id int PRIMARY KEY, name nvarchar(20), town nvarchar(20), born date, secret varchar(20));
     INSERT ${table} VALUES (1, 'Ann', N'Łódź', '19900203', 'hush1'), (2, 'Bo', N'Łódź', '20000302', 'hush2'),
       (3, 'Cy', 'Oslo', '19800101', 'hush3')`,
    `DROP TABLE ${table}`,
  );
  const queries = {
    people_in: {
      description: "People in a town.",
      sql: `SELECT TOP (@most) name, id FROM ${table} WHERE town = @town AND (@since IS NULL OR born >= @since) ORDER BY id`,
      parameters: { town: "nvarchar(20)", since: { type: "date", default: null }, most: { type: "int", default: 10 } },
    },
    move: {
      description: "Moves people.",
      sql: `UPDATE ${table} SET town = @town WHERE id IN (@ids)`,
      parameters: { ids: { type: "int", list: true }, town: { type: "nvarchar(20)", choices: ["Oslo", "Rome"] } },
    },
  };
  const towns = async () => (await runSql(`SELECT town FROM ${table} ORDER BY id`)).flat();
  return { table, queries, towns };
}

test("a read gives what read_query does, and can be charted and exported", live, async (t) => {
  const { table, queries } = await people(t);
  const free = await serverFor(t, { config: liveConfig() });
  const server = await serverFor(t, { config: liveConfig({ queries, free_sql: false, readonly: true }) });
  const query = `SELECT name, id FROM ${table} WHERE town = N'Łódź' ORDER BY id`;
  assert.deepEqual(await server.call("people_in", { town: "Łódź" }), await free.call("read_query", { query }));

  const namesFor = async (more) => (await server.call("people_in", { town: "Łódź", ...more })).rows.map(([n]) => n);
  assert.deepEqual(await namesFor({ since: "1990-03-02" }), ["Bo"]);
  assert.deepEqual(await namesFor({ most: "1", since: "" }), ["Ann"]);
  const none = await server.call("people_in", { town: "' OR 1 = 1 --" });
  assert.deepEqual([none.rows, none.note], [[], undefined]);
  assert.match(await server.fails("people_in", { town: "x".repeat(21) }), /too long for nvarchar\(20\)/);
  assert.match(await server.fails("people_in", { town: "x", most: 1.5 }), /Give a whole number/);
  assert.match(await server.fails("people_in", { town: "x", since: "2023-02-30" }), /does not exist/);

  const named = { query: "people_in", parameters: { town: "Łódź" } };
  const file = await server.call("export_query", { ...named, format: "jsonl" });
  assert.equal(readFileSync(hostPath(file.path), "utf8"), '{"name":"Ann","id":1}\n{"name":"Bo","id":2}\n');
  assert.equal((await server.call("show_chart", named)).row_count, 2);
  assert.match(await server.fails("show_chart", { query: "move" }), /^denied: move changes rows/);
});

// In a script of several batches, as in a write, values are written into the text.
for (const [delivery, prefix] of [
  ["bound", ""],
  ["written in", "SET NOCOUNT ON\nGO\n"],
]) {
  test(`a value that is ${delivery} acts as a variable of its type`, live, async (t) => {
    const cases = [
      ["decimal(9,3)", 1.5, "1.5", "@v"],
      ["decimal(9,2)", 7, "7", "@v / 2"],
      ["bigint", 2147483647, "2147483647", "@v + 1"],
      ["int", -7, "-7", "1-@v"],
      ["money", "12.34", "12.34", "@v * 2"],
      ["float", 0.1, "0.1", "@v * 3"],
      ["bit", true, "1", "@v"],
      ["date", "2024-02-03", "'20240203'", "DATEADD(day, 1, @v)"],
      ["datetime", "2024-02-03 04:05", "'20240203 04:05'", "@v"],
      ["datetime2", "2024-02-03T04:05:06.123456", "'2024-02-03T04:05:06.123456'", "DATEPART(microsecond, @v)"],
      ["datetimeoffset(0)", "2024-02-03T04:05:06+02:00", "'2024-02-03T04:05:06+02:00'", "DATEPART(tzoffset, @v)"],
      ["time(0)", "04:05", "'04:05'", "CAST(@v AS char(8))"],
      ["char(4)", "a", "'a'", "DATALENGTH(@v)"],
      ["nvarchar(max)", "华'?\n@v", "N'华''?\n@v'", "@v"],
      ["nvarchar(5)", "", "''", "@v"],
      ["nvarchar(5)", null, "NULL", "ISNULL(@v, 'none')"],
      ["varbinary(4)", "0x00FF", "0x00FF", "@v"],
      ["uniqueidentifier", "6F9619FF-8B86-D011-B42D-00C04FC964FF", "'6F9619FF-8B86-D011-B42D-00C04FC964FF'", "@v"],
    ];
    const queries = Object.fromEntries(
      cases.map(([type, , , expression], i) => [
        `q${i}`,
        { description: type, sql: `${prefix}SELECT ${expression} AS v`, parameters: { v: { type, default: null } } },
      ]),
    );
    const server = await serverFor(t, { config: liveConfig({ queries }) });
    for (const [i, [type, v, constant, expression]] of cases.entries()) {
      const query = `DECLARE @v ${type} = ${constant}; SELECT ${expression} AS v`;
      assert.deepEqual(
        (await server.call(`q${i}`, { v })).rows,
        (await server.call("read_query", { query })).rows,
        type,
      );
    }
  });
}

test("a write keeps approval, audit and undo, and shows no rows without free_sql", live, async (t) => {
  const { table, queries, towns } = await people(t);
  const config = liveConfig({ queries, free_sql: false, max_affected_rows: 1 });
  const unattended = await serverFor(t, { config });
  assert.match(await unattended.fails("move", { ids: [1, 2], town: "Rome" }), /^denied: .*max_affected_rows/s);
  assert.match(await unattended.fails("move", { ids: [1], town: "Bern" }), /Give one of: Oslo, Rome/);
  const preview = await unattended.call("move", { ids: [1], town: "Rome", dry_run: true });
  assert.deepEqual([preview.affected_rows, preview.before, preview.after], [1, undefined, undefined]);
  assert.deepEqual(await towns(), ["Łódź", "Łódź", "Oslo"]);

  const questions = [];
  const onElicit = ({ message }) => questions.push(message) && approve();
  const server = await serverFor(t, { config, onElicit });
  const { affected_rows, change_id } = await server.call("move", { ids: [1, 2], town: "rome" });
  assert.deepEqual([affected_rows, await towns()], [2, ["Rome", "Rome", "Oslo"]]);
  assert.match(questions[0], /SET town = CAST\('Rome' AS nvarchar\(20\)\)/);
  const { tool, statement, parameters, approval, outcome } = auditOf(server).at(-1);
  assert.deepEqual(
    [tool, statement, parameters, approval, outcome],
    ["move", queries.move.sql, { ids: [1, 2], town: "rome" }, "approved", "committed"],
  );

  await runSql(`UPDATE ${table} SET secret = 'hush9' WHERE id = 1`);
  const conflict = await server.fails("undo_change", { change_id });
  assert.match(conflict, /^denied: Nothing was undone/);
  assert.doesNotMatch(conflict + questions.join(), /hush/);
  await runSql(`UPDATE ${table} SET secret = 'hush1' WHERE id = 1`);
  await server.call("undo_change", { change_id });
  assert.deepEqual(await towns(), ["Łódź", "Łódź", "Oslo"]);
});

test("a script of writes is all or nothing, and can raise a parameter as its message", live, async (t) => {
  const { table, towns } = await people(t);
  const sql = `UPDATE ${table} SET town = @town WHERE id = 3; IF @town = 'Atlantis' THROW 50000, @town, 1;`;
  const queries = { move_cy: { description: "Moves Cy.", sql, parameters: { town: "nvarchar(20)" } } };
  const server = await serverFor(t, { config: liveConfig({ queries }) });
  assert.match(await server.fails("move_cy", { town: "Atlantis" }), /^sql_error: .*Atlantis/);
  assert.equal((await towns())[2], "Oslo");
  assert.equal((await server.call("move_cy", { town: "Bern" })).affected_rows, 1);
  assert.equal((await towns())[2], "Bern");
});

test("each connection runs its own SQL for a query, and one that is alone needs no naming", live, async (t) => {
  const answering = (n) => ({ description: "A number.", sql: `SELECT ${n} AS n` });
  const databases = {
    a: { ...liveConnection(), queries: { shared: answering(1) } },
    b: { ...liveConnection(), queries: { shared: answering(2), own: answering(3) } },
  };
  const server = await serverFor(t, { config: { databases } });
  const answer = async (...call) => {
    const { database, rows } = await server.call(...call);
    return [database, rows[0][0]];
  };
  assert.deepEqual(await answer("shared"), ["a", 1]);
  assert.deepEqual(await answer("shared", { database: "b" }), ["b", 2]);
  assert.deepEqual(await answer("own"), ["b", 3]);
  assert.deepEqual(await answer("show_chart", { query: "own" }), ["b", 3]);
});

test("a file as SSMS saves it runs on the command line, and doctor checks its names", live, async (t) => {
  const { table } = await people(t);
  const folder = temporaryFolder();
  const sql = `\uFEFF/* Größe */\r\nSET ANSI_NULLS ON\r\nGO\r\nSELECT name FROM ${table}\r\nWHERE id IN (@ids) ORDER BY id\r\nGO\r\n`;
  writeFileSync(path.join(folder, "by id.sql"), sql, "utf16le");
  const queries = {
    by_id: { description: "People by id.", file: "by id.sql", parameters: { ids: { type: "int", list: true } } },
    split: { description: "Uses built-ins.", sql: "SELECT value FROM STRING_SPLIT('a', ',') CROSS JOIN sys.objects" },
    stale: { description: "Its table is gone.", sql: `SELECT 1 FROM ${table}_gone` },
    renamed: { description: "Its column is gone.", sql: `SELECT id, p.nickname FROM ${table} AS p` },
  };
  const options = { folder, config: liveConfig({ queries }) };
  const { stdout } = await runCli(["call", "by_id", "--ids", "[1,3]", "--json"], options);
  assert.deepEqual(JSON.parse(stdout).rows, [["Ann"], ["Cy"]]);
  const check = JSON.parse((await runCli(["call", "check_connection", "--json"], options)).stdout);
  assert.deepEqual(check.vetted.problems, [
    `stale names ${table}_gone, which is missing or hidden from the login.`,
    "renamed names the column p.nickname, which its tables lack.",
  ]);
  assert.match((await runCli(["doctor"], options)).stdout, /stale names/);
});
