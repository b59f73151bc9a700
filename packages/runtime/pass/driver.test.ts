import { describe, expect, it, vi } from "vitest";
import { deliverEvent, executeRun, getHistory, getRun, NondeterminismError, workflow } from "../../dacapo/index.ts";
import type { WorkflowContext } from "../../dacapo/index.ts";
import { fail, gate, status, untilAborted, World } from "../fixtures/world.ts";

const named = (run: (ctx: WorkflowContext) => Promise<unknown>) => workflow("flow", run);
const steps = (...names: string[]) =>
  named(async (ctx) => {
    for (const name of names) await ctx.step(name, () => name);
    return ctx.waitForEvent("go");
  });

describe("changed code", () => {
  it.each([
    [["a", "c"], 'recorded step "b", but the code asked for step "c"'],
    [["a"], 'recorded step "b", but the code asked for waitForEvent "go"'],
    [["a", "x", "b"], 'recorded step "b", but the code asked for step "x"'],
    [["b", "a"], 'recorded step "a", but the code asked for step "b"'],
  ])("with the steps %j is refused, and the old code still finishes the run", async (names, message) => {
    const world = new World();
    await world.run(steps("a", "b"));
    await deliverEvent(world.store, "r", "go", 1);
    const [history, { updatedAt: _, ...row }] = [await world.log(), (await getRun(world.store, "r"))!];

    const error: unknown = await world.run(steps(...names)).catch((thrown: unknown) => thrown);
    expect(error).toBeInstanceOf(NondeterminismError);
    expect((error as Error).message).toContain(message);
    expect(await world.log()).toEqual(history);
    expect(await getRun(world.store, "r")).toMatchObject(row);
    expect((await world.run(steps("a", "b"))).output).toBe(1);
  });

  it("takes the old side of a patch where the log is older, and the new side elsewhere", async () => {
    const patched = named(async (ctx) => {
      const sides = [ctx.patched("p")];
      await ctx.step(sides[0] ? "new" : "a", () => {});
      await ctx.waitForEvent("go");
      return [...sides, ctx.patched("p")];
    });
    const [old, fresh] = [new World(), new World()];
    await old.run(steps("a"));
    await fresh.run(patched);
    for (const { store } of [old, fresh]) await deliverEvent(store, "r", "go");
    expect((await old.run(patched)).output).toEqual([false, true]);
    expect((await fresh.run(patched)).output).toEqual([true, true]);
  });

  it("of another workflow is refused by name", async () => {
    const world = new World();
    await world.run(steps());
    await expect(world.run(workflow("other", async () => 1))).rejects.toThrow('belongs to the workflow "flow"');
  });
});

it("names a foreign await, and keeps the results from before it", async () => {
  const world = new World();
  const body = vi.fn(() => 1);
  const flow = (pause: boolean) =>
    named(async (ctx) => {
      const value = await ctx.step("before", body);
      if (pause) await new Promise((resolve) => setTimeout(resolve, 5));
      return value;
    });
  await expect(world.run(flow(true))).rejects.toThrow("awaited something that is not a ctx call");
  expect((await world.run(flow(false))).output).toBe(1);
  expect(body).toHaveBeenCalledTimes(1);
});

it("parks without throwing, so catch and finally see nothing", async () => {
  const seen: string[] = [];
  const flow = named(async (ctx) => {
    try {
      await ctx.sleep("1h");
    } catch {
      seen.push("catch");
    } finally {
      seen.push("finally");
    }
  });
  expect((await new World().run(flow)).status).toBe("sleeping");
  expect(seen).toEqual([]);
});

it("keeps a branch's rejection from the host, whose own rejections are still reported", async () => {
  const listeners = process.listeners("unhandledRejection");
  const unhandled: unknown[] = [];
  process.removeAllListeners("unhandledRejection").on("unhandledRejection", (reason) => unhandled.push(reason));
  try {
    const flow = named(async (ctx) => {
      void (async () => ctx.step("branch", () => fail("ignored")))();
      await ctx.step("host", () => void Promise.reject("the host's own"));
      await ctx.step("pause", () => new Promise((resolve) => setTimeout(resolve, 5)));
    });
    expect((await new World().run(flow)).status).toBe("completed");
    expect(unhandled).toEqual(["the host's own"]);
  } finally {
    process.removeAllListeners("unhandledRejection");
    for (const listener of listeners) process.on("unhandledRejection", listener);
  }
});

it("awaits and records started steps before the run ends", async () => {
  const world = new World();
  const flow = named(async (ctx) => void ctx.step("stray", () => new Promise((resolve) => setTimeout(resolve, 5))));
  await world.run(flow);
  expect((await world.log()).slice(-2)).toEqual(["step-completed stray", "run-completed"]);
});

it("writes ctx.log once, and not again on replay", async () => {
  const { store } = new World();
  const logger = { debug: vi.fn(), info: vi.fn(), warn: vi.fn(), error: vi.fn() };
  const flow = named(async (ctx) => {
    ctx.log("first", { n: 1 });
    await ctx.waitForEvent("go");
    ctx.log.warn("second");
    await ctx.waitForEvent("never");
  });
  await executeRun({ workflow: flow, runId: "r", store, logger });
  await deliverEvent(store, "r", "go");
  for (let pass = 0; pass < 2; pass++) await executeRun({ workflow: flow, runId: "r", store, logger });
  expect(logger.info.mock.calls).toEqual([["first", { runId: "r", workflow: "flow", n: 1 }]]);
  expect(logger.warn).toHaveBeenCalledTimes(1);
});

