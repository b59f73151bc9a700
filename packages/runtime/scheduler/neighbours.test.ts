import { setTimeout as pause } from "node:timers/promises";
import { describe, it } from "vitest";
import * as dacapo from "../../dacapo/index.ts";
import { gate, untilAborted } from "../fixtures/world.ts";
import { eventually, Link, serve, statusOf } from "./fixtures/fleet.ts";

const { deliverEvent, getRun, MemoryEventStore, startRun, waitForRun, workflow } = dacapo;

async function startMany(store: dacapo.EventStore, flow: dacapo.WorkflowDefinition<unknown>, count: number) {
  const runIds = Array.from({ length: count }, (_, n) => `${flow.name}-${n}`);
  for (const runId of runIds) await startRun({ workflow: flow, runId, store });
  return runIds;
}

async function loseClaims(store: dacapo.EventStore, workflowName: string, runIds: string[], times: number) {
  for (const runId of runIds) {
    for (let n = 0; n < times; n++) {
      await store.claim({ runId, workflow: workflowName, token: `lost-${n}`, owner: "lost", leaseMs: 0 });
    }
  }
}

// These mostly wait, so they wait together.
describe.concurrent("a fleet", () => {
  it.for([1, 30])("blocks a deadly run whose other branch goes on, and none of %i neighbours", async (count, test) => {
    const store = new MemoryEventStore();
    const workflowsOn = (link: Link) => ({
      deadly: workflow("deadly", async (ctx) => {
        const poll = async () => {
          for (;;) await ctx.step("poll", () => pause(40));
        };
        await Promise.all([poll(), ctx.step("render", () => pause(150).then(() => (link.state = "dead")))]);
      }),
      innocent: workflow("innocent", (ctx) => ctx.step("upload", () => pause(400))),
    });
    const { deadly, innocent } = workflowsOn(new Link(store));
    await startRun({ workflow: deadly, runId: "deadly", store });
    const innocents = await startMany(store, innocent, count);
    const isSettled = async () =>
      (await store.count({})).completed === count && (await statusOf(store, "deadly")) === "blocked";

    let deaths = 0;
    for (; deaths < 10; deaths++) {
      const link = new Link(store);
      serve({ workflows: Object.values(workflowsOn(link)), store: link.store, leaseMs: 1000 }, test.onTestFinished);
      await eventually(async () => test.expect(link.state === "dead" || (await isSettled())).toBe(true));
      if (link.state !== "dead") break;
      await pause(1000);
    }
    test.expect(deaths).toBeLessThanOrEqual(7);
    test.expect((await getRun(store, "deadly"))?.blocked?.reason).toBe("crashes");
    for (const runId of innocents) test.expect(await statusOf(store, runId)).toBe("completed");
  });

  it("does not block a run for outages", async ({ expect, onTestFinished }) => {
    const store = new MemoryEventStore();
    const link = new Link(store);
    let bodies = 0;
    const long = workflow("long", (ctx) =>
      ctx.step("work", ({ signal }) => (++bodies > 7 ? "done" : untilAborted(signal))),
    );
    await startRun({ workflow: long, runId: "r", store });
    serve({ workflows: [long], store: link.store, leaseMs: 600 }, onTestFinished);
    for (let outages = 1; outages <= 7; outages++) {
      await eventually(() => expect(bodies).toBeGreaterThanOrEqual(outages));
      link.state = "down";
      await eventually(async () => expect((await store.get("r"))?.dueAt).toBeLessThan(Date.now()));
      // Another worker is back first, takes the run over, and is cut off in its turn.
      await store.claim({ runId: "r", workflow: "long", token: `other-${outages}`, owner: "other", leaseMs: 0 });
      link.state = "up";
    }
    expect(await waitForRun(store, "r")).toEqual({ status: "completed", output: "done" });
  });

  it("runs a crowd of suspects together", async ({ expect, onTestFinished }) => {
    const store = new MemoryEventStore();
    let bodies = 0;
    const body = () => (bodies++, gate().opened);
    const healthy = workflow("healthy", (ctx) => ctx.step("work", body));
    await loseClaims(store, "healthy", await startMany(store, healthy, 40), 2);
    serve({ workflows: [healthy], store }, onTestFinished);
    await eventually(() => expect(bodies).toBe(40));
  });

  it("takes new runs while a suspect's long step goes on", async ({ expect, onTestFinished }) => {
    const store = new MemoryEventStore();
    const began = gate();
    const long = workflow("long", (ctx) => ctx.step("work", ({ signal }) => (began.open(), untilAborted(signal))));
    const quick = workflow("quick", async () => "done");
    await loseClaims(store, "long", await startMany(store, long, 1), 2);
    serve({ workflows: [long, quick], store, intervalMs: 3_600_000 }, onTestFinished);
    await began.opened;
    await startRun({ workflow: quick, runId: "r", store });
    expect([(await waitForRun(store, "r")).output, await statusOf(store, "long-0")]).toEqual(["done", "running"]);
  });

  it("finds a run that older code blocked, whatever its backoff, and tries it once", async (test) => {
    const clock = { now: () => 1000 };
    const store = new MemoryEventStore({ clock });
    const version = (name: string, top = () => {}) =>
      workflow("flow", async (ctx) => (top(), [await ctx.step(name, () => 1), await ctx.waitForEvent("go")]));
    let [replays, searches] = [0, 0];
    const list = store.list.bind(store);
    store.list = (query) => (searches++, list(query));
    await dacapo.executeRun({ workflow: version("new"), runId: "r", store });
    // The newer worker polls, and so has made its first search before the older one hears of the delivery.
    const newer = Object.assign(new Link(store).store, { subscribe: undefined });
    const held = gate();
    const claimDue = newer.claimDue.bind(newer);
    newer.claimDue = (request) => held.opened.then(() => claimDue(request));
    serve({ workflows: [version("new")], store: newer }, test.onTestFinished);
    await eventually(() => test.expect(searches).toBe(1));
    serve({ workflows: [version("old", () => replays++)], store }, test.onTestFinished);
    await deliverEvent(store, "r", "go", 2);
    await eventually(async () => test.expect(await statusOf(store, "r")).toBe("blocked"));
    const before = searches;
    await eventually(() => test.expect(searches).toBeGreaterThan(before + 2));
    held.open();
    test.expect([(await waitForRun(store, "r")).output, replays]).toEqual([[1, 2], 1]);
  });

  it("reports a commit that is always refused, and then blocks its run", async ({ expect, onTestFinished }) => {
    const store = new MemoryEventStore();
    const commit = store.commit.bind(store);
    store.commit = (write) => (write.text.includes("poison") ? Promise.reject(new Error("Reset.")) : commit(write));
    const job = workflow("job", (ctx) => ctx.step("work", () => "poison"));
    await startRun({ workflow: job, runId: "r", store });
    const errors: [string, number][] = [];
    const onError = (runId: string, error: unknown) =>
      errors.push([runId, (error as dacapo.WorkflowError).problem.status]);
    serve({ workflows: [job], store, onError }, onTestFinished);
    await eventually(() => expect(errors.at(-1)).toEqual(["r", 500]));
    expect(errors[0]).toEqual(["r", 503]);
    expect((await getRun(store, "r"))?.blocked).toMatchObject({
      reason: "unreadable",
      message: expect.stringMatching(/Reset\./),
    });
  });

  it("stops although the store never answers", async ({ expect }) => {
    const store = new MemoryEventStore();
    const [asked, answered] = [gate(), gate()];
    let bodies = 0;
    const claimDue = store.claimDue.bind(store);
    store.claimDue = (request) => (asked.open(), answered.opened.then(() => claimDue(request)));
    const job = workflow("job", (ctx) => ctx.step("work", () => bodies++));
    await startRun({ workflow: job, runId: "r", store });
    const scheduler = new dacapo.Scheduler({ workflows: [job], store }).start();
    await asked.opened;
    await scheduler.stop({ grace: 0 });
    answered.open();
    await eventually(async () => expect(await store.get("r")).toMatchObject({ token: null, logLength: 2 }));
    expect(bodies).toBe(0);
  });
});
