import { readFileSync } from "node:fs";
import pg from "pg";
import { expect, it, onTestFinished } from "vitest";
import { describeWith, freshDatabase } from "../../dev/servers/index.ts";
import { closedLater, LEASE, newRun, second } from "../sql/fixtures/harness.ts";
import { PostgresEventStore } from "./index.ts";

const eventually = { timeout: 40_000 };
const RUNS = 9000;

/** A database as the first release left it, with a table of runs that is too large to index under a lock. */
async function firstRelease() {
  const { url } = await freshDatabase("postgres");
  const connect = async () => {
    const client = new pg.Client(url);
    await client.connect();
    onTestFinished(() => client.end());
    return client;
  };
  const admin = await connect();
  await admin.query(readFileSync(`${import.meta.dirname}/fixtures/version-1.sql`, "utf8"));
  await admin.query(`insert into dacapo.dacapo_runs select n, n, null, n, 0, 1, 0, 0, 0, 0, false, false, 'old-' || n, 'old',
    'completed', null, null, 'n', null, '{}', repeat('x', 1000), '' from generate_series(1, ${RUNS}) n`);
  const additions = async () =>
    (await admin.query("select name from dacapo.dacapo_additions")).rows.map(({ name }) => name);
  return { url, admin, connect, additions, open: (at = url) => closedLater(new PostgresEventStore(at)) };
}

describeWith("postgres", "upgrading a large Postgres store", () => {
  it("keeps limits and counts while an old snapshot holds its indexes up, and builds them once that has ended", async () => {
    const { admin, connect, additions, open } = await firstRelease();
    const report = await connect();
    await report.query("begin isolation level repeatable read; select 1");
    const stores = [open(), open()] as const;
    await Promise.all(
      ["a", "b", "c"].map(async (id, n) => stores[n % 2]?.create({ ...newRun(id), workflow: "new", group: "g" })),
    );
    const inTurns = { concurrency: new Map([["new", { perGroup: 2 }]]) };
    expect((await stores[0].claimDue({ ...LEASE, workflows: ["new"], limit: 9, inTurns })).claimed).toHaveLength(2);
    const counts = await stores[0].count({});
    expect(counts).toEqual({ completed: RUNS + 1, pending: 2, running: 3, waiting: 1 });
    expect(await additions()).not.toContain("indexes");

    // An interrupted build leaves an invalid index behind.
    const interrupt = `select pg_cancel_backend(pid) from pg_stat_progress_create_index where datname = current_database()`;
    await expect.poll(async () => (await admin.query(interrupt)).rowCount, eventually).toBeGreaterThan(0);
    await report.query("commit");
    await expect.poll(additions, eventually).toContain("indexes");
    expect((await admin.query("select from pg_index where not indisvalid")).rowCount).toBe(0);
    expect(await open().count({})).toEqual(counts);
    expect((await admin.query("select version from dacapo.dacapo_migrations")).rows).toEqual([{ version: 1 }]);
  });

  it("counts a change of status once, whether this release's routines make it or another writer", async () => {
    const { admin, additions, open } = await firstRelease();
    const store = open();
    await store.claim({ ...LEASE, runId: "r", create: newRun("r") });
    await expect.poll(additions, eventually).toContain("indexes");
    const upgraded = open();
    await upgraded.commit({ ...second("r"), patch: { status: "blocked" } });
    await admin.query("update dacapo.dacapo_runs set status = 'failed' where run_id = 'old-1'");
    expect(await upgraded.count({})).toEqual({
      completed: RUNS,
      failed: 1,
      blocked: 1,
      pending: 1,
      running: 1,
      waiting: 1,
    });
  });

  it("lets writes go on while an open transaction keeps it waiting", async () => {
    const { admin, connect, open } = await firstRelease();
    const [app, other] = [await connect(), await connect()];
    await app.query("begin; update dacapo.dacapo_runs set note = '' where run_id = 'old-1'");
    const upgraded = open().get("old-1");
    const waits = "select from pg_locks where relation = 'dacapo.dacapo_runs'::regclass and not granted";
    await expect
      .poll(async () => (await admin.query(waits)).rowCount, { ...eventually, interval: 5 })
      .toBeGreaterThan(0);
    await other.query("update dacapo.dacapo_runs set note = '' where run_id = 'old-2'");
    await app.query("commit");
    expect(await upgraded).toMatchObject({ runId: "old-1" });
  });

  it("gives a role that could use the runs the use of what was added", async () => {
    const { url, admin, open } = await firstRelease();
    const username = `worker_${process.pid}`;
    await admin.query(`create role ${username} login password 'secret'; grant usage on schema dacapo to ${username};
      grant select, insert, update, delete on all tables in schema dacapo to ${username}`);
    await open().get("old-1");
    const store = open(Object.assign(new URL(url), { username, password: "secret" }).href);
    await store.create({ ...newRun("r"), tags: { a: "b" } });
    expect(await store.list({ tags: { a: "b" }, limit: 9 })).toMatchObject([{ runId: "r" }]);
  });
});
