import { AsyncLocalStorage } from "node:async_hooks";
import { describe, expect, it, vi } from "vitest";
import { defineRate } from "../../core/rate.ts";
import {
  cancelRun,
  deliverEvent,
  executeRun,
  getRun,
  retryRun,
  type WorkflowContext,
  workflow,
} from "../../dacapo/index.ts";
import { SqliteEventStore } from "../../stores/sqlite/index.ts";
import { createTestRuntime } from "../../testing/index.ts";
import { fail, gate, status, World } from "../fixtures/world.ts";
import { Claim } from "./claim.ts";

describe("ctx.compensate", () => {
  const booking = (undone: string[]) => (ctx: WorkflowContext, name: string) =>
    ctx.step(name, () => name, { compensate: () => (name === "stuck" ? fail("Too late.") : undone.push(name)) });

  it("undoes each step once, tells of failures, and leaves a later failure to be retried", async () => {
    const undone: string[] = [];
    const book = booking(undone);
    let isDown = true;
    const trip = workflow("trip", async (ctx) => {
      for (const name of ["hotel", "stuck", "car"]) await book(ctx, name);
      const failed = [await ctx.compensate(), await ctx.compensate()];
      await ctx.step("apologise", () => isDown && fail("Mail is down."));
      return failed;
    });
    const world = new World();
    expect(await world.run(trip)).toMatchObject({ status: "failed" });
    isDown = false;
    await retryRun(world.store, "r");
    expect(await world.run(trip)).toEqual({
      status: "completed",
      output: [[{ step: "stuck", message: "Too late." }], []],
    });
    expect(undone).toEqual(["car", "hotel"]);
  });

  it("refuses to retry a failure from before it", async () => {
    const trip = workflow("trip", async (ctx) => {
      await booking([])(ctx, "hotel");
      await ctx.step("pay", () => fail("Declined.")).finally(ctx.compensate);
    });
    const world = new World();
    await world.run(trip);
    await expect(retryRun(world.store, "r")).rejects.toMatchObject(status(409));
  });

  it("undoes only its own arm's steps, and hears out a step that lost before undoing it", async () => {
    const undone: string[] = [];
    const book = booking(undone);
    const slow = gate<string>();
    const trip = workflow("trip", async (ctx) => {
      await book(ctx, "outer");
      await ctx.race({
        loser: (own) =>
          own.step("slow", ({ signal }) => (signal.addEventListener("abort", () => slow.open("late")), slow.opened), {
            compensate: (result) => undone.push(`slow with ${result}`),
          }),
        winner: (own) => book(own, "inner").then(own.compensate),
      });
      await ctx.step("between", () => undone.push("between"));
      await ctx.compensate();
    });
    expect(await new World().run(trip)).toMatchObject({ status: "completed" });
    expect(undone).toEqual(["inner", "between", "slow with late", "outer"]);
  });
});

describe("state and tags", () => {
  it("can be added under a waiting run, and outlast generations and the end", async () => {
    const importer = (isDeployed: boolean) =>
      workflow("import", async (ctx, page: number): Promise<unknown> => {
        if (isDeployed && page === 0) ctx.setTags({ customer: "c-7", phase: "reading" });
        if (isDeployed) ctx.setState({ page });
        await ctx.waitForEvent("page");
        if (page === 0) return ctx.continueAsNew(1);
        ctx.setTags({ phase: null });
        ctx.setState("done");
        return ctx.info;
      });
    const world = new World();
    await world.run(importer(false), 0);
    await world.run(importer(true));
    const tags = { customer: "c-7", phase: "reading" };
    expect(await getRun(world.store, "r")).toMatchObject({ state: { page: 0 }, tags, status: "waiting" });
    for (const _ of [0, 1]) await deliverEvent(world.store, "r", "page");
    const info = {
      workflow: "import",
      key: null,
      parent: null,
      generation: 1,
      startedAt: world.iso(0),
      scheduledAt: null,
    };
    expect(await world.run(importer(true))).toEqual({ status: "completed", output: info });
    const run = await getRun(world.store, "r");
    expect([run?.state, run?.tags]).toEqual(["done", { customer: "c-7" }]);
  });

  it.each<[RegExp, (ctx: WorkflowContext) => void]>([
    [/65538 bytes, and the limit is 65536/, (ctx) => ctx.setState("x".repeat(65_536))],
    [/Map/, (ctx) => ctx.setState(new Map())],
    [/tag "n" of ctx.setTags is 7/, (ctx) => ctx.setTags({ n: 7 as never })],
    [/65 tags/, (ctx) => Array.from({ length: 65 }, (_, n) => ctx.setTags({ [n]: "x" }))],
  ])("are refused with %s", async (detail, call) => {
    const outcome = await new World().run(workflow("bad", async (ctx) => void call(ctx)));
    expect(outcome.error?.detail).toMatch(detail);
  });
});