describe("a run's timeout", () => {
  it("wakes a waiting run, and fails it after its compensations", async () => {
    const world = new World();
    const undo = vi.fn();
    const run = async (ctx: WorkflowContext) => {
      await ctx.step("hold", () => 1, { compensate: undo });
      await ctx.waitForEvent("never");
    };
    const flow = workflow("flow", run, { timeout: "30d" });
    expect(await world.run(flow)).toEqual({ status: "waiting", eventName: "never", wakeAt: world.iso("30d") });
    world.advance("30d");
    await world.tick(flow);
    expect((await getRun(world.store, "r"))?.error?.detail).toContain("budget");
    expect(undo).toHaveBeenCalledTimes(1);
  });

  it("signals a running step", async () => {
    const world = new World();
    const run = (ctx: WorkflowContext) => ctx.step("long", ({ signal }) => (world.advance("1s"), untilAborted(signal)));
    expect((await world.run(workflow("flow", run, { timeout: "1s" }))).error?.status).toBe(504);
  });
});

it("fails a run whose history reaches the limit, and says what to do", async () => {
  const flow = named(async (ctx) => {
    for (;;) await ctx.step("again", () => 1);
  });
  expect((await new World({ historyEvents: 50 }).run(flow)).error?.detail).toContain("ctx.continueAsNew()");
});

describe("under a faulty store", () => {
  it("sends each commit again after a lost answer, and appends nothing twice", async () => {
    const [world, undisturbed] = [new World(), new World()];
    const answered = new WeakSet<object>();
    world.store.around = async (commit, apply) => {
      const result = await apply();
      return answered.has(commit) ? result : (answered.add(commit), fail("connection reset"));
    };
    for (const each of [world, undisturbed]) {
      expect(await each.run(steps("a", "b"))).toEqual({ status: "waiting", eventName: "go" });
      await deliverEvent(each.store, "r", "go", 1);
      expect(await each.run(steps("a", "b"))).toEqual({ status: "completed", output: 1 });
    }
    expect(await world.log()).toEqual(await undisturbed.log());
  });

  it("reports an outage as 503, and never as the run's failure", async () => {
    const world = new World();
    world.store.around = async ({ text }, apply) => (text.includes("step-completed") ? fail("down") : apply());
    const request = { workflow: steps("a"), runId: "r", store: world.store, leaseMs: 30 };
    await expect(executeRun(request)).rejects.toMatchObject(status(503));
    world.store.around = undefined;
    world.advance(30);
    expect((await executeRun(request)).status).toBe("waiting");
  });
});

it("aborts the steps of an executor that was taken over, and writes nothing more", async () => {
  const world = new World();
  const [started, aborted] = [gate(), gate()];
  let bodies = 0;
  const flow = named(async (ctx) =>
    ctx.step("work", ({ signal }) => {
      if (++bodies > 1) return "second";
      started.open();
      return untilAborted(signal).catch(() => (aborted.open(), "first"));
    }),
  );
  const first = world.run(flow);
  await started.opened;
  world.advance("31s");
  expect((await world.run(flow)).output).toBe("second");
  await aborted.opened;
  expect((await first).output).toBe("second");
  expect(await world.log()).toHaveLength(4);
});

describe("a delivery that races the end of a pass", () => {
  it("is seen before the run parks", async () => {
    const world = new World();
    world.store.around = async (_, apply) => {
      world.store.around = undefined;
      await deliverEvent(world.store, "r", "go", "just in time");
      return apply();
    };
    expect((await world.run(steps())).output).toBe("just in time");
  });

  it("is listed by the final event, and a stream of them cannot keep the run from ending", async () => {
    const world = new World();
    let accepted = 0;
    world.store.around = async (_, apply) => {
      await deliverEvent(world.store, "r", "noise").then(
        () => accepted++,
        () => {},
      );
      return apply();
    };
    expect((await world.run(named(async () => 1))).output).toBe(1);
    const final = (await getHistory(world.store, "r")).find((event) => event.type === "run-completed");
    expect(accepted).toBeGreaterThan(1);
    expect(final?.data.unconsumed).toHaveLength(accepted);
  });
});

describe("continueAsNew", () => {
  const counter = workflow("counter", async (ctx, seen: unknown[]): Promise<unknown[]> => {
    const item = await ctx.waitForEvent("item");
    return item === "end" ? [...seen, await ctx.waitForEvent("early")] : ctx.continueAsNew([...seen, item]);
  });

  it("carries buffered events and accepted ids over, and resumes from the current generation only", async () => {
    const world = new World();
    const { store } = world;
    await world.run(counter, []);
    await deliverEvent(store, "r", "early", "kept");
    for (let item = 0; item < 100; item++) await deliverEvent(store, "r", "item", item, { id: `i${item}` });
    await deliverEvent(store, "r", "early", "also kept");
    await world.run(counter);

    expect(await getRun(store, "r")).toMatchObject({ generation: 100, waits: [{ id: "item#0.100" }] });
    expect(await world.log()).toEqual([
      "run-started",
      "event-waiting item",
      "event-received early",
      "event-received early",
    ]);
    expect((await getHistory(store, "r", { generations: "all" })).length).toBeGreaterThan(400);
    expect(await deliverEvent(store, "r", "item", 0, { id: "i0" })).toEqual({ status: "duplicate" });
    await deliverEvent(store, "r", "item", "end");
    expect((await world.run(counter)).output).toEqual([...Array(100).keys(), "kept"]);
  });

  it("gives each generation its own idempotency keys", async () => {
    const flow = workflow("flow", async (ctx, keys: string[]): Promise<string[]> => {
      const all = [...keys, await ctx.step("key", (step) => step.idempotencyKey)];
      return all.length < 3 ? ctx.continueAsNew(all) : all;
    });
    expect(new Set((await new World().run(flow, [])).output).size).toBe(3);
  });
});
