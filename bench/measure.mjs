// The ways of measuring. Each takes the contestants and returns a Map from contestant to figure.
import assert from "node:assert/strict";
import { rmSync } from "node:fs";
import { metric, open, stateless } from "../tests/support/http.mjs";
import { relayTo } from "../tests/support/relay.mjs";
import { resultOf } from "./contestants.mjs";

export const median = (samples) => [...samples].sort((a, b) => a - b)[Math.floor(samples.length / 2)];

// Contestants take turns, so that a change in the machine's load falls on all of them. `turn` returns samples.
export async function inTurns(contestants, rounds, turn) {
  const samples = new Map(contestants.map((contestant) => [contestant, []]));
  for (let round = 0; round < rounds; round++) {
    for (const contestant of contestants) samples.get(contestant).push(...(await turn(contestant)));
  }
  return new Map([...samples].map(([contestant, all]) => [contestant, median(all)]));
}

// Gives `use` a Map of fresh processes, and stops them afterwards.
export async function running(contestants, options, use) {
  const processes = new Map();
  try {
    for (const contestant of contestants) processes.set(contestant, await contestant.start(options));
    return await use(processes);
  } finally {
    for (const each of processes.values()) await each.stop();
  }
}

// Gives `use` a relay that adds `delayMs` to each round trip. Without a delay, its settings lead straight to the server.
export async function throughRelay(connection, delayMs, use) {
  if (!delayMs) return use({ settings: {} });
  const relay = await relayTo(connection, delayMs);
  try {
    return await use(relay);
  } finally {
    relay.close();
  }
}

// One figure from a fresh process of each contestant, `rounds` times over.
function fromFresh(contestants, { rounds = 1, ...options }, figure) {
  return inTurns(contestants, rounds, (contestant) =>
    running([contestant], options, async (processes) => [await figure(contestant, processes.get(contestant))]),
  );
}

// Peers write a datetime2 as UTC, and may drop zeros from its fraction.
const comparable = (value) => (/^\d{4}-\d\d-\d\dT/.test(value) ? Date.parse(value.replace(/Z?$/, "Z")) : value);

function checkAgreement(replies, count) {
  let expected;
  for (const [contestant, reply] of replies) {
    const rows = contestant.rows(reply);
    assert.equal(rows.length ?? rows, count, `${contestant.name} returned ${rows.length ?? rows} rows, not ${count}`);
    if (!Array.isArray(rows)) continue;
    const texts = rows.map((row) => JSON.stringify(row.map(comparable)));
    expected ??= texts;
    const at = texts.findIndex((text, i) => text !== expected[i]);
    assert.ok(at < 0, `${contestant.name} returned ${texts[at]} where the first returned ${expected[at]}`);
  }
}

export const startUp = (contestants, { rounds }) => fromFresh(contestants, { rounds }, (_, server) => server.startUpMs);

// A turn is `calls` calls back to back, so work put off until after a reply is paid for by the next one.
export function queryTime(contestants, { connection, delayMs, ...options }) {
  return throughRelay(connection, delayMs, ({ settings }) =>
    timeQuery(contestants, { ...options, overrides: settings }),
  );
}

// With `numbered`, a comparison is added to the WHERE clause that ends `sql`, so that no text is sent twice.
// `between` is SQL that runs before each call, and is not timed.
function timeQuery(contestants, { sql, numbered, between, rows, cap, overrides, rounds, calls }) {
  let sent = 0;
  const nextSql = () => (numbered ? `${sql} AND ${++sent} > 0` : sql);
  return running(contestants, { cap, overrides }, async (processes) => {
    const first = new Map();
    for (const [contestant, each] of processes) first.set(contestant, await contestant.query(each, sql));
    checkAgreement(first, rows);
    const turn = async (contestant) => {
      const times = [];
      for (let call = 0; call < calls; call++) {
        if (between) await contestant.query(processes.get(contestant), between);
        const { ms, size } = await contestant.query(processes.get(contestant), nextSql());
        // Decoding every reply would load the machine; an error or a shorter answer shows in its size.
        assert.equal(size, first.get(contestant).size, `${contestant.name} changed its answer`);
        times.push(ms);
      }
      return times;
    };
    if (calls > 1) await inTurns(contestants, 1, turn); // Warms up the peers' compilers.
    return inTurns(contestants, rounds, turn);
  });
}

// How many times as long a query takes when its connection masks columns that the query does not read.
export async function maskingCost(contestants, { maskedColumns, connection, delayMs, ...options }) {
  const ratios = new Map();
  await throughRelay(connection, delayMs, async ({ settings }) => {
    for (const plain of contestants) {
      const overrides = { ...settings, masked_columns: maskedColumns };
      const masked = { ...plain, start: () => plain.start({ overrides }) };
      const times = await timeQuery([plain, masked], { ...options, overrides: settings });
      ratios.set(plain, times.get(masked) / times.get(plain));
    }
  });
  return ratios;
}

