import { CompiledQuery, Kysely, PostgresDialect } from "kysely";
import pg from "pg";
import { beforeAll, describe, expect, it, onTestFinished, vi } from "vitest";
import type { SqlClient, StoreNotice } from "../../core/store/contract.ts";
import { deliverEvent, executeRun, Scheduler, startRun, waitForRun, workflow } from "../../dacapo/index.ts";
import { describeWith, freshDatabase, startServer } from "../../dev/servers/index.ts";
import { featureConformance, storeConformance } from "../../testing/conformance/index.ts";
import {
  closedLater,
  type Harness,
  hold,
  LEASE,
  newRun,
  problem,
  range,
  second,
  withMarks,
} from "../sql/fixtures/harness.ts";
import { testGolden } from "../sql/fixtures/golden.ts";
import { testListing } from "../sql/fixtures/listing.ts";
import { testOpening } from "../sql/fixtures/opening.ts";
import { proxied } from "../sql/fixtures/proxy.ts";
import { testServer } from "../sql/fixtures/servers.ts";
import { order, testTransactions } from "../sql/fixtures/transactions.ts";
import { testPlans } from "./fixtures/plans.ts";
import { PostgresEventStore } from "./index.ts";

const harness: Harness = {
  kind: "postgres",
  placeholder: "$1",
  qualifier: "dacapo.",
  async fresh() {
    const { url } = await freshDatabase("postgres");
    return {
      location: url,
      open: (options) => closedLater(new PostgresEventStore({ url, ...options })),
      async connect() {
        const client = new pg.Client(url);
        await client.connect();
        onTestFinished(() => client.end());
        return {
          tx: client,
          rows: async (text) => (await client.query(text)).rows,
          script: (text) => client.query(text),
        };
      },
    };
  },
};

const patiently = { timeout: 30_000 };

