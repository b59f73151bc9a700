import { AsyncLocalStorage } from "node:async_hooks";
import { describe, expect, it, onTestFinished, vi } from "vitest";
import * as dacapo from "../../dacapo/index.ts";
import { fail, gate, untilAborted, World } from "../fixtures/world.ts";

const { deliverEvent, getRun, MemoryEventStore, retryRun, Scheduler, startRun, waitForRun, workflow } = dacapo;

function started(options: dacapo.SchedulerOptions): dacapo.Scheduler {
  const scheduler = new Scheduler(options).start();
  onTestFinished(() => scheduler.stop({ grace: 0 }));
  return scheduler;
}

const eventually = <Value>(check: () => Value) => vi.waitFor(check, { timeout: 30_000, interval: 5 });
const NEVER = 3_600_000;

const order = workflow("order", async (ctx) => {
  await ctx.sleep(5);
  return ctx.waitForEvent("paid");
});

it.each(["notices", "polling"])("fires timers and wakes on deliveries by %s alone", async (means) => {
  const store = new MemoryEventStore();
  if (means === "polling") Object.assign(store, { subscribe: undefined });
  started({ workflows: [order], store, intervalMs: means === "polling" ? 5 : NEVER });
  await startRun({ workflow: order, runId: "r", store });
  await eventually(async () => expect((await getRun(store, "r"))?.status).toBe("waiting"));
  await deliverEvent(store, "r", "paid", 1);
  expect(await waitForRun(store, "r")).toEqual({ status: "completed", output: 1 });
});

it("shares runs among schedulers, each within its concurrency, and runs each step once", async () => {
  const store = new MemoryEventStore();
  let [inFlight, peak, bodies] = [0, 0, 0];
  const body = async () => {
    bodies++;
    peak = Math.max(peak, ++inFlight);
    await new Promise((resolve) => setTimeout(resolve, 2));
    inFlight--;
  };
  const flow = workflow("flow", async (ctx) => ctx.step("work", body));
  const ids = Array.from({ length: 60 }, (_, n) => `r${n}`);
  for (const runId of ids) await startRun({ workflow: flow, runId, store });
  for (let n = 0; n < 2; n++) started({ workflows: [flow], store, concurrency: 3, intervalMs: NEVER });
  await Promise.all(ids.map((runId) => waitForRun(store, runId)));
  expect([bodies, peak]).toEqual([60, 6]);
});

it("renews the lease of a step that outlasts it", async () => {
  const store = new MemoryEventStore();
  const renew = vi.spyOn(store, "renew");
  const flow = workflow("flow", async (ctx) =>
    ctx.step("long", () => eventually(() => void expect(renew.mock.calls.length).toBeGreaterThan(4))),
  );
  expect((await dacapo.executeRun({ workflow: flow, runId: "r", store, leaseMs: 30 })).status).toBe("completed");
});

it("keeps a sender's async context away from the steps that it wakes", async () => {
  const store = new MemoryEventStore();
  const tenant = new AsyncLocalStorage<string>();
  const flow = workflow("flow", async (ctx) => ctx.step("peek", () => tenant.getStore()));
  started({ workflows: [flow], store, intervalMs: NEVER });
  await new Promise((resolve) => setTimeout(resolve, 10));
  await tenant.run("secret", () => startRun({ workflow: flow, runId: "r", store }));
  expect((await waitForRun(store, "r")).output).toBeNull();
});

