// The rows of the table, in groups. Each names who takes part, how it is measured, and its targets.
import { catalogTime, changes, changeTime, changeTrips } from "./changes.mjs";
import { comparison } from "./compare.mjs";
import {
  callsPerSecond,
  csvExport,
  firstAnswer,
  guardTime,
  idleStreamMemory,
  kilobytesRead,
  maskingCost,
  peakMemory,
  queryTime,
  roundTrips,
  startUp,
  toolListKilobytes,
} from "./measure.mjs";
import { searchCost } from "./search.mjs";
import { shapes } from "./shapes.mjs";

const servers = ["ours", "toolbox", "dbhub", "dbhubReadOnly"];
const everyone = [...servers, "driver"];
const top = (rows) => ({ sql: `SELECT TOP ${rows} * FROM dbo.sales ORDER BY id`, rows });

// A target compares our figure with `figure(kind, work)`: that of another contestant, or ours on another work.
const faster = (times, kind, name) => ({
  text: `${times}x faster than ${name}`,
  value: (ours, figure) => figure(kind) / ours,
  atLeast: times,
});
const within = (times, kind, name, work) => ({
  text: `at most ${times}x ${name}`,
  value: (ours, figure) => ours / figure(kind, work),
  atMost: times,
});
const atMost = (limit, unit = "") => ({ text: `at most ${limit}${unit}`, value: (ours) => ours, atMost: limit, unit });
const noSlowerThan = (kind, name) => ({ ...within(1, kind, name), text: `no slower than ${name}` });
const oneRoundTrip = atMost(1);

const writers = ["ours", "toolbox", "dbhub"];
const far = { delayMs: 40 };
const smallChanges = [
  ["UPDATE of one row", changes.update, 2],
  ["INSERT of one row", changes.insert, 2],
  ["A script of two UPDATEs", changes.script, 2],
  ["A trivial procedure", changes.procedure, 1],
];

const start = [
  {
    name: "Start to tools/list, ms",
    kinds: servers,
    measure: startUp,
    options: { rounds: 9 },
    targets: [faster(20, "toolbox", "Toolbox")],
  },
  {
    name: "Start to the first answer, 40 ms away, ms",
    kinds: writers,
    measure: firstAnswer,
    options: { ...far, rounds: 5 },
    targets: [noSlowerThan("toolbox", "Toolbox")],
  },
  {
    name: "The same with `isolation` set, which spares sys.databases, ms",
    kinds: ["ours"],
    measure: firstAnswer,
    options: { ...far, overrides: { isolation: "read_committed" }, rounds: 5 },
    targets: [
      { ...within(1, "toolbox", "", "Start to the first answer, 40 ms away, ms"), text: "no slower than Toolbox" },
    ],
  },
];

const reads = [
  {
    name: "SELECT 1, ms",
    kinds: everyone,
    measure: queryTime,
    options: { sql: "SELECT 1 AS one", rows: 1, rounds: 10, calls: 100 },
    targets: [{ ...within(1.1, "toolbox"), text: "level with Toolbox, within a tenth" }],
  },
  {
    name: "200 rows, ms",
    kinds: everyone,
    measure: queryTime,
    options: { ...top(200), rounds: 10, calls: 30 },
    targets: [faster(2.5, "toolbox", "Toolbox")],
  },
  {
    name: "200 rows of a million, capped, ms",
    kinds: ["ours", "dbhubReadOnly"],
    measure: queryTime,
    options: { sql: "SELECT * FROM dbo.sales", rows: 200, cap: 200, rounds: 10, calls: 30 },
    targets: [within(2, "ours", "a plain 200 rows", "200 rows, ms")],
  },
  {
    name: "10,000 rows, ms",
    kinds: ["ours", "toolbox", "dbhub", "driver"],
    measure: queryTime,
    options: { ...top(10_000), rounds: 5, calls: 3 },
    targets: [faster(5, "toolbox", "Toolbox")],
  },
  {
    name: "100,000 rows, ms",
    kinds: ["ours", "toolbox", "dbhub", "driver"],
    measure: queryTime,
    options: { ...top(100_000), rounds: 5, calls: 1 },
    targets: [within(1.1, "driver", "the driver alone")],
  },
  ...Object.entries(shapes).map(([name, sql]) => ({
    name: `200 rows, ${name}, ms`,
    kinds: ["ours", "toolbox", "driver"],
    measure: queryTime,
    options: { sql: sql(200), rows: 200, rounds: 5, calls: 5 },
    targets: [faster(2, "toolbox", "Toolbox")],
  })),
];

