import { spawnSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { afterAll, describe, expect, it, vi } from "vitest";
import { executeRun, workflow } from "../../dacapo/index.ts";
import { closedLater, newRun } from "../sql/fixtures/harness.ts";
import { failedWith, inStep, runBody } from "../sql/fixtures/in-step.ts";
import { FROZEN_MS } from "../sql/server-options.ts";
import { SqliteEventStore } from "./index.ts";
import { hasWalResetBug } from "./version.ts";

const folder = mkdtempSync(join(tmpdir(), "dacapo-sqlite-"));
afterAll(() => rmSync(folder, { recursive: true }));

const open = (path = ":memory:") => closedLater(new SqliteEventStore(path));

describe("users' SQL on SQLite", () => {
  const rowOf = async (text: string, params: unknown[]) =>
    (await inStep(open(), (tx) => tx.query(text, params, { rowMode: "array" }))).rows[0];

  it.each([
    [new Date(0), "1970-01-01T00:00:00.000Z"],
    [{ a: 1 }, '{"a":1}'],
    [[1], "[1]"],
    [undefined, null],
    [true, 1],
    [Uint8Array.of(1), Uint8Array.of(1)],
    [9_007_199_254_740_993n, "9007199254740993"],
  ])("binds %o in its own place", async (value, read) => {
    expect(await rowOf("select ? as v, ? as v, ':x?' -- @y?", [value, "Ann"])).toEqual([read, "Ann", ":x?"]);
  });

  it("binds by name and by number", async () => {
    expect(await rowOf("select :at, ?", [{ at: new Date(0) }, 2])).toEqual(["1970-01-01T00:00:00.000Z", 2]);
    expect(await rowOf("select ?2, ?1, ?2", [1, 2])).toEqual([2, 1, 2]);
  });

  it.each([
    [/takes 2 parameters, and was given 1/, "select ?, ?", [1]],
    [/readonly/, "pragma query_only = on", []],
    [/is locked/, "pragma wal_checkpoint", []],
  ])("fails the step at once for an error that would come again: %s", async (detail, text, params) => {
    const store = open(join(folder, "errors.db"));
    expect(await runBody(store, (tx) => tx.query(text, params))).toMatchObject(failedWith(detail));
    expect(await runBody(store, () => 1)).toMatchObject({ output: 1 });
  });
});

it("takes SQLite's lock from a body that has gone idle, and gives its next try the time", {
  timeout: 120_000,
}, async () => {
  const store = open(join(folder, "idle.db"));
  const [hasLock, othersWrote] = [Promise.withResolvers<void>(), Promise.withResolvers<void>()];
  let bodies = 0;
  const slow = workflow("slow", (ctx) =>
    ctx.transaction("book", async (tx) => {
      await tx.query("create table once (n)");
      hasLock.resolve();
      await (++bodies === 1 ? othersWrote.promise : sleep(FROZEN_MS + 100));
      return (await tx.query("select count(*) as n from once")).rows;
    }),
  );
  const outcome = executeRun({ workflow: slow, runId: "slow", store, leaseMs: FROZEN_MS });
  await hasLock.promise;
  await vi.waitFor(() => store.create(newRun("other")), 60_000);
  othersWrote.resolve();
  expect([await outcome, bodies]).toMatchObject([{ output: [{ n: 0 }] }, 2]);
});

describe("another build of SQLite in the process", () => {
  it.each([
    ["has closed the file", "start open write close start", 1],
    ["is in a transaction", "start open begin write start commit", 1],
    ["had the file first", "open wal write start", 0],
    ["opened it again, and the store closes", "start open write close open write start end", 1],
  ])("is refused, with nothing lost, when it %s", async (name, script, acknowledged) => {
    const path = join(folder, `${name}.db`);
    const program = join(import.meta.dirname, "fixtures/beside-libsql.ts");
    const { stdout, stderr } = spawnSync(process.execPath, [program, path, ...script.split(" ")], { encoding: "utf8" });
    expect(stdout.trim().split("\n"), stderr).toEqual([
      ...Array(acknowledged).fill("created"),
      expect.stringMatching(/another build of SQLite/),
    ]);
    const store = open(path);
    expect(await store.list({ limit: 5 })).toHaveLength(acknowledged);
    const text =
      "select (select * from pragma_integrity_check) as state, count(*) as writes from sqlite_schema where name like 'app%'";
    expect((await inStep(store, (tx) => tx.query(text))).rows).toEqual([
      { state: "ok", writes: script.match(/write/g)?.length },
    ]);
  });
});

it("knows which versions of SQLite have the WAL-reset bug", () => {
  const versions = ["3.44.6", "3.49.1", "3.50.4", "3.50.7", "3.51.2", "3.51.3", "3.53.0"];
  expect(versions.filter(hasWalResetBug)).toEqual(["3.49.1", "3.50.4", "3.51.2"]);
});
