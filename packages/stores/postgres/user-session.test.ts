import pg from "pg";
import { afterAll, beforeAll, expect, it } from "vitest";
import { describeWith, freshDatabase } from "../../dev/servers/index.ts";
import { failedWith, inStep, runBody } from "../sql/fixtures/in-step.ts";
import { PostgresEventStore } from "./index.ts";

/** A value of each type, in Postgres's own notation. */
const SAMPLES: Record<string, string> = {
  ...{
    bool: "t",
    bytea: "\\x00ff",
    char: "c",
    name: "n",
    int2: "-2",
    int4: "4",
    oid: "5",
    text: "é😀\\'\"",
    bpchar: "a ",
  },
  ...{ varchar: "v", float4: "0.1", float8: "1e-300", numeric: "100.10", money: "1.25", bit: "1", varbit: "101" },
  ...{
    json: '{"a": [1, null]}',
    jsonb: '{"a": [1.5]}',
    jsonpath: "$.a",
    xml: "<a/>",
    tsvector: "a:1",
    tsquery: "a & b",
  },
  ...{ date: "2026-02-28", time: "12:34:56.789", timetz: "12:34:56+02", timestamp: "2026-02-28 12:34:56.789" },
  ...{ timestamptz: "2026-02-28 12:34:56.789+05:30", interval: "1 year 1 day 2 hours 0.5 seconds" },
  ...{ point: "(1,2)", lseg: "[(0,0),(1,1)]", path: "[(0,0),(1,1)]", box: "(1,1),(0,0)", line: "{1,2,3}" },
  ...{
    polygon: "((0,0),(1,1),(1,0))",
    circle: "<(0,0),1>",
    cidr: "10.0.0.0/8",
    inet: "::1",
    macaddr: "08:00:2b:01:02:03",
  },
  ...{ macaddr8: "08:00:2b:01:02:03:04:05", uuid: "123e4567-e89b-12d3-a456-426614174000", pg_lsn: "1/A", tid: "(1,2)" },
  ...{
    xid: "1",
    xid8: "1",
    cid: "1",
    pg_snapshot: "1:3:2",
    txid_snapshot: "1:3:2",
    refcursor: "c",
    aclitem: "=r/postgres",
  },
  ...{
    int2vector: "1 2",
    oidvector: "1 2",
    regclass: "pg_class",
    regtype: "text",
    regproc: "now",
    regprocedure: "now()",
  },
  ...{
    regoper: "||/",
    regoperator: "+(int4,int4)",
    regconfig: "simple",
    regdictionary: "simple",
    regrole: "pg_monitor",
  },
  ...{ regnamespace: "public", regcollation: '"C"', int4range: "[1,3)", int8range: "[1,3)", numrange: "[1.5,3)" },
  ...{ daterange: "[2026-01-01,)", tsrange: "[2026-01-01,)", tstzrange: "[2026-01-01,)", int4multirange: "{[1,3)}" },
  ...{
    int8multirange: "{[1,3)}",
    nummultirange: "{[1.5,3)}",
    datemultirange: "{}",
    tsmultirange: "{}",
    tstzmultirange: "{}",
  },
  ...{ int8: "9007199254740993", mood: "sad", code: "x", pair: "(1,a)" },
};

const VALUES: unknown[] = [
  ...[0, -1, 100.05, 1e21, 2 ** 53, Number.NaN, Infinity, 10n ** 20n, true, "", "007", null, undefined],
  ...[
    new Date(1_700_000_000_123),
    Buffer.of(0, 255),
    Uint8Array.of(1),
    [],
    [1.5, null],
    [["a,"], ['"']],
    [new Date(0)],
  ],
  ...[{ a: [1] }, [{ a: 1 }], { toPostgres: () => "7" }],
];