const oneRow = { sql: "SELECT id, sku FROM dbo.sales WHERE id = 7", rows: 1, maskedColumns: ["sales.note"] };
const masking = [
  ["200 rows of a table with no masked column", { ...top(200), maskedColumns: ["*.Email"] }],
  ["One row, without its masked column", oneRow],
  ["The same in a text that is new each time", { ...oneRow, numbered: true }],
  [
    "One row through a CTE with `*`, with no masked column",
    { sql: "WITH s AS (SELECT * FROM dbo.sales) SELECT sku FROM s WHERE id = 7", rows: 1, maskedColumns: ["*.Email"] },
  ],
  [
    "10,000 rows of a table with no masked column",
    { ...top(10_000), maskedColumns: ["*.Email"], rounds: 30, calls: 3 },
  ],
  // Babelfish runs a read's proofs only after some transaction has ended, which a temporary table brings about.
  ["One row, after another transaction", { ...oneRow, between: "SELECT 1 AS n INTO #t; SELECT n FROM #t", rounds: 10 }],
  ...[2, 40].map((delayMs) => [
    `One row in a new text, ${delayMs} ms away`,
    { ...oneRow, numbered: true, delayMs, rounds: 20 },
  ]),
].map(([name, options]) => ({
  name: `${name}, times the unmasked time`,
  kinds: ["ours"],
  measure: maskingCost,
  options: { rounds: 100, calls: 10, ...options },
  targets: [atMost(1.05)],
}));

const files = [
  {
    name: "A million rows to CSV, ms",
    kinds: ["ours", "driver"],
    measure: csvExport,
    options: { sql: "SELECT * FROM dbo.sales", rows: 1_000_000, rounds: 3 },
    targets: [within(1.5, "driver", "the driver alone")],
  },
  {
    name: "Peak memory of that export, MB",
    kinds: ["ours", "driver"],
    measure: csvExport,
    options: { sql: "SELECT * FROM dbo.sales", rows: 1_000_000, rounds: 1, memory: true },
    targets: [{ text: "under 30 MB", value: (ours) => ours, atMost: 30, unit: " MB" }],
  },
];

const compare = [
  {
    name: "Compare two million-row tables, ms",
    kinds: ["ours", "driver"],
    measure: comparison,
    options: { rounds: 3 },
    targets: [within(1.5, "driver", "the driver reading both")],
  },
  {
    name: "Compare them stored in opposite orders, ms",
    kinds: ["ours", "driver"],
    measure: comparison,
    options: { reversed: true, rounds: 3 },
    targets: [within(1.5, "driver", "the driver reading both")],
  },
  {
    name: "Peak memory of that comparison, MB",
    kinds: ["ours"],
    measure: comparison,
    options: { reversed: true, memory: true, rounds: 1 },
    targets: [{ text: "under 50 MB", value: (ours) => ours, atMost: 50, unit: " MB" }],
  },
];

const http = [
  {
    name: "HTTP, 200 rows, 32 callers, calls a second",
    kinds: ["ours", "toolbox", "dbhub"],
    measure: callsPerSecond,
    options: { ...top(200), callers: 32, rounds: 3, calls: 640 },
    targets: [
      {
        text: "2x the faster peer",
        value: (ours, figure) => ours / Math.max(figure("toolbox"), figure("dbhub")),
        atLeast: 2,
      },
    ],
  },
  {
    name: "HTTP, 1,000 idle streams, MB",
    kinds: ["ours"],
    measure: idleStreamMemory,
    options: { streams: 1000 },
    targets: [{ text: "under 100 MB", value: (ours) => ours, atMost: 100, unit: " MB" }],
  },
];

