import { describe, expect, it, vi } from "vitest";
import { z } from "zod";
import {
  cancelRun,
  defineEvent,
  getHistory,
  getRun,
  NondeterminismError,
  retryRun,
  waitForRun,
  workflow,
} from "../dacapo/index.ts";
import { SqliteEventStore } from "../stores/sqlite/index.ts";
import { createTestRuntime } from "./index.ts";

const DAY = 86_400_000;
const now = "2030-01-01T00:00:00Z";
const paid = defineEvent("paid", z.object({ cents: z.number() }));

const order = workflow("order", async (ctx, input: { id: string }) => {
  const payment = await ctx.waitForEvent(paid, { timeout: "7d" });
  if (!payment) return "expired";
  return ctx.step("ship", (): string => {
    throw new Error(`No carrier for ${input.id}.`);
  });
});

describe("virtual time", () => {
  it("fires a deadline at its instant, and not a millisecond before", async () => {
    const t = createTestRuntime({ workflows: [order], now });
    const started = await t.start(order, { id: "1" }, { runId: "o" });
    expect(started).toEqual({ runId: "o", status: "waiting", eventName: "paid", wakeAt: "2030-01-08T00:00:00.000Z" });
    await t.advance(7 * DAY - 1);
    expect((await t.outcome("o")).status).toBe("waiting");
    await t.advance(1);
    expect(await waitForRun(t.store, "o")).toEqual({ status: "completed", output: "expired" });
  });

  it("stops at each of five years of daily sleeps, and runs the function once", async () => {
    const executions = vi.fn();
    const daily = workflow("daily", async (ctx) => {
      executions();
      const days: number[] = [];
      while (days.length < 1826) days.push((await ctx.sleep("1d").then(ctx.now)) / DAY);
      return days;
    });
    const t = createTestRuntime({ now: 0 });
    const { runId } = await t.start(daily);
    await t.advance("2000d");
    expect((await t.outcome(runId)).output).toEqual(Array.from({ length: 1826 }, (_, day) => day + 1));
    expect(t.now()).toBe(2000 * DAY);
    expect(executions).toHaveBeenCalledOnce();
  });

  it("serves retry delays and children that were never listed", async () => {
    const flaky = workflow("flaky", (ctx) =>
      ctx.step("call", ({ attempt }) => (attempt < 3 ? Promise.reject(new Error("down")) : attempt), {
        retries: 5,
        retryDelay: "1h",
        backoff: 2,
      }),
    );
    const parent = workflow("parent", async (ctx) => [await ctx.child(flaky), await ctx.now()]);
    const t = createTestRuntime({ now: 0 });
    const { runId } = await t.start(parent);
    await t.advance("1d");
    expect((await t.outcome(runId)).output).toEqual([3, 3 * 3_600_000]);
  });

  it("waits for a body that does real I/O before it moves the clock", async () => {
    const slow = workflow("slow", async (ctx) => {
      const read = ctx.step("read", () => new Promise((resolve) => setTimeout(resolve, 30, "data")));
      return ctx.race({ read, late: ctx.sleep("1h") });
    });
    expect((await createTestRuntime().start(slow)).output).toEqual({ key: "read", value: "data" });
  });

  it("times out a body that really hangs", async () => {
    const hung = workflow("hung", (ctx) => ctx.step("call", () => new Promise(() => {}), { timeout: 20 }));
    expect((await createTestRuntime().start(hung)).error?.detail).toContain("Timed out after 20ms");
  });

  it("works under the test runner's fake timers", async () => {
    vi.useFakeTimers();
    try {
      const t = createTestRuntime();
      const { runId } = await t.start(order, { id: "1" });
      await t.advance("7d");
      expect((await t.outcome(runId)).output).toBe("expired");
    } finally {
      vi.useRealTimers();
    }
  });

  it("repeats ctx.random() and ctx.uuid() for a seed", async () => {
    const dice = workflow("dice", (ctx) => Promise.all([ctx.random(), ctx.uuid()]));
    const roll = async (seed: number) => (await createTestRuntime({ seed }).start(dice)).output;
    expect(await roll(1)).toEqual(await roll(1));
    expect(await roll(1)).not.toEqual(await roll(2));
  });
});