describeWith("postgres", "Postgres", () => {
  let url: string;
  let schemas = 0;
  beforeAll(async () => {
    ({ url } = await freshDatabase("postgres"));
  });

  storeConformance("PostgresEventStore", (options) => {
    return new PostgresEventStore({ ...options, url, schema: `Store's "${schemas++}"` });
  });
  featureConformance("PostgresEventStore", async (options) => {
    const schema = `features ${schemas++}`;
    return range(3).map(() => new PostgresEventStore({ ...options, url, schema }));
  });
  testOpening(harness);
  testTransactions(harness);
  testServer(
    harness,
    (user) => `create role ${user} login password ?; grant usage on schema dacapo to ${user};
      grant select on all tables in schema dacapo to ${user}`,
  );
  testPlans(harness);
  testGolden(harness);
  testListing(harness);

  it("fills each claim from the highest priority, though the runs that are next keep getting deliveries", async () => {
    const database = await harness.fresh();
    const store = database.open();
    const urgent = range(1500).map((n) => `urgent-${n}`);
    await Promise.all([
      ...urgent.map((runId) => store.create({ ...newRun(runId), priority: 5 })),
      ...range(10).map((n) => store.create(newRun(`plain-${n}`))),
    ]);
    const left = new Set(urgent);
    const deliver = async (lane: number) => {
      const sender = database.open();
      for (let n = 0; left.size > 100; n++) {
        const runId = [...left][(n % 3) * 4 + lane] as string;
        await sender.append({ runId, id: `${lane}:${n}`, body: "" });
      }
    };
    const delivering = Promise.all(range(4).map(deliver));
    try {
      while (left.size > 100) {
        const request = { ...LEASE, workflows: ["w"], limit: 10, inTurns: { concurrency: new Map() } };
        const { claimed } = await store.claimDue(request);
        expect(claimed.map(({ row }) => row.priority)).toEqual(Array(10).fill(5));
        for (const { row } of claimed) left.delete(row.runId);
      }
    } finally {
      left.clear();
      await delivering;
    }
  });

  it("takes its schema from the option, or else from the URL", async () => {
    const open = (query: string, schema?: string) => closedLater(new PostgresEventStore(url + query, { schema }));
    await open("?schema=public").create(newRun("r"));
    expect(await open("", "public").get("r")).toMatchObject({ runId: "r" });
    expect(await open("?schema=public", "other").get("r")).toBeNull();
  });

  it("wakes a short run with a claim and a commit, and reads only where a text is long", async () => {
    const store = closedLater(new PostgresEventStore(url, { schema: "trips" }));
    const waiter = workflow("waiter", (ctx) => ctx.waitForEvent("go"));
    const spies = (["claim", "read", "commit"] as const).map((method) => vi.spyOn(store, method));
    const tripsToWake = async (runId: string, payload: string) => {
      await executeRun({ workflow: waiter, runId, store });
      await deliverEvent(store, runId, "go", payload);
      for (const spy of spies) spy.mockClear();
      expect((await executeRun({ workflow: waiter, runId, store })).output).toBe(payload);
      return spies.map((spy) => spy.mock.calls.length);
    };
    expect(await tripsToWake("short", "x")).toEqual([1, 0, 1]);
    expect(await tripsToWake("long", "x".repeat(5000))).toEqual([1, 1, 1]);
  });

  it("tells other processes of a due run that it fails to claim itself", async () => {
    const open = () => closedLater(new PostgresEventStore(url, { schema: "notices" }));
    const [store, other] = [open(), open()];
    const waiter = workflow("waiter", (ctx) => ctx.waitForEvent("go"));
    const heard: (string | undefined)[] = [];
    other.subscribe(({ kind, runId }) => kind === "due" && heard.push(runId));
    await vi.waitFor(() => expect(heard).toEqual([undefined]), 30_000);
    for (const runId of ["held", "left"]) await executeRun({ workflow: waiter, runId, store });
    await other.claim({ runId: "held", workflow: "waiter", token: "t", owner: "other", leaseMs: 600_000 });
    await deliverEvent(store, "held", "go");
    expect((await executeRun({ workflow: waiter, runId: "held", store })).status).toBe("running");
    await deliverEvent(store, "left", "go");
    await vi.waitFor(() => expect(heard).toEqual([undefined, "held", "left"]), 30_000);
  });

  it("joins a transaction of Kysely's", async () => {
    const { database, store, marks } = await withMarks(harness);
    const pool = new pg.Pool({ connectionString: database.location });
    const db = new Kysely<{ marks: { n: number } }>({ dialect: new PostgresDialect({ pool }) });
    onTestFinished(() => db.destroy());
    const checkOut = (n: number) =>
      db.transaction().execute(async (trx) => {
        const tx: SqlClient = { query: (text, params) => trx.executeQuery(CompiledQuery.raw(text, params)) };
        await trx.insertInto("marks").values({ n }).execute();
        await startRun({ workflow: order, runId: `o${n}`, store, tx });
        await deliverEvent(store, `o${n}`, "paid", n, { tx });
        if (n === 1) throw new Error("out of stock");
      });
    await expect(checkOut(1)).rejects.toThrow("out of stock");
    await checkOut(2);
    expect([await marks(), await store.get("o1")]).toEqual([[2], null]);
    expect(await executeRun({ workflow: order, runId: "o2", store })).toMatchObject({ output: 2 });
  });

  it("keeps nothing of a transaction that is aborted, or that breaks a deferred constraint", async () => {
    const { store, app, marks, mark } = await withMarks(harness);
    await app.script("create table lines (mark integer references marks deferrable initially deferred)");
    await hold(store, "r");
    for (const statement of ["insert into marks values (1)", "insert into lines values (9)"]) {
      const transaction = store.sql?.transact(async (tx) => {
        await tx.query(mark, [1]);
        await tx.query(statement).catch(() => {});
        return second("r");
      });
      await expect(transaction).rejects.toMatchObject(problem("validation", /rolled the transaction back.*constraint/));
    }
    expect([await marks(), (await store.get("r"))?.logLength]).toEqual([[], 1]);
  });

  it("carries an application's values into a transaction and out", async () => {
    const { store, app } = await withMarks(harness);
    await app.script("create type mood as enum ('glad'); create domain code as text");
    await hold(store, "r");
    await store.sql?.transact(async (tx) => {
      const at = new Date(1_700_000_000_000);
      const id = "123e4567-e89b-12d3-a456-426614174000";
      const { rows } = await tx.query(
        `select $1::jsonb as doc, $2::timestamptz as at, $3::int[] as list, $4::uuid as id, $5::mood as mood,
          $6::numeric as price, $7::code as code, 9007199254740993 as huge, pg_advisory_xact_lock(1) as nothing`,
        [{ a: [1] }, at, [1, 2], id, "glad", 19.99, "x"],
      );
      expect(rows).toMatchObject([
        { doc: { a: [1] }, at, list: [1, 2], id, mood: "glad", price: "19.99", code: "x", huge: "9007199254740993" },
      ]);
      return second("r");
    });
  });

  it("sends the commits of many runs in one statement, prepared once", async () => {
    const database = await harness.fresh();
    const sent: string[] = [];
    const store = database.open({ url: await proxied(database.location, (message) => (sent.push(message), "pass")) });
    await Promise.all(range(50).map((n) => hold(store, `r${n}`)));
    sent.length = 0;
    for (const position of [1, 2, 3])
      await Promise.all(range(50).map((n) => store.commit({ ...second(`r${n}`), position })));
    expect(sent.map((message) => message.includes("select"))).toEqual([true, false, false]);
  });

  it("tells other stores of runs, also from a transaction, and again after losing its listener", async () => {
    const database = await harness.fresh();
    const [writer, app] = [database.open(), await database.connect()];
    const heard: StoreNotice[] = [];
    const hears = (notice: StoreNotice) => expect.poll(() => heard, patiently).toContainEqual(notice);
    database.open().subscribe?.((notice) => heard.push(notice));
    await hears({ kind: "due" });

    const ids = range(40).map((n) => `${n}`.padEnd(512, "界"));
    await Promise.all(ids.map((id) => writer.create(newRun(id))));
    for (const runId of ids) await hears({ kind: "due", runId });

    heard.length = 0;
    await app.script(`select pg_terminate_backend(pid) from pg_stat_activity
      where datname = current_database() and query ilike 'listen%'`);
    await hears({ kind: "due" });
    await app.script("begin");
    await writer.sql?.create(newRun("inside"), app.tx);
    await app.script("commit");
    await hears({ kind: "due", runId: "inside" });
  });

  it("works where transactions are serializable by default", async () => {
    const database = await harness.fresh();
    const url = `${database.location}?options=-c%20default_transaction_isolation%3Dserializable`;
    const stores = range(3).map(() => database.open({ url }));
    await Promise.all(stores.map((store) => store.create(newRun("r"))));
    const appendAll = async (store: (typeof stores)[number], n: number) => {
      for (const id of range(15)) await store.append({ runId: "r", id: `${n} ${id}`, body: "" });
    };
    await Promise.all(stores.map(appendAll));
    expect(await stores[0]?.get("r")).toMatchObject({ inboxLength: 45 });
  });
});

