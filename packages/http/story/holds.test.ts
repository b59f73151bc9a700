import { expect, it } from "vitest";
import { defineRate, retryRun, startRun, workflow } from "../../dacapo/index.ts";
import { createWorld, EPOCH } from "../fixtures/world.ts";

it("says what holds a run, until the hold ends", async () => {
  const rate = defineRate("api", { limit: 1, per: "1h" });
  const calls = workflow("calls", async (ctx) => {
    await ctx.step("first", () => 1, { rate });
    await Promise.all([ctx.step("second", () => 2, { rate }), ctx.waitForEvent("go")]);
  });
  const index = workflow("index", async () => {}, { debounce: { by: () => "doc", period: "30s" } });
  const { store, clock, start, story, timeline } = createWorld();
  await start(calls);
  await startRun({ store, workflow: calls, runId: "later", startAt: EPOCH + 60_000 });
  for (const runId of ["edit-1", "edit-2"]) await startRun({ store, workflow: index, runId });

  expect(await story()).toMatchObject({
    sentence: `Held by a step's rate limit, and goes on or asks again in 1h. Waiting for the event "go", with no deadline.`,
    action: "send",
  });
  expect((await story("later")).sentence).toBe("Held until its start time, in 1m.");
  expect((await story("edit-1")).sentence).toBe(
    "Held by its debounce. It starts in 30s, unless another start puts that off.",
  );
  expect((await timeline("edit-1")).spans).toMatchObject([{ name: "start absorbed", note: "edit-2" }]);
  clock.ms += 80_000;
  expect((await story("later")).sentence).toBe("Due for 20s, and no worker has taken it.");
});

it("follows a run that undoes steps and goes on, and offers to retry its later failure", async () => {
  const order = workflow("order", async (ctx) => {
    await ctx.step("reserve", () => 1, { compensate: () => null });
    await ctx.compensate();
    await ctx.step("apologise", () => Promise.reject(new Error("No mail today")));
  });
  const { start, story, timeline } = createWorld();
  await start(order);
  expect((await timeline()).spans.map(({ kind, name, state }) => `${kind} ${name}: ${state}`)).toEqual([
    "step reserve: completed",
    "mark compensate(): completed",
    "compensation reserve: completed",
    "step apologise: failed",
  ]);
  expect((await story()).action).toBe("retry");
});

it("follows a child that is started again, after its parent timed out and was retried", async () => {
  const child = workflow("child", (ctx) => ctx.waitForEvent("never"));
  const parent = workflow("parent", (ctx) => ctx.child(child), { timeout: "1h" });
  const { store, start, work, timeline } = createWorld(parent, child);
  await start(parent);
  await work();
  await work(3_600_000);
  const [first] = (await timeline()).spans;
  expect(first).toMatchObject({ kind: "child", state: "dropped" });
  await retryRun(store, "r");
  await work();
  const [second] = (await timeline()).open;
  expect(second).toMatchObject({
    id: first?.id,
    state: "waiting",
    childRunId: expect.not.stringMatching(`^${first?.childRunId}$`),
  });
});
