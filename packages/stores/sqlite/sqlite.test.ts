import { spawnSync } from "node:child_process";
import { existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { DatabaseSync, type SQLInputValue } from "node:sqlite";
import { setTimeout as sleep } from "node:timers/promises";
import { afterAll, expect, it, onTestFinished } from "vitest";
import type { StoreNotice } from "../../core/store/contract.ts";
import { featureConformance, storeConformance } from "../../testing/conformance/index.ts";
import { closedLater, type Harness, hold, LEASE, newRun, problem, second, withMarks } from "../sql/fixtures/harness.ts";
import { testGolden } from "../sql/fixtures/golden.ts";
import { testListing } from "../sql/fixtures/listing.ts";
import { testOpening } from "../sql/fixtures/opening.ts";
import { startWorker } from "../sql/fixtures/processes.ts";
import { testTransactions } from "../sql/fixtures/transactions.ts";
import { testTurns } from "../sql/fixtures/turns.ts";
import { SqliteEventStore } from "./index.ts";

const folder = mkdtempSync(join(tmpdir(), "dacapo-sqlite-"));
let files = 0;
const freshPath = () => join(folder, `${files++}.db`);
afterAll(() => rmSync(folder, { recursive: true }));

const open = (path: string) => closedLater(new SqliteEventStore(path));

const harness: Harness = {
  kind: "sqlite",
  placeholder: "?",
  qualifier: "",
  async fresh() {
    const location = freshPath();
    return {
      location,
      open: (options) => closedLater(new SqliteEventStore(location, options)),
      async connect() {
        const db = new DatabaseSync(location);
        onTestFinished(() => db.close());
        const rows = async (text: string, params: unknown[] = []) =>
          db.prepare(text).all(...(params as SQLInputValue[]));
        return { tx: { query: rows }, rows, script: async (text) => db.exec(text) };
      },
    };
  },
};

storeConformance("SqliteEventStore", (options) => new SqliteEventStore(freshPath(), options));
featureConformance("SqliteEventStore", async (options) => {
  const path = freshPath();
  return [new SqliteEventStore(path, options), new SqliteEventStore(path, options)];
});
testOpening(harness);
testGolden(harness);
testListing(harness);
testTurns(harness);
testTransactions(harness);

it("writes ahead and waits for the disk", async () => {
  const store = open(join(folder, "new", "folder", "runs.db"));
  await hold(store, "r");
  await store.sql.transact(async (tx) => {
    const { rows } = await tx.query("select * from pragma_journal_mode, pragma_synchronous");
    expect(rows).toEqual([{ journal_mode: "wal", synchronous: 2 }]);
    return second("r");
  });
});

it("ends a lease when its process dies, and not before", async () => {
  const path = freshPath();
  const workers = await Promise.all(["a", "b"].map((name) => startWorker("sqlite", path, name)));
  for (const worker of workers) await worker.work();
  const store = open(path);
  await store.claim({ ...LEASE, runId: "shared" });
  const claimDue = async () => (await store.claimDue({ ...LEASE, workflows: ["w"], limit: 5 })).claimed;
  expect([(await store.claim({ ...LEASE, runId: "a" })).outcome, await claimDue()]).toEqual(["refused", []]);

  workers[0]?.child.kill("SIGKILL");
  await workers[0]?.exited;
  expect(await store.claim({ ...LEASE, runId: "a" })).toMatchObject({ row: { token: "t", strikes: 1, logLength: 2 } });
  expect(await claimDue()).toEqual([]);
  workers[1]?.child.kill("SIGKILL");
  await workers[1]?.exited;
  expect(await claimDue()).toMatchObject([{ row: { runId: "b", strikes: 1 } }]);
});

it("waits for the application's transaction without stopping the event loop, and reads meanwhile", async () => {
  const { store, app } = await withMarks(harness);
  await hold(store, "r");
  await app.script("begin immediate");
  const commit = store.commit(second("r"));
  expect(await Promise.race([commit, sleep(30).then(() => store.get("r"))])).toMatchObject({ logLength: 1 });
  await app.script("commit");
  expect(await commit).toMatchObject({ outcome: "committed" });
});

it("hears that another connection wrote", async () => {
  const path = freshPath();
  const heard: StoreNotice[] = [];
  const store = open(path);
  await store.get("r");
  store.subscribe((notice) => heard.push(notice));
  await open(path).create(newRun("r"));
  await expect.poll(() => heard, { timeout: 30_000 }).toContainEqual({ kind: "due" });
});

it("keeps nothing of a transaction that SQLite rolled back, or that breaks a deferred constraint", async () => {
  const { store, app, marks, mark } = await withMarks(harness);
  await app.script("create table lines (mark integer references marks deferrable initially deferred)");
  await hold(store, "r");
  for (const statement of ["insert or rollback into marks values (1)", "insert into lines values (9)"]) {
    const transaction = store.sql?.transact(async (tx) => {
      await tx.query(mark, [1]);
      await tx.query(statement).catch(() => {});
      await tx.query(mark, [2]).catch(() => {});
      return second("r");
    });
    await expect(transaction).rejects.toMatchObject(problem("validation", /rolled the transaction back.*constraint/));
  }
  expect([await marks(), (await store.get("r"))?.logLength]).toEqual([[], 1]);
});

it("works in memory", async () => {
  const store = open(":memory:");
  await hold(store, "r");
  await store.sql.transact(async (tx) => store.sql.create(newRun("inner"), tx).then(() => second("r")));
  expect([await store.readOnly().count({}), existsSync(":memory:")]).toEqual([{ pending: 1, running: 1 }, false]);
});

it("creates no file for a read-only view, and leaves a file that is no database as it is", async () => {
  const path = freshPath();
  await expect(open(path).readOnly().get("r")).rejects.toMatchObject(problem("not-found", /holds no dacapo store/));
  expect(existsSync(path)).toBe(false);
  writeFileSync(path, "notes ".repeat(100));
  await expect(open(path).get("r")).rejects.toMatchObject(problem("store-refused", /not a database/));
  expect(readFileSync(path, "utf8")).toBe("notes ".repeat(100));
  await expect(open(folder).get("r")).rejects.toMatchObject(problem("store-refused", /Check the path/));
});

it.each(["", "sqlite:runs.db", "postgres://u:secret@host/db", undefined])("refuses the path %j", (path) => {
  expect(() => new SqliteEventStore(path as string)).toThrow(/^(?!.*secret).*Pass a file's path/);
});

it("says which Node it needs where there is no node:sqlite", () => {
  const script = `new (await import(${JSON.stringify(`${import.meta.dirname}/index.ts`)})).SqliteEventStore("x")`;
  const { stderr } = spawnSync(process.execPath, ["--no-experimental-sqlite", "--input-type=module", "-e", script]);
  expect(String(stderr)).toContain("dacapo/sqlite needs Node 22.19 or later");
});
