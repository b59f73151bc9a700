import mysql from "mysql2/promise";
import { expect, it, onTestFinished } from "vitest";
import { INTERNAL_PREFIX } from "../../core/store/contract.ts";
import { describeWith, freshDatabase } from "../../dev/servers/index.ts";
import { closedLater, hold, LEASE, newRun, range, second } from "../sql/fixtures/harness.ts";
import { createCrowds, grouped, inTurns } from "../sql/fixtures/turns.ts";
import { countRuns, type ListDialect, listRuns } from "../sql/listing.ts";
import { TurnFinder } from "../sql/turns.ts";
import { claimDue } from "./claim-due.ts";
import { DIALECT, textOfQuery } from "./dialect.ts";
import { MysqlEventStore } from "./index.ts";
import type { Session } from "./session.ts";

async function fresh() {
  const { url } = await freshDatabase("mysql");
  const app = await mysql.createConnection({ uri: url, multipleStatements: true });
  onTestFinished(() => app.end());
  const rows = async (text: string) => (await app.query<mysql.RowDataPacket[]>(text))[0];
  return { url, app, rows, store: closedLater(new MysqlEventStore(url)) };
}

describeWith("mysql", "MySQL's features", () => {
  it("claims in turns with a few seeks, however many runs are in the way", async () => {
    const { rows, store } = await fresh();
    const send = async (statements: readonly string[]) => {
      const results = [];
      for (const text of statements) results.push([await rows(text)].flat());
      return results;
    };
    const reads = async () =>
      (await rows("show session status like 'Handler_read%'")).reduce((sum, { Value }) => sum + Number(Value), 0);
    for (const workflow of await createCrowds(store, 1000)) {
      const before = await reads();
      const session = { send } as unknown as Session;
      const { claimed } = await claimDue(session, inTurns(workflow, 3, 1), () => null, new TurnFinder(DIALECT));
      expect(claimed, workflow).toHaveLength(3);
      expect((await reads()) - before, workflow).toBeLessThan(150);
    }
  });

  it("lists and counts without reading through dacapo's own runs", async () => {
    const { rows, store } = await fresh();
    const runAt = (n: number) => ({
      ...newRun(`r${n}`, n < 20 ? null : "shared"),
      workflow: n < 20 ? "w" : `${INTERNAL_PREFIX}w`,
      restore: { inbox: [], state: { holdsKey: false }, createdAt: n >> 2, dueAt: null },
    });
    await Promise.all(range(3000).map((n) => store.create(runAt(n))));
    const totals = async () => (await store.features?.search?.count({})) ?? [];
    const dialect: ListDialect = { ...DIALECT, totals, select: (query) => rows(textOfQuery(query)) };
    const reads = async () =>
      (await rows("show session status like 'Handler_read%'")).reduce((sum, { Value }) => sum + Number(Value), 0);
    const searches = {
      key: () => listRuns(dialect, { key: "shared", limit: 10 }),
      prefix: () => listRuns(dialect, { prefix: "r0", withoutInternal: true, limit: 10 }),
      "count by prefix": () => countRuns(dialect, { prefix: "r0", withoutInternal: true }),
      "count by time": () => countRuns(dialect, { createdFrom: 1, withoutInternal: true }),
    };
    for (const [name, search] of Object.entries(searches)) {
      const before = await reads();
      expect(await search(), name).not.toEqual([]);
      expect((await reads()) - before, name).toBeLessThan(1500);
    }
  });

  it("gives a locked run's slot to the next, and counts a lapsed slot whose run is locked", async () => {
    const { rows, store } = await fresh();
    for (const n of range(3)) await store.create(grouped("w", n, "g", n + 1));
    const claim = async (leaseMs: number) =>
      (await store.claimDue({ ...inTurns("w", 5, 1), leaseMs })).claimed.map(({ row }) => row.runId);
    await rows("begin; select 1 from dacapo_runs where run_id = 'w-0' for update");
    expect(await claim(0)).toEqual(["w-1"]);
    await rows("commit; begin; select 1 from dacapo_runs where run_id = 'w-1' for update");
    expect(await claim(LEASE.leaseMs)).toEqual([]);
    await rows("commit");
    expect(await claim(LEASE.leaseMs)).toEqual(["w-1"]);
  });

  it("counts a run in an open transaction only once that commits, and holds up no other", async () => {
    const { app, rows, store } = await fresh();
    await store.create(newRun("first"));
    await rows("begin");
    await store.sql.create(newRun("inside"), app);
    await store.create(newRun("outside"));
    await store.features?.sweep?.();
    expect(await store.count({})).toEqual({ pending: 2 });
    await rows("commit");
    await store.features?.sweep?.();
    expect(await store.count({})).toEqual({ pending: 3 });
    expect(await rows("select connection, runs from dacapo_totals")).toEqual([{ connection: 0, runs: 3 }]);
  });

  it("sweeps every tag whose run is gone, and idle rates", async () => {
    const { rows, store } = await fresh();
    const tags = Object.fromEntries(range(10).map((n) => [`name${n}`, "value"]));
    await Promise.all(range(250).map((n) => store.create({ ...newRun(`r${n}`), tags })));
    await store.features?.rates?.reserve({ name: "idle", intervalMs: 0.001, toleranceMs: 0, aheadMs: 0 });
    await store.features?.rates?.reserve({ name: "busy", intervalMs: 1e9, toleranceMs: 0, aheadMs: 0 });
    await rows("delete from dacapo_runs where run_id like '%7'");
    for (const _ of range(8)) await store.features?.sweep?.();
    const left = "select (select count(*) from dacapo_tags) as tags, (select count(*) from dacapo_rates) as rates";
    expect(await rows(left)).toEqual([{ tags: 2250, rates: 1 }]);
  });

  it("makes its triggers again, and corrects the totals, where they were lost", async () => {
    const { url, rows, store } = await fresh();
    await store.create(newRun("counted"));
    await rows("drop trigger dacapo_count_new");
    await store.create(newRun("missed"));
    const next = closedLater(new MysqlEventStore(url));
    await next.create(newRun("later"));
    expect(await next.count({})).toEqual({ pending: 3 });
  });

  it("counts without triggers for a user who may make none, until one who may has started", async () => {
    const { url, rows, store } = await fresh();
    const limited = new URL(url);
    const user = (limited.username = limited.pathname.slice(1).slice(-30));
    limited.password = "secret";
    limited.searchParams.set("allowPublicKeyRetrieval", "true");
    await rows(`create user '${user}'@'127.0.0.1' identified by 'secret';
      grant select, insert, update, delete, create, alter, index on ${limited.pathname.slice(1)}.* to '${user}'@'127.0.0.1'`);
    onTestFinished(async () => void (await rows(`drop user '${user}'@'127.0.0.1'`)));
    const without = closedLater(new MysqlEventStore(limited.href));
    await hold(without, "r");
    await without.features?.sweep?.();
    expect([await without.count({}), await rows("show triggers")]).toEqual([{ running: 1 }, []]);
    await store.create(newRun("other"));
    await without.commit({ ...second("r"), patch: { status: "waiting" } });
    expect(await store.count({})).toEqual({ waiting: 1, pending: 1 });
    expect(await rows("show triggers")).toHaveLength(3);
  });
});
