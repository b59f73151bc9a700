import { expect, it, onTestFinished, vi } from "vitest";
import {
  cancelRun,
  completeSleep,
  deleteRun,
  deliverEvent,
  type EventStore,
  executeRun,
  getHistory,
  getRun,
  listRuns,
  NondeterminismError,
  purgeRuns,
  retryRun,
  Scheduler,
  startRun,
  type WorkflowDefinition,
  waitForRun,
  workflow,
} from "../dacapo/index.ts";
import { onEveryStore } from "./fixtures/every-store.ts";

const DAY_MS = 86_400_000;
const runId = "r";

const status = (code: number) => ({ problem: { status: code } });
const tick = (store: EventStore, ...workflows: WorkflowDefinition[]) => new Scheduler({ workflows, store }).tick();
const echo = workflow("echo", (ctx) => ctx.waitForEvent("say"));

function testClock() {
  const clock = { ms: Date.UTC(2030, 0, 1), now: () => clock.ms };
  return clock;
}

onEveryStore("the runtime", (prepare) => {
  it("resumes across steps, a sleep and an event, and gives values back exactly", async () => {
    const clock = testClock();
    const open = await prepare({ clock });
    const value = { z: "\0\ud800\u2028'\\😀", a: [1e21, null] };
    const fetch = vi.fn(() => value);
    const flow = workflow("flow", async (ctx, input: string) => {
      const fetched = await ctx.step("fetch", fetch);
      await ctx.sleep("7d");
      return [input, fetched, await ctx.waitForEvent("approved")];
    });
    const wakeAt = new Date(clock.ms + 7 * DAY_MS).toISOString();
    expect(await executeRun({ workflow: flow, runId, store: open(), input: "in" })).toEqual({
      status: "sleeping",
      wakeAt,
    });

    const store = open();
    clock.ms += 7 * DAY_MS - 1;
    await tick(store, flow);
    expect(await getRun(store, runId)).toMatchObject({ status: "sleeping", wakeAt });
    clock.ms += 1;
    await tick(store, flow);
    expect((await listRuns(store, { waitingFor: "approved" })).runs).toMatchObject([{ runId, status: "waiting" }]);

    await deliverEvent(open(), runId, "approved", value);
    await tick(store, flow);
    expect(JSON.stringify((await waitForRun(store, runId)).output)).toBe(JSON.stringify(["in", value, value]));
    expect(fetch).toHaveBeenCalledOnce();
  });

  it("takes a delivery once, and refuses it for a run that is unknown, not waiting or finished", async () => {
    const store = (await prepare())();
    await expect(deliverEvent(store, runId, "say")).rejects.toMatchObject(status(404));
    await executeRun({ workflow: echo, runId, store });
    await expect(deliverEvent(store, runId, "other", 0, { wait: true })).rejects.toMatchObject(status(409));
    const answers = await Promise.allSettled(
      [1, 2, 3].map((n) => deliverEvent(store, runId, "say", n, { id: `${n}`, wait: true })),
    );
    const winners = answers.flatMap((answer, index) => (answer.status === "fulfilled" ? index + 1 : []));
    expect([(await executeRun({ workflow: echo, runId, store })).output]).toEqual(winners);
    expect(await deliverEvent(store, runId, "say", 0, { id: `${winners[0]}` })).toEqual({ status: "duplicate" });
    await expect(deliverEvent(store, runId, "say")).rejects.toMatchObject(status(409));
  });

  it("lets an event win only if it came before the deadline, however late it is looked at", async () => {
    const clock = testClock();
    const store = (await prepare({ clock }))();
    const flow = workflow("flow", async (ctx) => (await ctx.waitForEvent("paid", { timeout: "1d" })) ?? "timed out");
    for (const id of ["early", "late"]) await executeRun({ workflow: flow, runId: id, store });
    clock.ms += DAY_MS - 1;
    await deliverEvent(store, "early", "paid", "paid");
    clock.ms += 2;
    await deliverEvent(store, "late", "paid", "paid");
    await tick(store, flow);
    expect([(await waitForRun(store, "early")).output, (await waitForRun(store, "late")).output]).toEqual([
      "paid",
      "timed out",
    ]);
  });

  it("honours a retry's delay, fails for good, and goes on after retryRun", async () => {
    const clock = testClock();
    const store = (await prepare({ clock }))();
    const charge = vi.fn<() => Promise<string>>().mockRejectedValue(new Error("declined"));
    const flow = workflow("flow", (ctx) => ctx.step("charge", charge, { retries: 1, retryDelay: "1d" }));
    const execute = () => executeRun({ workflow: flow, runId, store });
    expect([(await execute()).status, (await execute()).status, charge.mock.calls.length]).toEqual([
      "retrying",
      "retrying",
      1,
    ]);
    clock.ms += DAY_MS;
    expect((await execute()).error?.detail).toContain("declined");
    charge.mockResolvedValue("charged");
    await retryRun(store, runId);
    await tick(store, flow);
    expect(await waitForRun(store, runId)).toEqual({ status: "completed", output: "charged" });
  });

  it("cancels a run's child and compensates, last first", async () => {
    const store = (await prepare())();
    const undone: unknown[] = [];
    const flow = workflow("flow", async (ctx) => {
      for (const name of ["a", "b"]) await ctx.step(name, () => name, { compensate: (result) => undone.push(result) });
      await ctx.child(echo, null, { runId: "child" });
    });
    await startRun({ workflow: flow, runId, store });
    await tick(store, flow, echo);
    await cancelRun(store, runId, "changed our mind");
    await tick(store, flow, echo);
    expect([undone, await store.count({})]).toEqual([["b", "a"], { cancelled: 2 }]);
  });

  it("leaves the log alone under changed code, and finishes under the old", async () => {
    const store = (await prepare())();
    const flow = (step: string) => workflow("flow", (ctx) => ctx.step(step, () => 1).then(() => ctx.sleep("1d")));
    await executeRun({ workflow: flow("old"), runId, store });
    await completeSleep(store, runId);
    const history = await getHistory(store, runId);
    const onError = vi.fn();
    await new Scheduler({ workflows: [flow("new")], store, onError }).tick();
    expect(onError).toHaveBeenCalledWith(runId, expect.any(NondeterminismError));
    expect([(await getRun(store, runId))?.status, await getHistory(store, runId)]).toEqual(["blocked", history]);
    await tick(store, flow("old"));
    expect((await getRun(store, runId))?.status).toBe("completed");
  });

  it("holds a key until its run completes, and deletes runs by hand, by age and by retention", async () => {
    const clock = testClock();
    const store = (await prepare({ clock }))();
    const start = (id: string) => startRun({ workflow: echo, runId: id, store, key: "k" });
    for (const id of ["a", "b"]) {
      expect([await start(id), await start("rival")]).toEqual([true, false].map((created) => ({ created, runId: id })));
      await expect(deleteRun(store, id)).rejects.toMatchObject(status(409));
      await deliverEvent(store, id, "say");
      await tick(store, echo);
    }
    const brief = workflow("brief", async () => 1, { retention: "1d" });
    await executeRun({ workflow: brief, runId, store });
    clock.ms += DAY_MS;
    await tick(store, brief);
    expect([await deleteRun(store, "a"), await purgeRuns(store, { finishedBefore: clock.ms })]).toEqual([
      true,
      { deleted: 1 },
    ]);
    expect((await listRuns(store)).runs).toEqual([]);
  });

  it("fences an executor whose lease has ended", async () => {
    const clock = testClock();
    const open = await prepare({ clock });
    const [entered, stuck] = [Promise.withResolvers<void>(), Promise.withResolvers<string>()];
    const bodies = [() => (entered.resolve(), stuck.promise), () => "successor"];
    const ship = vi.fn((who: unknown) => who);
    const flow = workflow("flow", async (ctx) => {
      const who = await ctx.step("slow", () => bodies.shift()?.());
      return ctx.step("ship", () => ship(who));
    });
    const execute = () => executeRun({ workflow: flow, runId, store: open(), leaseMs: DAY_MS });
    const stale = execute();
    await entered.promise;
    expect((await execute()).status).toBe("running");
    clock.ms += DAY_MS;
    expect((await execute()).output).toBe("successor");
    stuck.resolve("stale");
    await stale;
    expect(ship.mock.calls).toEqual([["successor"]]);
  });

  it("shares children, generations and racing deliveries among schedulers, and runs each step once", async () => {
    const open = await prepare();
    const ran: string[] = [];
    const double = workflow("double", (ctx, n: number) => ctx.step("double", () => (ran.push(ctx.runId), 2 * n)));
    const sum = workflow("sum", async (ctx, { left, total }: { left: number; total: number }): Promise<number> => {
      if (left === 0) return total;
      const doubled = await ctx.child(double, await ctx.waitForEvent<number>("n"));
      return ctx.continueAsNew({ left: left - 1, total: total + doubled });
    });
    for (const store of [open(), open()]) {
      const scheduler = new Scheduler({ workflows: [sum, double], store, intervalMs: 20, leaseMs: DAY_MS }).start();
      onTestFinished(() => scheduler.stop());
    }
    const store = open();
    const outputs = ["a", "b", "c", "d"].map(async (id) => {
      await startRun({ workflow: sum, runId: id, store, input: { left: 3, total: 0 } });
      await Promise.all([1, 10, 100].map((n) => deliverEvent(store, id, "n", n)));
      return (await waitForRun(store, id)).output;
    });
    expect(await Promise.all(outputs)).toEqual([222, 222, 222, 222]);
    expect([ran.length, new Set(ran).size]).toEqual([12, 12]);
  });

  it("commits a transaction with its record on SQL, and says elsewhere that it needs SQL", async () => {
    const store = (await prepare())();
    const flow = workflow("flow", async (ctx) => {
      await ctx.transaction("set up", (tx) => tx.query("create table marks (n integer)"));
      await ctx.transaction("mark", (tx) => tx.query("insert into marks values (1)"));
      const rolledBack = ctx.transaction("fail", (tx) =>
        tx.query("insert into marks values (2)").then(() => Promise.reject(new Error("no"))),
      );
      await rolledBack.catch(() => {});
      return ctx.transaction("read", async (tx) => (await tx.query("select n from marks")).rows);
    });
    const { output, error } = await executeRun({ workflow: flow, runId, store });
    if (store.sql) expect(output).toEqual([{ n: 1 }]);
    else expect(error?.detail).toMatch(/SQL/);
  });
});
