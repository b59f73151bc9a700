import pg from "pg";
import { expect, it, onTestFinished } from "vitest";
import {
  cancelRun,
  deliverEvent,
  type EventStore,
  getRun,
  type SchedulerOptions,
  startRun,
  startRuns,
  waitForRun,
  workflow,
} from "../../dacapo/index.ts";
import { describeWith, freshDatabase } from "../../dev/servers/index.ts";
import { PostgresEventStore } from "../../stores/postgres/index.ts";
import { intercept, type StoreCall } from "../../testing/simulation/intercept.ts";
import { eventually, serve, statusOf } from "./fixtures/fleet.ts";

const echo = workflow("echo", async (ctx) => {
  const first = await ctx.waitForEvent<string>("say");
  return ctx.step("echo", () => first);
});

/** A scheduler that looks for work only when it is told of some, and the writes that the process has sent. */
async function idleWorker(
  options: Omit<SchedulerOptions, "store">,
  around?: (call: StoreCall) => Promise<unknown> | undefined,
) {
  const { url } = await freshDatabase("postgres");
  const postgres = new PostgresEventStore({ url, notify: false });
  onTestFinished(() => postgres.close());
  const writes: string[] = [];
  const watched = intercept(postgres, async (call, send) => {
    const answer = await send();
    if (call.method !== "other") writes.push(call.method);
    await around?.(call);
    return answer;
  });
  const store: EventStore = { ...watched, features: postgres.features, sql: postgres.sql };
  const scheduler = serve({ intervalMs: 600_000, store, ...options });
  await eventually(() => expect(writes).toEqual(["claimDue"]));
  writes.length = 0;
  return { store, scheduler, writes, url };
}

async function parked(store: EventStore, runId: string, passes: string[]): Promise<void> {
  await startRun({ workflow: echo, runId, store });
  await eventually(() => expect(passes).toContain(runId));
}