describeWith("postgres", "users' SQL on Postgres", () => {
  let store: PostgresEventStore;
  let client: pg.Client;
  let types: string[];
  beforeAll(async () => {
    const { url } = await freshDatabase("postgres");
    [store, client] = [new PostgresEventStore(url), new pg.Client(url)];
    await client.connect();
    await client.query(
      "create type mood as enum ('sad'); create domain code as text; create type pair as (n int, s text)",
    );
    // Each type that has an array is one that a column can have, but for that of a GiST index's entries.
    const { rows } = await client.query(`select typname from pg_type where typarray <> 0 and typname <> 'gtsvector'
      and (typnamespace = 'public'::regnamespace or typnamespace = 'pg_catalog'::regnamespace and typtype in ('b', 'r', 'm'))`);
    types = rows.map(({ typname }) => typname);
  });
  afterAll(() => Promise.all([store.close(), client.end()]));

  /** Each statement's rows or error code, from `tx.query` and from `pg`. */
  async function expectAsPg(statements: readonly (readonly [string, unknown[]])[]): Promise<unknown[]> {
    const outcome = (answer: Promise<{ rows: unknown }>) =>
      answer.then(
        ({ rows }) => rows,
        ({ code }) => ({ code }),
      );
    return inStep(store, async (tx) => {
      const outcomes = [];
      await tx.query("savepoint clean");
      for (const [text, params] of statements) {
        const [ours, theirs] = await Promise.all([
          outcome(tx.query(text, params)),
          outcome(client.query(text, params)),
        ]);
        expect(ours, text).toStrictEqual(theirs);
        if (!Array.isArray(ours)) await tx.query("rollback to clean");
        outcomes.push(ours);
      }
      return outcomes;
    });
  }

  it("reads every built-in type and its array as pg does, and sends back what it read", async () => {
    expect(types.filter((type) => !(type in SAMPLES))).toEqual([]);
    const reads = types.flatMap((type) =>
      [`$1::"${type}"`, `array[$1::"${type}", null]`].map(
        (value) => [`select ${value} as v`, [SAMPLES[type]]] as const as [string, unknown[]],
      ),
    );
    const read = (await expectAsPg(reads)) as { v: unknown }[][];
    expect(read.filter((rows) => !Array.isArray(rows))).toEqual([]);
    await expectAsPg(
      types.flatMap((type, n) =>
        ["", "[]"].map(
          (array, m) => [`select $1::"${type}"${array} as v`, [read[2 * n + m]?.[0]?.v]] as [string, unknown[]],
        ),
      ),
    );
    expect(await runBody(store, () => read.flat().filter((_, n) => types[n >> 1] !== "bytea"))).toMatchObject({
      status: "completed",
    });
  });

  it("sends each kind of value as pg does, where the server infers its type too", async () => {
    const places = [
      "$1",
      "100.10 - $1",
      "$1::int",
      "$1::bool",
      "$1::bytea",
      "$1::jsonb",
      "$1::date",
      "$1::timestamp",
      "$1::timestamptz",
      "$1::text[]",
      "1.5 = any($1)",
    ];
    const outcomes = await expectAsPg(
      places.flatMap((place) => VALUES.map((value) => [`select ${place} as v`, [value]] as [string, unknown[]])),
    );
    expect(outcomes).toContainEqual([{ v: "0.05" }]);
  });

  it("gives a bigint as a number where that is exact, and keeps columns of one name apart as arrays", async () => {
    const text = "select 1::int8 as id, array[2, null, 9007199254740993]::int8[] as id";
    const { rows } = await inStep(store, (tx) => tx.query(text, [], { rowMode: "array" }));
    expect(rows).toEqual([[1, [2, null, "9007199254740993"]]]);
  });

  it.each([
    [/supplies 1 parameters/, "select $1::int, $2::int", [1]],
    [/takes 65535 parameters/, "select 1", Array.from({ length: 65_536 })],
    [/of 1 GB in all/, "select 1", Array.from({ length: 1024 }).fill(Buffer.alloc(2 ** 20))],
    [/read-only transaction/, "set transaction read only", []],
    [/permission denied/, "set local role pg_monitor", []],
    [/statement timeout/, "set local statement_timeout = 100 \\g select pg_sleep(600)", []],
    [
      /temp_file_limit/,
      "set local temp_file_limit = 0 \\g set local work_mem = 64 \\g select * from generate_series(1, 1e5)",
      [],
    ],
    [/could not establish/, "do $$ begin raise 'could not establish connection' using errcode = '08001'; end $$", []],
  ])("fails the step at once for an error that would come again: %s", async (detail, script, params) => {
    let bodies = 0;
    const outcome = await runBody(store, async (tx) => {
      bodies++;
      for (const text of script.split("\\g")) await tx.query(text, params);
    });
    expect([outcome, bodies]).toMatchObject([failedWith(detail), 1]);
  });
});
