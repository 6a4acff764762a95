// The parts of masking that need SQL Server's management views, or a look at what is sent.
import assert from "node:assert/strict";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { error } from "../support/tds/server.mjs";
import { rowsOf } from "./catalog_replies.mjs";
import { clinic, summary } from "./clinic.mjs";
import { deadlockEvent, ringBuffer } from "./diagnose_replies.mjs";
import { mentions, numbers, scene, wholeText } from "./scene.mjs";

const config = { masked_columns: ["*.Email"] };

test("diagnose shows other sessions' statements and jobs' messages without their values", async (t) => {
  const { diagnose } = await clinic(t, config);
  const head = { statement: "UPDATE t SET Email = N'Ann'" };
  const blocking = await diagnose("blocking", { blocking: [{ session_id: 61, blocked_by: 60, wait_ms: 20 }, head] });
  assert.match(summary(blocking)[0], /running: UPDATE t SET Email = \?/);

  const deadlocks = await diagnose("deadlocks", { targets: [ringBuffer(deadlockEvent("2030-05-02T09:00:00.000Z"))] });
  assert.match(JSON.stringify(deadlocks.details), /UPDATE a SET n = \?.*UPDATE b SET n = \? WHERE id < \?/);

  const message = "The duplicate key value is (Ann). [SQLSTATE 23000] (Error 2627).";
  const jobs = await diagnose("jobs", { jobs: [{ outcome: "failed", failed_step: 2, step_name: "Merge", message }] });
  assert.match(summary(jobs)[0], /said: \[left out.*Error 2627/);
  assert.doesNotMatch(JSON.stringify([blocking, jobs]), /Ann/);
});

test("the key travels as a parameter, and is in no statement's text", async (t) => {
  const { sql, stillWorks } = await scene(t, { config });
  await stillWorks();
  const setting = await sql.received("sp_set_session_context");
  const [key] = /\b[0-9a-f]{64}\b/.exec(JSON.stringify(setting.parameters));
  assert.ok(sql.requests.every(({ text }) => !text.includes(key)));
});

const isProved = mentions("@mssql_mcp_sum0");

// dbo.t on SQL Server 2019, whose one column is `column`. Each row of the catalog ends with its hash.
async function remembering(t) {
  const found = await scene(t, { config: { masked_columns: ["*.Email", "classified"] } });
  const table = { column: "Email", labels: [], hash: 10 };
  const none = rowsOf([]);
  const sum = () => 7 + 100 + table.hash + table.labels.reduce((total, label) => total + label.at(-1), 0);
  const outdated = error(59917, "outdated");
  const holds = (request) => wholeText(request).includes(`<> ${sum()} THROW`);
  found.sql.on(isProved, (request) => (holds(request) ? [] : outdated));
  found.sql.on(mentions("FROM t"), (request) => {
    const named = /\[(\w*mail)\]/i.exec(wholeText(request))?.[1] ?? table.column;
    if (named !== table.column) return error(207, `Invalid column name '${named}'.`);
    return isProved(request) && !holds(request) ? outdated : numbers(1);
  });
  found.sql.on(mentions("DECLARE @tied"), () => [
    numbers(7),
    rowsOf([[7, "dbo", "t", "U", "shop", 100]]),
    rowsOf([[7, 1, table.column, "varchar", "x_CI_AS", false, false, false, false, false, 0, 40, table.hash]]),
    [none, none, none, none, none, none, none],
    numbers(1),
    rowsOf(table.labels),
  ]);
  async function requestsOf(query) {
    const before = found.sql.requests.length;
    const result = await found.read(query);
    return { result, sent: found.sql.requests.slice(before).map(wholeText) };
  }
  return { ...found, table, requestsOf };
}

test("a warm read is one request, which proves its tables before it reads", async (t) => {
  const { read, requestsOf } = await remembering(t);
  await read("SELECT Email FROM t");
  const { result, sent } = await requestsOf("SELECT * FROM t");
  assert.equal(sent.length, 1);
  assert.match(
    sent[0],
    /sensitivity_classifications.*VIEW ANY SENSITIVITY.*<> 117 THROW.*BEGIN TRAN;SELECT.*SESSION_CONTEXT/,
  );
  assert.deepEqual(result.masked_columns, ["dbo.t.Email"]);
});

test("a column that has just been classified is masked by the next read", async (t) => {
  const { read, table } = await remembering(t);
  table.column = "Notes";
  assert.equal((await read("SELECT Notes FROM t")).masked_columns, undefined);
  table.labels = [[7, 1, "Notes", 1000]];
  assert.deepEqual((await read("SELECT Notes FROM t")).masked_columns, ["dbo.t.Notes"]);
});

test("a read that names a column which has gone is masked again, and is not an error", async (t) => {
  const { read, requestsOf, table } = await remembering(t);
  await read("SELECT * FROM t");
  Object.assign(table, { column: "Town", hash: 11 });
  const { result, sent } = await requestsOf("SELECT * FROM t");
  assert.match(sent[0], /\[Email\]/);
  assert.deepEqual([result.rows, result.masked_columns], [[[1]], undefined]);
});

test("a script that throws the proof's error after a result is not run again", async (t) => {
  const { sql, read, readFails } = await remembering(t);
  await read("SELECT * FROM t");
  sql.on(mentions("'mine'"), numbers(1), error(59917, "mine"));
  assert.match(await readFails("SELECT * FROM t; THROW 59917, 'mine', 1"), /^sql_error: .*mine/);
  assert.equal(sql.requests.filter(mentions("'mine'")).length, 1);
});

test("a slow read is withheld if its table changed meanwhile, but not if only the proof cannot run", async (t) => {
  const { sql, read, readFails, table } = await remembering(t);
  const tooComplex = error(8623, "The query processor ran out of internal resources.");
  const slowly = (meanwhile) => (request) =>
    isProved(request) ? tooComplex : [sleep(400).then(meanwhile), numbers(1)];
  sql.on(isProved, tooComplex);
  sql.on(
    "AS slow",
    slowly(() => {}),
  );
  sql.on(
    "AS changed",
    slowly(() => table.hash++),
  );
  for (let i = 0; i < 2; i++) assert.deepEqual((await read("SELECT 1 AS slow FROM t")).rows, [[1]]);
  assert.match(await readFails("SELECT 1 AS changed FROM t"), /^sql_error: The schema changed.*Call again/s);
});