describeWith("postgres", "a scheduler with nothing waiting", () => {
  it("claims a run with the write that starts it, and with the one that wakes it", async () => {
    const passes: string[] = [];
    const { store, writes } = await idleWorker({ workflows: [echo], onComplete: (runId) => passes.push(runId) });
    await parked(store, "r", passes);
    expect(writes.splice(0)).toEqual(["claim", "commit"]);
    await deliverEvent(store, "r", "say", "hello");
    expect(await waitForRun(store, "r")).toEqual({ status: "completed", output: "hello" });
    expect(writes.toSorted()).toEqual(["append", "claim", "commit", "commit"]);
  });

  it("leaves a parked run alone when its start or its event is repeated", async () => {
    const passes: string[] = [];
    const { store } = await idleWorker({ workflows: [echo], onComplete: (runId) => passes.push(runId) });
    await parked(store, "r", passes);
    await deliverEvent(store, "r", "other", null, { id: "once" });
    await eventually(() => expect(passes).toEqual(["r", "r"]));
    const before = await store.get("r");
    expect(await startRun({ workflow: echo, runId: "r", store })).toEqual({ created: false, runId: "r" });
    expect(await deliverEvent(store, "r", "other", null, { id: "once" })).toEqual({ status: "duplicate" });
    expect([await store.get("r"), passes]).toEqual([before, ["r", "r"]]);
  });

  it("answers a start whose key is held with the holder, and refuses another workflow's id", async () => {
    const other = workflow("other", async () => {});
    const { store } = await idleWorker({ workflows: [echo, other] });
    expect(await startRun({ workflow: echo, runId: "a", key: "k", store })).toEqual({ created: true, runId: "a" });
    expect(await startRun({ workflow: echo, runId: "b", key: "k", store })).toEqual({ created: false, runId: "a" });
    await expect(startRun({ workflow: other, runId: "a", store })).rejects.toThrow(/belongs to the workflow "echo"/);
  });

  it("takes no more than its concurrency, and then goes by priority", async () => {
    const gate = Promise.withResolvers<void>();
    const order: number[] = [];
    const job = workflow("job", (ctx, n: number) => ctx.step("work", () => (order.push(n), gate.promise)));
    const { store } = await idleWorker({ workflows: [job], concurrency: 1 });
    await Promise.all([1, 2, 3].map((n) => startRun({ workflow: job, runId: `r${n}`, input: n, priority: n, store })));
    await eventually(() => expect(order).toEqual([1]));
    expect([await statusOf(store, "r2"), await statusOf(store, "r3")]).toEqual(["pending", "pending"]);
    gate.resolve();
    await eventually(() => expect(order).toEqual([1, 3, 2]));
  });

  it("leaves runs under a limit, for later, or started together to the claims in turns", async () => {
    const limited = workflow("limited", async () => {}, { concurrency: { total: 1 } });
    const { store, writes } = await idleWorker({ workflows: [echo, limited] });
    await startRun({ workflow: limited, runId: "limited", store });
    await startRun({ workflow: echo, runId: "later", startAt: Date.now() + 600_000, store });
    await startRuns({ workflow: echo, runs: [{ runId: "a" }, { runId: "b" }], store });
    await waitForRun(store, "limited");
    expect(writes).not.toContain("claim");
    expect((await getRun(store, "later"))?.heldBy).toBe("start");
  });

  it("hears of a cancellation that came while it was claiming", async () => {
    const [passes, claimed, answered] = [[] as string[], Promise.withResolvers<void>(), Promise.withResolvers<void>()];
    const { store } = await idleWorker({ workflows: [echo], onComplete: (runId) => passes.push(runId) }, (call) =>
      call.method === "claim" && !call.request.create ? (claimed.resolve(), answered.promise) : undefined,
    );
    await parked(store, "r", passes);
    await deliverEvent(store, "r", "other");
    await claimed.promise;
    await cancelRun(store, "r");
    answered.resolve();
    expect((await waitForRun(store, "r")).status).toBe("cancelled");
  });

  it("gives no slot to a run that an application's transaction has locked", async () => {
    const passes: string[] = [];
    const { store, url } = await idleWorker({
      workflows: [echo],
      concurrency: 1,
      onComplete: (runId) => passes.push(runId),
    });
    const tx = new pg.Client(url);
    await tx.connect();
    onTestFinished(() => tx.end());
    await parked(store, "r", passes);
    await tx.query("begin");
    await deliverEvent(store, "r", "other", null, { tx });
    await startRun({ workflow: echo, runId: "holder", key: "k", store, tx });

    expect(await startRun({ workflow: echo, runId: "r", store })).toEqual({ created: false, runId: "r" });
    const rival = startRun({ workflow: echo, runId: "rival", key: "k", store });
    await parked(store, "free", passes);
    const delivery = deliverEvent(store, "r", "say", "hello");
    await parked(store, "free too", passes);
    await tx.query("commit");
    expect(await Promise.all([rival, delivery])).toEqual([{ created: false, runId: "holder" }, { status: "accepted" }]);
    expect(await waitForRun(store, "r")).toEqual({ status: "completed", output: "hello" });
  });

  it("hands over a run whose claim is answered after stop was called", async () => {
    const [claimed, answered] = [Promise.withResolvers<void>(), Promise.withResolvers<void>()];
    let bodies = 0;
    const job = workflow("job", (ctx) => ctx.step("work", () => ++bodies));
    const { store, scheduler } = await idleWorker({ workflows: [job] }, ({ method }) =>
      method === "claim" ? (claimed.resolve(), answered.promise) : undefined,
    );
    const starting = startRun({ workflow: job, runId: "r", store });
    await claimed.promise;
    const stopping = scheduler.stop();
    setTimeout(answered.resolve, 50);
    await stopping;
    expect([await store.get("r"), bodies]).toMatchObject([{ status: "pending", token: null }, 0]);
    expect(await starting).toEqual({ created: true, runId: "r" });
  });
});