describeWith(["postgres", "pgbouncer"], "Postgres behind PgBouncer in transaction mode", () => {
  it("migrates and runs workflows, and listens through a direct URL", async () => {
    const { database, marks, mark } = await withMarks(harness);
    const pooler = await startServer("pgbouncer", { upstream: database.location });
    onTestFinished(() => pooler.stop());
    const sender = database.open({ url: pooler.url });
    const store = closedLater(new PostgresEventStore(pooler.url, { listenUrl: database.location }));
    const heard: StoreNotice[] = [];
    store.subscribe((notice) => heard.push(notice));
    await expect.poll(() => heard, patiently).not.toEqual([]);

    const pay = workflow("pay", async (ctx, n: number) => {
      await ctx.step("reserve", () => n);
      await ctx.waitForEvent("paid");
      return ctx.transaction("book", (tx) => tx.query(mark, [n]).then(() => n));
    });
    const scheduler = new Scheduler({ store, workflows: [pay] });
    scheduler.start();
    onTestFinished(() => scheduler.stop());
    const run = async (input: number) => {
      await startRun({ workflow: pay, runId: `p${input}`, input, store: sender });
      await deliverEvent(sender, `p${input}`, "paid");
      return waitForRun(sender, `p${input}`);
    };
    expect(await Promise.all(range(30).map(run))).toMatchObject(range(30).map((output) => ({ output })));
    expect(await marks()).toEqual(range(30));
    expect(heard).toContainEqual({ kind: "due", runId: "p29" });
  });
});

describe("PostgresEventStore's options", () => {
  it.each([
    [{ schema: "" }, /schema is ""/],
    [{ schema: "a$$b" }, /without "\$"/],
    [{ schema: "é".repeat(32) }, /63 bytes/],
    [{ shema: "app" }, /no option "shema"/],
    [{ poolSize: 0 }, /poolSize is 0/],
    [{ timeout: "soon" }, /timeout "soon"/],
    [{ url: "mysql://host/db" }, /not a postgres URL/],
    [{ url: undefined }, /no URL/],
  ])("refuses %j", (options, message) => {
    expect(() => new PostgresEventStore({ url: "postgres://127.0.0.1/db", ...options })).toThrow(message);
  });
});