// Each caller has a connection of its own, and sends its next call as soon as it has a reply.
export function callsPerSecond(contestants, { sql, rows, callers, rounds, calls }) {
  return running(contestants, { http: true }, async (servers) => {
    const first = new Map();
    for (const [contestant, server] of servers) first.set(contestant, await contestant.query(server, sql));
    checkAgreement(first, rows);
    const turn = async (contestant) => {
      let left = calls;
      const caller = async () => {
        while (left-- > 0) {
          const { size } = await contestant.query(servers.get(contestant), sql);
          assert.equal(size, first.get(contestant).size, `${contestant.name} changed its answer`);
        }
      };
      const startedAt = performance.now();
      await Promise.all(Array.from({ length: callers }, caller));
      return [(calls * 1000) / (performance.now() - startedAt)];
    };
    await inTurns(contestants, 1, turn); // Fills the pools, and warms up the peers' compilers.
    return inTurns(contestants, rounds, turn);
  });
}

// Ours writes the rows to a CSV file and syncs it to disk; the driver only fetches them.
export function csvExport(contestants, { sql, rows, rounds, memory }) {
  return fromFresh(contestants, { rounds }, async (contestant, each) => {
    await contestant.query(each, "SELECT 1"); // Signs in.
    const ours = contestant.kind === "ours";
    const reply = await (ours
      ? each.callTool("export_query", { query: sql, format: "csv" })
      : contestant.query(each, sql));
    const file = ours && resultOf(reply).structuredContent;
    assert.equal(ours ? file.row_count : contestant.rows(reply), rows);
    if (ours) rmSync(file.path);
    return memory ? each.peakMegabytes() : reply.ms;
  });
}

export function idleStreamMemory(contestants, { streams }) {
  return fromFresh(contestants, { http: true }, async (_, server) => {
    const listen = stateless("subscriptions/listen", { notifications: { resourceSubscriptions: ["memo://insights"] } });
    const held = [];
    while (held.length < streams) held.push((await open(server.url, listen)).on("error", () => {}));
    assert.equal(await metric(server.url, "http_streams"), streams);
    return server.peakMegabytes();
  });
}

export function peakMemory(contestants, { sql, rows, calls }) {
  return fromFresh(contestants, {}, async (contestant, each) => {
    for (let call = 0; call < calls; call++) checkAgreement([[contestant, await contestant.query(each, sql)]], rows);
    return each.peakMegabytes();
  });
}

// A client shows the model either the text or, where there is any, the structured content.
export function kilobytesRead(contestants, { sql, structured }) {
  return fromFresh(contestants, {}, async (contestant, server) => {
    const { content, structuredContent } = resultOf(await contestant.query(server, sql));
    const read =
      structured && structuredContent ? JSON.stringify(structuredContent) : content.map(({ text }) => text).join("");
    return Buffer.byteLength(read) / 1000;
  });
}

// Counts those that the third of three calls waits for. The second may have to replace a link that the first closed.
export function roundTripsOf(contestants, connection, call) {
  return throughRelay(connection, 50, (relay) =>
    fromFresh(contestants, { overrides: relay.settings }, async (contestant, server) => {
      await call(contestant, server);
      await call(contestant, server);
      return relay.tripsOf(() => call(contestant, server));
    }),
  );
}

export const roundTrips = (contestants, { connection, tool, args }) =>
  roundTripsOf(contestants, connection, async (_, server) => resultOf(await server.callTool(tool, args)));

// From starting the process to the rows of its first query.
export function firstAnswer(contestants, { connection, delayMs, overrides, rounds }) {
  return throughRelay(connection, delayMs, ({ settings }) =>
    fromFresh(contestants, { rounds, overrides: { ...settings, ...overrides } }, async (contestant, server) => {
      const reply = await contestant.query(server, "SELECT 1 AS one");
      checkAgreement([[contestant, reply]], 1);
      return reply.at - server.startedAt;
    }),
  );
}

// The names, descriptions and input schemas, as compact JSON.
export function toolListKilobytes(contestants, options) {
  return fromFresh(contestants, options, async (_, server) => {
    const { tools } = (await server.request("tools/list", {})).json().result;
    const read = tools.map(({ name, description, inputSchema }) => ({ name, description, inputSchema }));
    return Buffer.byteLength(JSON.stringify(read)) / 1000;
  });
}

// The statement is refused at its very end, so the guard reads all of it and no database is involved.
// The time includes the pipe and JSON decoding.
export function guardTime(contestants, { bytes, rounds }) {
  const term = " OR (s.region = N'Zürich' AND s.amount * 1.2 > COALESCE(s.quantity, 0) /* wholesale */)";
  const sql = `SELECT s.id FROM dbo.sales AS s WHERE s.id = 1${term.repeat(bytes / Buffer.byteLength(term))} SHUTDOWN`;
  return running(contestants, {}, (processes) =>
    inTurns(contestants, rounds, async (contestant) => {
      const reply = await contestant.query(processes.get(contestant), sql);
      assert.throws(() => resultOf(reply), /rejected_sql: .*SHUTDOWN/);
      return [reply.ms];
    }),
  );
}
