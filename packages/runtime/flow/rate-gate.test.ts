import * as fc from "fast-check";
import { expect, it, vi } from "vitest";
import { defineRate, type Rate, type RateOptions } from "../../core/rate.ts";
import * as dacapo from "../../dacapo/index.ts";
import { seeded } from "../../dev/seed.ts";
import { createTestRuntime } from "../../testing/index.ts";
import { fail, START, status, World } from "../fixtures/world.ts";
import { eventually, Link, serve } from "../scheduler/fixtures/fleet.ts";

const { cancelRun, executeRun, getRun, MemoryEventStore, startRun, workflow } = dacapo;

/** The most instants that any half-open window of this length holds. */
function mostWithin(windowMs: number, instants: readonly number[]): number {
  return Math.max(0, ...instants.map((from) => instants.filter((at) => from <= at && at < from + windowMs).length));
}

interface Call {
  readonly tenant: string;
  readonly steps?: number;
}

/** A workflow of parallel calls, which note when they began. */
function calling(rate: (call: Call) => Rate, now: () => number, name = "calls") {
  const began: { tenant: string; at: number }[] = [];
  const flow = workflow(
    name,
    async (ctx, call: Call) => {
      const body = () => void began.push({ tenant: call.tenant, at: now() });
      await Promise.all(Array.from({ length: call.steps ?? 1 }, () => ctx.step("call", body, { rate: rate(call) })));
    },
    { group: ({ tenant }) => tenant },
  );
  return { flow, began };
}

function inVirtualTime(options: RateOptions) {
  const t = createTestRuntime({ now: START });
  const rate = defineRate("api", options);
  const { flow, began } = calling(
    () => rate,
    () => t.now() - START,
  );
  return { t, rate, flow, began, times: () => began.map(({ at }) => at) };
}

it("lets a burst through, and then spaces attempts evenly", async () => {
  const { t, flow, times } = inVirtualTime({ limit: 10, per: "1s", burst: 3 });
  await t.start(flow, { tenant: "a", steps: 6 });
  await t.advance("1s");
  expect(times()).toEqual([0, 0, 0, 100, 200, 300]);
});

it("parks a long wait with its reservation, says why, and spends no retry or timeout", async () => {
  const t = createTestRuntime({ now: START });
  const rate = defineRate("api", { limit: 4, per: "1h" });
  const flow = workflow("flow", (ctx) =>
    ctx.step("call", ({ attempt }) => [attempt, t.now() - START], { rate, timeout: "1s" }),
  );
  await t.start(flow);
  const { runId } = await t.start(flow);
  expect(await getRun(t.store, runId)).toMatchObject({ heldBy: "rate", owner: null });
  await t.advance("15m");
  expect((await t.outcome(runId)).output).toEqual([1, 900_000]);
  expect((await getRun(t.store, runId))?.heldBy).toBeNull();
});

it("counts each retry, each key apart, and all workflows together", async () => {
  const t = createTestRuntime({ now: START });
  const rate = defineRate("api", { limit: 1, per: "1m" });
  const began: string[] = [];
  const define = (name: string, retries: number) =>
    workflow(name, (ctx, key: string) =>
      ctx.step("call", () => fail(String(began.push(`${key} ${t.now() - START}`))), { rate: rate.for(key), retries }),
    );
  await t.start(define("first", 1), "a");
  const second = define("second", 0);
  await t.start(second, "a");
  await t.start(second, "b");
  await t.advance("1h");
  expect(began).toEqual(["a 0", "b 0", "a 60000", "a 120000"]);
});

it("serves a small tenant, and an urgent run, ahead of a big tenant's backlog, which it does not keep waking", async () => {
  const { t, flow, began } = inVirtualTime({ limit: 4, per: "1m" });
  const claimed = vi.spyOn(t.store, "claimDue");
  for (let n = 0; n < 60; n++) await t.start(flow, { tenant: "big" });
  await t.start(flow, { tenant: "small" });
  await t.start(flow, { tenant: "urgent" }, { priority: 1 });
  await t.advance("20m");
  const placeOf = (tenant: string) => began.findIndex((each) => each.tenant === tenant);
  expect([began.length, began.at(-1)?.at]).toEqual([62, 61 * 15_000]);
  expect(placeOf("urgent")).toBeLessThan(placeOf("small"));
  expect(placeOf("small")).toBeLessThan(8);
  const claims = claimed.mock.settledResults.flatMap(({ value }) => value.claimed as unknown[]);
  expect(claims.length).toBeLessThan(62 * 5);
});