describe("step mocks", () => {
  it("replace a body, and can be replaced in turn", async () => {
    const t = createTestRuntime();
    const { runId } = await t.start(order, { id: "1" });
    t.mockStep("ship", () => Promise.reject(new Error("closed today")));
    expect((await t.deliver(runId, paid, { cents: 5 })).error?.detail).toContain("closed today");
    t.mockStep("ship", (step) => `${step.runId} attempt ${step.attempt}`);
    await retryRun(t.store, runId);
    expect((await t.outcome(runId)).output).toBe("order-1 attempt 1");
  });

  const guarded = workflow("guarded", async (ctx) => {
    const call = ctx.step("call", () => "real", { timeout: "30s", retries: 1 });
    return ctx.race({ call, stop: ctx.waitForEvent("stop") });
  });

  it("take virtual time, in which a step's timeout fires", async () => {
    const t = createTestRuntime();
    t.mockStep("call", () => "slow", { takes: "5m" });
    const { runId, status } = await t.start(guarded);
    expect(status).toBe("running");
    t.mockStep("call", ({ attempt }) => attempt, { takes: "10s" });
    await t.advance("40s");
    expect((await t.outcome(runId)).output).toEqual({ key: "call", value: 2 });
  });

  it("are overtaken by a delivery or a cancellation", async () => {
    const t = createTestRuntime();
    const mock = vi.fn();
    t.mockStep("call", mock, { takes: "20s" });
    const [first, second] = await Promise.all([t.start(guarded), t.start(guarded)]);
    expect((await t.deliver(first.runId, "stop", 1)).output).toEqual({ key: "stop", value: 1 });
    await cancelRun(t.store, second.runId);
    expect((await t.outcome(second.runId)).status).toBe("cancelled");
    await t.advance("1h");
    expect(mock).not.toHaveBeenCalled();
  });

  const counter = workflow("counter", (ctx) =>
    ctx.transaction("count", async (tx) => (await tx.query<{ n: number }>("select 41 + 1 as n")).rows[0]?.n),
  );

  it("stand in for a transaction, which otherwise needs a SQL store", async () => {
    const mocked = createTestRuntime();
    mocked.mockStep("count", () => 7);
    expect((await mocked.start(counter)).output).toBe(7);
    const real = createTestRuntime({ store: ({ clock }) => new SqliteEventStore(":memory:", { clock }) });
    expect((await real.start(counter)).output).toBe(42);
    await real.store.close();
  });
});

it("keeps a finished run, whatever its retention", async () => {
  const brief = workflow("brief", async () => 1, { retention: 0 });
  const t = createTestRuntime();
  const { runId } = await t.start(brief, undefined, { key: "k" });
  expect((await getHistory(t.store, runId)).map(({ type }) => type)).toEqual(["run-started", "run-completed"]);
  expect((await getRun(t.store, runId))?.key).toBe("k");
});

it("throws what would block a run", async () => {
  const foreign = workflow("foreign", () => new Promise((resolve) => setTimeout(resolve, 1)));
  await expect(createTestRuntime().start(foreign)).rejects.toThrow(NondeterminismError);
});

it("refuses bad input by name", async () => {
  const t = createTestRuntime({ workflows: [order] });
  const { runId } = await t.start(order, { id: "1" });
  await expect(t.advance("1 month")).rejects.toThrow("ambiguous");
  await expect(t.deliver("nobody", "paid")).rejects.toThrow('Unknown run "nobody"');
  await expect(t.deliver(runId, paid, { cents: "5" } as never)).rejects.toThrow("does not match its schema");
  await expect(t.start(workflow("order", async () => 1))).rejects.toThrow('Two workflows are named "order"');
  expect(() => t.mockStep("ship", 1 as never)).toThrow("Pass a function");
  expect(() => createTestRuntime({ workflow: order } as never)).toThrow('no option "workflow"');
  expect(() => createTestRuntime({ seed: 0.5 })).toThrow("whole number");
});
