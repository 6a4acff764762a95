// A server that is set up with environment variables alone. Nothing listens at its address.
import assert from "node:assert/strict";
import { test } from "node:test";
import { approve, runCli, serverFor } from "../support/server.mjs";

const connection = { MSSQL_SERVER: "127.0.0.1,1", MSSQL_USER: "app", MSSQL_PASSWORD: "s3cret" };

test("another server's variable that forbids writes is honoured, and named", async (t) => {
  for (const [name, value] of Object.entries({ MSSQL_ALLOW_WRITE_OPERATIONS: "false", READONLY: "true" })) {
    const server = await serverFor(t, { env: { ...connection, [name]: value }, onElicit: approve });
    const refusal = await server.fails("write_query", { query: "DELETE t WHERE id = 1" });
    assert.match(refusal, new RegExp(`^denied: .*read-only.*\\b${name}\\b`));
  }
});

test("a variable that forbids changes to the schema is named too", async () => {
  const env = { ...connection, MSSQL_SCHEMA_CHANGES: "allow", MSSQL_ALLOW_DDL: "false" };
  for (const tool of ["create_table", "change_schema"]) {
    const { stderr } = await runCli(["call", tool, "--query", "CREATE TABLE t (id int)"], { env });
    assert.match(stderr, /^denied: The variable MSSQL_ALLOW_DDL/, tool);
  }
});

test("advice names variables, not the keys of a file", async (t) => {
  const server = await serverFor(t, { env: { MSSQL_SERVER: connection.MSSQL_SERVER } });
  assert.match(await server.fails("read_query", { query: "SELECT 1" }), /Set MSSQL_USERNAME and MSSQL_PASSWORD/);
});
