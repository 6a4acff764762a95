import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { serverFor } from "../support/server.mjs";

test("a long refused statement takes little room in the audit log, and a change is recorded whole", async (t) => {
  const server = await serverFor(t, { args: ["--demo"] });
  const comment = `/* ${"x".repeat(100_000)} */`;
  const [change, refused] = [`CREATE TABLE note (id int) ${comment}`, `DROP TABLE note ${comment}`];
  await server.call("create_table", { query: change });
  await server.fails("write_query", { query: refused });
  const lines = readFileSync(path.join(server.program.stateDir, "audit.jsonl"), "utf8").trim().split("\n");
  const [start, ending, refusal] = lines.map((line) => JSON.parse(line));
  assert.deepEqual([start.statement, ending.statement, ending.call], [change, change, start.call]);
  assert.ok(start.call && !refusal.call && lines[2].length < 5000);
  assert.equal(refusal.statement_sha256, createHash("sha256").update(refused).digest("hex"));
});

test("parameters are recorded as an object, even if they came as a string of its JSON", async (t) => {
  const server = await serverFor(t, { args: ["--demo"] });
  const query = "UPDATE inventory.Product SET ListPrice = 1 WHERE ProductId = @id";
  await server.call("write_query", { query, parameters: '{"id": 1}' });
  const [start] = readFileSync(path.join(server.program.stateDir, "audit.jsonl"), "utf8").split("\n");
  assert.deepEqual(JSON.parse(start).parameters, { id: 1 });
});
