import { expect, it } from "vitest";
import { deliverEvent, executeRun, getRun, Scheduler, startRun, WorkflowError, workflow } from "../../dacapo/index.ts";
import type { WorkflowContext } from "../../dacapo/index.ts";
import { fail, gate, START, World } from "../fixtures/world.ts";

it("lets the code change its input into what JSON cannot hold", async () => {
  const world = new World();
  const flow = workflow("flow", async (ctx, input: { visits: number; self?: unknown; total?: bigint }) => {
    Object.assign(input, { visits: input.visits + 1, self: input, total: 1n });
    await ctx.waitForEvent("go");
    return input.visits;
  });
  expect((await world.run(flow, { visits: 0 })).status).toBe("waiting");
  await deliverEvent(world.store, "r", "go");
  expect((await world.run(flow)).output).toBe(1);
});

it.each([
  [new WorkflowError("declined" as never), { status: 500, detail: "declined" }],
  [new WorkflowError({ status: 402, detail: "declined" } as never), { title: "Workflow Failed", status: 402 }],
  [new WorkflowError({ type: "t", title: "T", status: Number.NaN, detail: "d" }), { type: "t", status: 500 }],
  [{ toJSON() {} }, { status: 500, detail: "an object" }],
])("records a readable failure for odd error %#", async (thrown, error) => {
  const world = new World();
  const flow = workflow("flow", () => Promise.reject(thrown));
  const outcome = await world.run(flow);
  expect(outcome).toMatchObject({ status: "failed", error });
  expect(await world.run(flow)).toEqual(outcome);
});

it("lets timers fire between retries that have no delay", async () => {
  let isUp = false;
  const flow = workflow("flow", async (ctx) => {
    const body = ({ attempt }: { attempt: number }) => {
      if (attempt === 1) setTimeout(() => (isUp = true));
      return isUp || fail("down");
    };
    return ctx.step("call", body, { retries: 20_000 });
  });
  expect((await new World().run(flow)).status).toBe("completed");
});

it("times out a run that does nothing but continue as new", async () => {
  const world = new World();
  const spin = async (ctx: WorkflowContext, n: number) => {
    world.advance("1m");
    return n < 100 ? ctx.continueAsNew(n + 1) : "escaped";
  };
  const outcome = await world.run(workflow("flow", spin, { timeout: "10m" }), 0);
  expect(outcome).toMatchObject({ status: "failed", error: { status: 504 } });
});

it.each([
  ["across generations", (ctx: WorkflowContext) => ctx.continueAsNew()],
  [
    "in one generation",
    async (ctx: WorkflowContext) => {
      for (;;) await ctx.sleep(0);
    },
  ],
])("hands over a run that loops %s without a step, when its scheduler stops", async (_, loop) => {
  const { store } = new World({ historyEvents: 200_000 });
  const began = gate();
  const flow = workflow("flow", (ctx) => (began.open(), loop(ctx)));
  await startRun({ workflow: flow, runId: "r", store });
  const scheduler = new Scheduler({ workflows: [flow], store }).start();
  await began.opened;
  await scheduler.stop({ grace: 0 });
  expect(await getRun(store, "r")).toMatchObject({ status: "pending", owner: null });
});

it("lists the waits of a warm run after a tick for a later instant", async () => {
  const { store } = new World();
  const flow = workflow("flow", async (ctx) => {
    await ctx.waitForEvent("a", { timeout: "1d" });
    await ctx.waitForEvent("b");
    await ctx.waitForEvent("c", { timeout: "1h" });
  });
  const scheduler = new Scheduler({ workflows: [flow], store });
  await startRun({ workflow: flow, runId: "r", store });
  await scheduler.tick();
  await scheduler.tick(START + 2 * 86_400_000);
  await deliverEvent(store, "r", "b");
  await scheduler.tick();
  expect((await getRun(store, "r"))?.waits).toMatchObject([{ name: "c" }]);
});

it("takes a race that a branch has won, and a bare thenable, as arms of another", async () => {
  const flow = workflow("flow", async (ctx) => {
    const inner = ctx.race({ branch: ctx.step("work", () => 1).then((n) => n + 1), late: ctx.sleep("1h") });
    await inner;
    const later = ctx.now();
    await later;
    // oxlint-disable-next-line unicorn/no-thenable
    const eager = { then: (resolve: (value: number) => void) => resolve(3) } as PromiseLike<number>;
    return [await ctx.race({ later, inner }), await ctx.race({ eager, late: ctx.sleep("1h") })];
  });
  expect((await new World().run(flow)).output).toEqual([
    { key: "inner", value: { key: "branch", value: 2 } },
    { key: "eager", value: 3 },
  ]);
});

it("does not take its own release for a takeover", async () => {
  const { store } = new World();
  store.around = async (commit, apply) => {
    const result = await apply();
    if (commit.release) await deliverEvent(store, "r", "other").then(() => new Promise(setImmediate));
    return result;
  };
  let isLost = () => true;
  const flow = workflow("flow", (ctx) => ctx.waitForEvent("go"));
  await executeRun({ workflow: flow, runId: "r", store, onClaim: (claim) => (isLost = claim.isLost) });
  expect(isLost()).toBe(false);
});

it("is not hurt by a logger that rejects", async () => {
  // Vitest fails the file on an unhandled rejection.
  const logger = { ...console, info: (): unknown => Promise.reject(new Error("The collector is down.")) };
  const flow = workflow("flow", (ctx) => ctx.step("work", () => (ctx.log("working"), new Promise(setImmediate))));
  expect((await executeRun({ workflow: flow, runId: "r", store: new World().store, logger })).status).toBe("completed");
});