it("never begins more than limit + burst - 1 in a window, and begins them all", async () => {
  const terms = fc.record({
    limit: fc.integer({ min: 1, max: 7 }),
    per: fc.constantFrom(100, 1000, 60_000),
    burst: fc.integer({ min: 1, max: 4 }),
  });
  const starts = fc.array(
    fc.record({
      tenant: fc.constantFrom("a", "b"),
      steps: fc.integer({ min: 1, max: 4 }),
      thenPers: fc.constantFrom(0, 0, 0.3, 1.5),
    }),
    { maxLength: 10 },
  );
  const property = fc.asyncProperty(terms, starts, async (options, calls) => {
    const { t, flow, times } = inVirtualTime(options);
    for (const call of calls) {
      await t.start(flow, call);
      await t.advance(Math.round(call.thenPers * options.per));
    }
    await t.advance(options.per * 50);
    expect(times()).toHaveLength(calls.reduce((sum, { steps }) => sum + steps, 0));
    expect(mostWithin(options.per, times())).toBeLessThanOrEqual(options.limit + options.burst - 1);
  });
  await fc.assert(property, seeded({ numRuns: 40 }));
});

it("reserves again after an outage, in place of letting the missed attempts through together", async () => {
  const world = new World();
  const rate = defineRate("api", { limit: 6, per: "1h" });
  const { flow, began } = calling(
    () => rate,
    () => world.now,
  );
  for (let n = 0; n < 4; n++)
    await executeRun({ workflow: flow, runId: `r${n}`, store: world.store, input: { tenant: "a" } });
  world.advance("1d");
  await world.tick(flow);
  expect(began).toHaveLength(2);
});

it("keeps to the limit in real time, with two workers whose event loop stalls", async () => {
  const store = new MemoryEventStore();
  const rate = defineRate("api", { limit: 10, per: 200 });
  const { flow, began } = calling(() => rate, Date.now);
  for (let n = 0; n < 15; n++)
    await startRun({ workflow: flow, runId: `r${n}`, store, input: { tenant: `t${n % 3}`, steps: 3 } });
  for (let n = 0; n < 2; n++) serve({ workflows: [flow], store: new Link(store).store, concurrency: 4 });
  for (const stallMs of [15, 90, 40]) {
    await new Promise((resolve) => setTimeout(resolve, 120));
    for (const end = performance.now() + stallMs; performance.now() < end; );
  }
  await eventually(() => expect(began).toHaveLength(45));
  expect(
    mostWithin(
      200,
      began.map(({ at }) => at),
    ),
  ).toBeLessThanOrEqual(10);
});

it.each([500, 3_600_000])("begins no body for a run that is cancelled during a wait of %i ms", async (per) => {
  const { t, flow, began } = inVirtualTime({ limit: 1, per });
  await t.start(flow, { tenant: "a" });
  const { runId } = await t.start(flow, { tenant: "b" });
  await cancelRun(t.store, runId);
  expect((await t.outcome(runId)).status).toBe("cancelled");
  await t.advance("1d");
  expect(began).toHaveLength(1);
});

it("is refused by name on a store without rates, and fails no step", async () => {
  const world = new World();
  const store = { ...new Link(world.store).store, features: undefined };
  const rate = defineRate("api", { limit: 1, per: "1s" });
  const flow = workflow("flow", (ctx) => ctx.step("call", () => 1, { rate }));
  await expect(executeRun({ workflow: flow, runId: "r", store })).rejects.toMatchObject(status(501));
  const scheduler = new dacapo.Scheduler({ workflows: [flow], store, onError: () => {} });
  await scheduler.tick();
  world.advance("1s");
  await scheduler.tick();
  const message = expect.stringMatching(/rate "api".*feature "rates"/);
  expect(await getRun(store, "r")).toMatchObject({ blocked: { message }, wakeAt: world.iso("3s") });
});

it.each([
  [{ limit: 0, per: "1s" }, /limit of rate "api" is 0/],
  [{ limit: 1, per: 0 }, /per of rate "api" is 0/],
  [{ limit: 1 }, /per of rate "api"/],
  [{ limit: 1, per: "1s", burst: 1.5 }, /burst of rate "api" is 1.5/],
  [{ limit: 1, period: "1s" }, /no option "period"/],
])("refuses the terms %j", (options, message) => {
  expect(() => defineRate("api", options as RateOptions)).toThrow(message);
});