it("spends neither a retry nor the timeout while a rate holds a step", async () => {
  const rate = defineRate("api", { limit: 1, per: "1h" });
  const caller = workflow("caller", (ctx) =>
    Promise.all([0, 1].map(() => ctx.step("call", ({ attempt }) => attempt, { rate, timeout: 1 }))),
  );
  const runtime = createTestRuntime({ workflows: [caller] });
  const { runId } = await runtime.start(caller);
  expect(await getRun(runtime.store, runId)).toMatchObject({ status: "sleeping", heldBy: "rate" });
  await runtime.advance("1h");
  expect(await executeRun({ workflow: caller, runId, store: runtime.store })).toMatchObject({ output: [1, 1] });
});

it.each(["is cancelled", "times out", "wins a race"])("gives up a step that hangs, once its run %s", async (how) => {
  const undo = vi.fn<(result: unknown) => void>();
  const hung = workflow(
    "hung",
    (ctx) => {
      const call = ctx.step("call", () => new Promise(() => {}), { compensate: undo });
      return ctx.race({ call, gaveUp: ctx.sleep(how === "wins a race" ? "1s" : "1h") });
    },
    { timeout: how === "times out" ? "1s" : undefined },
  );
  const world = new World();
  // The grace passes at once.
  const pause = vi.spyOn(Claim.prototype, "pause").mockResolvedValue();
  const outcome = world.run(hung);
  await vi.waitUntil(() => world.store.commits.length > 0);
  if (how === "is cancelled") await cancelRun(world.store, "r");
  world.advance("1s");
  expect((await outcome).status).toBe({ "is cancelled": "cancelled", "times out": "failed" }[how] ?? "completed");
  expect(pause).toHaveBeenCalledExactlyOnceWith(20_000, expect.anything());
  pause.mockRestore();
  expect(undo.mock.calls.map(([result]) => result)).toEqual(how === "wins a race" ? [] : [undefined]);
});

describe("pipelined steps", () => {
  it("share commits, and are durable before an ordinary step starts", async () => {
    const world = new World();
    const sum = workflow("sum", async (ctx) => {
      for (let n = 0; n < 2000; n++) await ctx.step("add", () => n, { pipelined: true });
      return ctx.step("pay", async () => (await world.store.get("r"))?.logLength);
    });
    expect(await world.run(sum)).toEqual({ status: "completed", output: 4002 });
    expect(world.store.commits.length).toBeLessThan(500);
    expect(Math.max(...world.store.commits.map(({ count }) => count))).toBeLessThanOrEqual(1001);
  });

  it("are committed while a later one is still running", async () => {
    const world = new World();
    const slow = workflow("slow", async (ctx) => {
      await ctx.step("quick", () => {}, { pipelined: true });
      const untilDurable = () => vi.waitUntil(async () => (await world.log()).includes("step-completed quick"), 20_000);
      return ctx.step("slow", untilDurable, { pipelined: true });
    });
    expect(await world.run(slow)).toEqual({ status: "completed", output: true });
  });
});

it("frees the bytes of the deliveries that a run has consumed", async () => {
  const world = new World();
  const reader = workflow("reader", async (ctx) => [await ctx.waitForEvent("x"), await ctx.waitForEvent("never")]);
  await world.run(reader);
  await deliverEvent(world.store, "r", "kept", "é");
  const kept = (await world.store.get("r"))?.untakenBytes;
  await deliverEvent(world.store, "r", "x", { "€": "𝄞", 1: [0.1] }, { id: "1", by: "ada" });
  await world.run(reader);
  expect(kept).toBeGreaterThan(0);
  expect((await world.store.get("r"))?.untakenBytes).toBe(kept);
});

it("lays what the code set around a call over the context of the caller who resumes it", async () => {
  const [tenant, request] = [new AsyncLocalStorage<string>(), new AsyncLocalStorage<string>()];
  const seen = () => `${tenant.getStore()} ${request.getStore()}`;
  const billing = workflow("billing", async (ctx) => {
    const inside = await tenant.run("north", () => ctx.waitForEvent("go").then(() => ctx.step("bill", seen)));
    return [inside, await ctx.step("after", seen)];
  });
  const world = new World();
  const run = (name: string) => tenant.run(name, () => request.run(name, () => world.run(billing)));
  await run("first");
  await deliverEvent(world.store, "r", "go");
  expect((await run("second")).output).toEqual(["north second", "second second"]);
});

it("gives up a transaction that hangs past its run's deadline", async () => {
  const pause = vi.spyOn(Claim.prototype, "pause").mockResolvedValue();
  const clock = { ms: 0, now: () => clock.ms };
  const store = new SqliteEventStore(":memory:", { clock });
  const hang = () => ((clock.ms = 1), new Promise(() => {}));
  const hung = workflow("hung", (ctx) => ctx.transaction("post", hang), { timeout: 1 });
  expect(await executeRun({ workflow: hung, runId: "r", store })).toMatchObject({ status: "failed" });
  pause.mockRestore();
  await store.close();
});

it("stops a run that sets tags on a store without search, and keeps the result before the call", async () => {
  const world = new World();
  Object.defineProperty(world.store, "features", { value: undefined });
  const charge = vi.fn<() => void>();
  const tagger = workflow("tagger", async (ctx) => {
    await ctx.step("charge", charge);
    ctx.setTags({ charged: "yes" });
  });
  for (const _ of [1, 2]) await expect(world.run(tagger)).rejects.toMatchObject(status(501));
  expect(charge).toHaveBeenCalledOnce();
});