const sizes = [
  {
    name: "Peak memory after 200 rows, MB",
    kinds: everyone,
    measure: peakMemory,
    options: { ...top(200), calls: 30 },
    targets: [within(0.25, "toolbox", "Toolbox")],
  },
  {
    name: "Text of 200 rows, KB",
    kinds: servers,
    measure: kilobytesRead,
    options: top(200),
    targets: [within(0.6, "toolbox", "Toolbox")],
  },
  {
    name: "Structured form of 200 rows, KB",
    kinds: servers,
    measure: kilobytesRead,
    options: { ...top(200), structured: true },
    targets: [within(0.6, "toolbox", "Toolbox")],
  },
  ...[
    ["Default tools", {}, 9.5],
    ["Read-only tools", { overrides: { readonly: true } }, 7.5],
    ["search_schema and read_query alone", { settings: { enabled_tools: ["search_schema", "read_query"] } }, 1.5],
  ].map(([name, options, limit]) => ({
    name: `${name}, KB listed`,
    kinds: ["ours"],
    measure: toolListKilobytes,
    options,
    targets: [atMost(limit, " KB")],
  })),
];

const trips = [
  {
    name: "Round trips of a read",
    kinds: ["ours"],
    measure: roundTrips,
    options: { tool: "read_query", args: { query: top(200).sql } },
    targets: [oneRoundTrip],
  },
  {
    name: "Round trips of describe_table",
    kinds: ["ours"],
    measure: roundTrips,
    options: { tool: "describe_table", args: { table_name: "dbo.sales" } },
    targets: [oneRoundTrip],
  },
  ...smallChanges.map(([name, change, limit]) => ({
    name: `${name}, round trips`,
    kinds: writers,
    measure: changeTrips,
    options: { change },
    targets: [atMost(limit)],
  })),
];

const writes = [
  ...[smallChanges[0], smallChanges[3]].map(([name, change]) => ({
    name: `${name}, ms`,
    kinds: writers,
    measure: changeTime,
    options: { change, rounds: 3, calls: 5 },
    targets: [noSlowerThan("dbhub", "DBHub")],
  })),
  ...[
    ["write", ["synonyms", "triggers", "foreign_keys", "columns", "indexes", "index_columns"]],
    ["procedure", ["all_objects", "all_parameters"]],
  ].map(([name, views]) => ({
    name: `The catalog views that a ${name} checks, ms`,
    kinds: ["driver"],
    measure: catalogTime,
    options: { views, rounds: 15 },
    targets: [],
  })),
];

const network = [
  {
    name: "SELECT 1, 40 ms away, ms",
    kinds: writers,
    measure: queryTime,
    options: { sql: "SELECT 1 AS one", rows: 1, ...far, rounds: 2, calls: 5 },
    targets: [],
  },
  ...smallChanges.map(([name, change]) => ({
    name: `${name}, 40 ms away, ms`,
    kinds: writers,
    measure: changeTime,
    options: { change, ...far, rounds: 2, calls: 4 },
    targets: [],
  })),
];

const search = [
  {
    name: "First search of 5,000 tables, ms",
    kinds: ["ours", "dbhub"],
    measure: searchCost,
    options: { warm: false },
    targets: [],
  },
  {
    name: "Warm search of 5,000 tables, ms",
    kinds: ["ours", "dbhub"],
    measure: searchCost,
    options: { rounds: 3 },
    targets: [faster(20, "dbhub", "DBHub")],
  },
  {
    name: "Peak memory after a search of 5,000 tables, MB",
    kinds: ["ours", "dbhub"],
    measure: searchCost,
    options: { figure: "megabytes" },
    targets: [{ text: "under 100 MB", value: (ours) => ours, atMost: 100, unit: " MB" }],
  },
];

const guard = [
  {
    name: "Guard on 100 KB, ms",
    kinds: ["ours"],
    measure: guardTime,
    options: { bytes: 100_000, rounds: 31 },
    targets: [],
  },
  {
    name: "Guard on 1 MB, ms",
    kinds: ["ours"],
    measure: guardTime,
    options: { bytes: 1_000_000, rounds: 15 },
    targets: [
      { text: "50 MB/s", value: (ours) => 1000 / ours, atLeast: 50, unit: " MB/s" },
      within(10, "ours", "100 KB", "Guard on 100 KB, ms"),
    ],
  },
];

export const usualGroups = { start, reads, masking, writes, network, trips, sizes, export: files, http, guard };
// These make databases of their own and take minutes, so they run only when they are named.
export const slowGroups = { compare, search };
