import { expect, it, vi } from "vitest";
import { defineRate, getRun, listRuns, Scheduler, setSchedule, startRuns, workflow } from "../dacapo/index.ts";
import { fail, START, World } from "../runtime/fixtures/world.ts";
import { createTestRuntime, simulate } from "./index.ts";

it("keeps limits, turns and priority in virtual time", async () => {
  const flow = workflow("flow", (ctx, _: string) => ctx.step("work", () => {}), {
    group: (tenant) => tenant,
    concurrency: { total: 1 },
  });
  const t = createTestRuntime({ workflows: [flow], now: START });
  const ends: string[] = [];
  t.mockStep("work", ({ runId }) => ends.push(`${runId} ${(t.now() - START) / 60_000}`), { takes: "1m" });
  const runs = ["a1", "a2", "a3"].map((runId) => ({ runId, input: "a" }));
  await startRuns({ workflow: flow, store: t.store, runs });
  await t.advance(1);
  await t.start(flow, "b", { runId: "b1" });
  await t.start(flow, "a", { runId: "urgent", priority: 1 });
  await t.start(flow, "c", { runId: "later", startAt: START + 3_600_000 });
  await t.advance("2h");
  expect(ends.slice(0, 2).concat(ends.slice(4))).toEqual(["a1 1", "urgent 2", "a3 5", "later 61"]);
});

it("stops at each tick of a schedule and at the end of a debounce", async () => {
  const seen: string[] = [];
  const note = (what: string) => () => void seen.push(`${what} ${(t.now() - START) / 60_000}`);
  const hourly = workflow("hourly", (ctx) => ctx.step("note", note("hourly")), { schedule: { every: "1h" } });
  const debounce = { by: () => "all", period: "10m" };
  const folded = workflow("folded", (ctx, input: string) => ctx.step("note", note(input)), { debounce });
  const made = workflow("made", (ctx) => ctx.step("note", note("made")));
  const t = createTestRuntime({ workflows: [hourly, made], now: START });
  await setSchedule(t.store, "made", { workflow: made, cron: "30 1 * * *" });
  await t.start(folded, "first");
  await t.advance("5m");
  await t.start(folded, "last");
  await t.advance("2h");
  expect(seen).toEqual(["last 15", "hourly 60", "made 90", "hourly 120"]);
});

it("runs onFailure with its mocks", async () => {
  const flow = workflow("flow", (ctx) => ctx.step("work", () => fail("down")), {
    onFailure: (ctx) => ctx.step("page", () => "real"),
  });
  const t = createTestRuntime({ workflows: [flow] });
  t.mockStep("page", () => "mocked");
  await t.start(flow);
  const [handler] = (await listRuns(t.store, { workflow: "flow:onFailure" })).runs;
  expect((await t.outcome(handler?.runId ?? "")).output).toBe("mocked");
});

it("simulates a workflow that has every option", async () => {
  const rate = defineRate("api", { limit: 2, per: "10s" });
  const flow = workflow(
    "flow",
    async (ctx) => {
      for (let n = 0; n < 2; n++) await ctx.step("call", ({ write }) => write(n), { rate });
      fail("declined");
    },
    {
      group: () => "a",
      concurrency: { perGroup: 1 },
      tags: () => ({ tenant: "a" }),
      debounce: { by: () => "all", period: "1m" },
      schedule: { every: "1m" },
      onFailure: (ctx) => ctx.step("page", () => {}),
    },
  );
  const report = await simulate({
    workflow: flow,
    runs: 10,
    invariant: async ({ store, runId }) => {
      const { runs } = await listRuns(store, { workflow: "flow:onFailure" });
      expect([runs.map(({ status }) => status), (await getRun(store, runId))?.group]).toEqual([["completed"], "a"]);
    },
  });
  expect(report.outcomes).toEqual({ failed: report.runs });
});

it("keeps a schedule's own runs out of a scheduler's hooks", async () => {
  const world = new World();
  const flow = workflow("flow", async () => null, { schedule: { every: "1h" } });
  const [onRunStart, record] = [vi.fn(), vi.fn(async (_: string, name: string) => name)];
  const scheduler = new Scheduler({ workflows: [flow], store: world.store, onRunStart, index: { record } });
  await scheduler.tick();
  world.advance("1h");
  await scheduler.tick();
  expect([onRunStart.mock.calls.length, record.mock.calls.map(([, name]) => name)]).toEqual([1, ["flow"]]);
});