describe("tick", () => {
  it("wakes sleepers for a later instant only, and reports each pass", async () => {
    const store = new MemoryEventStore();
    const flow = workflow("flow", async (ctx) => ctx.sleep("7d"));
    const seen: string[] = [];
    const scheduler = new Scheduler({
      workflows: [flow],
      store,
      onRunStart: (runId) => seen.push(runId),
      onComplete: (_, { status }) => seen.push(status),
    });
    await startRun({ workflow: flow, runId: "r", store });
    await startRun({ workflow: order, runId: "not ours", store });
    for (const days of [undefined, 6, 8]) await scheduler.tick(days && new Date(Date.now() + days * 86_400_000));
    expect(seen).toEqual(["r", "sleeping", "r", "completed"]);
  });

  it("works through more runs than its concurrency", async () => {
    const { store } = new World();
    const flow = workflow("flow", async (ctx) => ctx.step("work", () => 1));
    for (let n = 0; n < 50; n++) await startRun({ workflow: flow, runId: `r${n}`, store });
    await new Scheduler({ workflows: [flow], store, concurrency: 4 }).tick();
    expect(await store.count({})).toEqual({ completed: 50 });
  });

  it("ends even if its clock is behind the store's", async () => {
    const store = new MemoryEventStore();
    const flow = workflow("flow", async (ctx) => ctx.sleep("1h"));
    await startRun({ workflow: flow, runId: "r", store });
    const onRunStart = vi.fn();
    await new Scheduler({ workflows: [flow], store, clock: { now: () => 0 }, onRunStart }).tick();
    expect(onRunStart.mock.calls.length).toBeLessThan(6);
  });
});

it("reads and replays only what is new when it wakes a run that it parked", async () => {
  const world = new World();
  const top = vi.fn();
  const flow = workflow("flow", async (ctx) => {
    top();
    const seen = [];
    for (let round = 0; round < 4; round++) {
      const item = await ctx.waitForEvent("item");
      seen.push(await ctx.step("handle", () => item));
    }
    return seen;
  });
  const scheduler = new Scheduler({ workflows: [flow], store: world.store });
  await startRun({ workflow: flow, runId: "r", store: world.store });
  await scheduler.tick();
  for (let item = 0; item < 4; item++) {
    await deliverEvent(world.store, "r", "item", item);
    await (item === 1 ? world.run(flow) : scheduler.tick());
  }
  expect((await world.run(flow)).output).toEqual([0, 1, 2, 3]);
  expect(top).toHaveBeenCalledTimes(2);
});

describe("stop", () => {
  it("lets a step finish within the grace, starts no other, and hands the run over", async () => {
    const world = new World();
    const [running, finish] = [gate(), gate()];
    const [first, second] = [vi.fn(() => (running.open(), finish.opened)), vi.fn()];
    const flow = workflow(
      "flow",
      async (ctx) => void [await ctx.step("first", first), await ctx.step("second", second)],
    );
    await startRun({ workflow: flow, runId: "r", store: world.store });
    const scheduler = started({ workflows: [flow], store: world.store });
    await running.opened;
    const stopped = scheduler.stop({ grace: "1h" });
    finish.open();
    await stopped;
    expect(second).not.toHaveBeenCalled();
    expect(await getRun(world.store, "r")).toMatchObject({ status: "pending", owner: null });
    scheduler.start();
    await waitForRun(world.store, "r");
    expect(first).toHaveBeenCalledTimes(1);
  });

  it("aborts a step after the grace, and spends no retry", async () => {
    const world = new World();
    const running = gate();
    let bodies = 0;
    const flow = workflow("flow", async (ctx) =>
      ctx.step("long", ({ signal, attempt }) => (++bodies > 1 ? attempt : (running.open(), untilAborted(signal)))),
    );
    await startRun({ workflow: flow, runId: "r", store: world.store });
    const scheduler = started({ workflows: [flow], store: world.store });
    await running.opened;
    await scheduler.stop({ grace: 5 });
    expect(await world.run(flow)).toEqual({ status: "completed", output: 1 });
  });
});

it("blocks a run on changed code, keeps its events, backs off, and lets a starting worker resume it", async () => {
  const world = new World();
  const { store } = world;
  const version = (name: string) =>
    workflow("flow", async (ctx) => [await ctx.step(name, () => 1), await ctx.waitForEvent("go")]);
  await world.run(version("old"));
  await deliverEvent(store, "r", "go", 2);
  const onError = vi.fn();
  const bad = new Scheduler({ workflows: [version("new")], store, onError });
  await bad.tick();
  expect(await getRun(store, "r")).toMatchObject({
    status: "blocked",
    blocked: { reason: "nondeterminism" },
    wakeAt: world.iso("1s"),
  });
  expect(onError).toHaveBeenCalledExactlyOnceWith("r", expect.any(dacapo.NondeterminismError));
  world.advance("1s");
  await bad.tick();
  expect((await getRun(store, "r"))?.wakeAt).toBe(world.iso("3s"));

  await world.tick(version("old"));
  expect(await getRun(store, "r")).toMatchObject({ status: "completed", blocked: null });
});

it("does not keep restarting a step that a foreign await cuts off", async () => {
  const world = new World();
  const charge = vi.fn(({ signal }: dacapo.StepContext) => untilAborted(signal));
  const flow = workflow("flow", async (ctx) => {
    const step = ctx.step("charge", charge);
    await Promise.race([step, eventually(() => expect(charge).toHaveBeenCalled())]);
  });
  await startRun({ workflow: flow, runId: "r", store: world.store });
  const scheduler = new Scheduler({ workflows: [flow], store: world.store, onError: () => {} });
  await scheduler.tick();
  world.advance("1d");
  await scheduler.tick();
  expect((await getRun(world.store, "r"))?.blocked?.mismatch?.reason).toBe("foreign-await");
  expect(charge).toHaveBeenCalledTimes(1);
});

describe("a run whose workers keep dying", () => {
  async function crash(world: World, runId: string, times: number): Promise<void> {
    for (let n = 0; n < times; n++) {
      await world.store.claim({ runId, workflow: "flow", token: `dead-${n}`, owner: "dead", leaseMs: 1 });
      world.advance(1);
    }
  }

  it("is blocked until retryRun", async () => {
    const world = new World();
    let bodies = 0;
    const flow = workflow("flow", async (ctx) => ctx.step("work", () => (++bodies > 5 ? 1 : gate<number>().opened)));
    for (let deaths = 1; deaths <= 5; deaths++) {
      world.run(flow).catch(() => {});
      await eventually(() => expect(bodies).toBe(deaths));
      world.advance("30s");
    }
    await expect(world.tick(flow)).rejects.toThrow("5 workers in a row");
    world.advance("1d");
    await world.tick(flow);
    await expect(world.run(flow)).rejects.toThrow("call retryRun");
    expect(await getRun(world.store, "r")).toMatchObject({
      status: "blocked",
      blocked: { reason: "crashes" },
      wakeAt: null,
    });
    await retryRun(world.store, "r");
    await world.tick(flow);
    expect((await world.run(flow)).output).toBe(1);
  });

  it("is tried with no neighbours", async () => {
    const world = new World();
    const held = async () => (await dacapo.listRuns(world.store, { status: "running" })).runs.length;
    const flow = workflow("flow", async (ctx) => ctx.step("count", held));
    for (const runId of ["suspect", "other suspect", "healthy"])
      await startRun({ workflow: flow, runId, store: world.store });
    for (const runId of ["suspect", "other suspect"]) await crash(world, runId, 2);
    await world.tick(flow);
    world.advance("1s");
    await world.tick(flow);
    for (const runId of ["suspect", "other suspect"]) expect((await waitForRun(world.store, runId)).output).toBe(1);
  });
});

it("reports a store that is down, and goes on when it is back", async () => {
  const store = new MemoryEventStore();
  const claimDue = vi.spyOn(store, "claimDue").mockImplementation(async () => fail("connection refused"));
  const reported = gate<unknown[]>();
  started({ workflows: [order], store, intervalMs: 5, onError: (...args) => reported.open(args) });
  expect(await reported.opened).toMatchObject(["(tick)", { problem: { status: 503 } }]);
  claimDue.mockRestore();
  await startRun({ workflow: order, runId: "r", store });
  await deliverEvent(store, "r", "paid");
  expect((await waitForRun(store, "r")).status).toBe("completed");
});

it("does not report a run's end again when its retention is over", async () => {
  const world = new World();
  const flow = workflow("flow", async () => "done", { retention: "1d" });
  const [onRunStart, onComplete] = [vi.fn(), vi.fn()];
  const scheduler = new Scheduler({ workflows: [flow], store: world.store, onRunStart, onComplete });
  await startRun({ workflow: flow, runId: "r", store: world.store });
  await scheduler.tick();
  world.advance("2d");
  await scheduler.tick();
  expect(await getRun(world.store, "r")).toBeNull();
  expect([onRunStart.mock.calls.length, onComplete.mock.calls.length]).toEqual([1, 1]);
});
