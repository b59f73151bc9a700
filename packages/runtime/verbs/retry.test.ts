import * as v from "valibot";
import { expect, it, vi } from "vitest";
import { defineEvent, deliverEvent, getRun, retryRun, workflow } from "../../dacapo/index.ts";
import { fail, status, World } from "../fixtures/world.ts";

const failingOnce = (value: unknown) =>
  vi
    .fn<() => unknown>()
    .mockImplementationOnce(() => fail("once"))
    .mockReturnValue(value);

it("tries the failed step afresh, appends only, and keeps every other result", async () => {
  const world = new World();
  const [before, sibling, flaky] = [
    vi.fn(() => 1),
    vi.fn(async () => new Promise(setImmediate).then(() => 2)),
    failingOnce(3),
  ];
  const flow = workflow("flow", async (ctx) => [
    await ctx.step("before", before),
    ...(await Promise.all([ctx.step("sibling", sibling), ctx.step("flaky", flaky)])),
  ]);
  expect((await world.run(flow)).status).toBe("failed");
  const failed = await world.log();
  await retryRun(world.store, "r");
  expect(await getRun(world.store, "r")).toMatchObject({
    status: "pending",
    retries: 1,
    error: null,
    finishedAt: null,
  });
  expect((await world.run(flow)).output).toEqual([1, 2, 3]);
  expect((await world.log()).slice(0, failed.length)).toEqual(failed);
  expect([before, sibling, flaky].map(({ mock }) => mock.calls.length)).toEqual([1, 1, 2]);
});

it("follows the error's cause past a step in catch, which does not run again", async () => {
  const world = new World();
  const [flaky, alert] = [failingOnce("ok"), vi.fn()];
  const flow = workflow("flow", async (ctx) => {
    try {
      return await ctx.step("flaky", flaky);
    } catch (cause) {
      await ctx.step("alert", alert);
      throw new Error("gave up", { cause });
    }
  });
  await world.run(flow);
  await retryRun(world.store, "r");
  expect((await world.run(flow)).output).toBe("ok");
  expect(alert).toHaveBeenCalledTimes(1);
});

it("retries the step that is named, where the error has no cause", async () => {
  const world = new World();
  const flaky = failingOnce("ok");
  const flow = workflow("flow", async (ctx) => {
    const result = await ctx.step("flaky", flaky).catch(() => undefined);
    await ctx.step("after", () => {});
    return result ?? fail("no result");
  });
  await world.run(flow);
  await retryRun(world.store, "r");
  expect((await world.run(flow)).status).toBe("failed");
  await expect(retryRun(world.store, "r", { step: "after" })).rejects.toThrow('no failed step or child named "after"');
  await retryRun(world.store, "r", { step: "flaky" });
  expect((await world.run(flow)).output).toBe("ok");
});

it("lets corrected code past a bug, with the event that it had consumed", async () => {
  const world = new World();
  const flow = (use: (payload: unknown) => unknown) =>
    workflow("flow", async (ctx) => use(await ctx.waitForEvent("go")));
  await world.run(flow(() => fail("bug")));
  await deliverEvent(world.store, "r", "go", 7);
  await world.run(flow(() => fail("bug")));
  await retryRun(world.store, "r");
  expect((await world.run(flow((payload) => payload))).output).toBe(7);
});

it("grants a run that timed out its budget again", async () => {
  const world = new World();
  const flow = workflow("flow", async (ctx) => ctx.waitForEvent("go"), { timeout: "1h" });
  await world.run(flow);
  world.advance("2h");
  await world.run(flow);
  await retryRun(world.store, "r");
  expect(await world.run(flow)).toEqual({ status: "waiting", eventName: "go", wakeAt: world.iso("3h") });
});

it("refuses a run that is unknown, waiting or completed", async () => {
  const world = new World();
  const flow = workflow("flow", async (ctx) => ctx.waitForEvent("go"));
  await expect(retryRun(world.store, "r")).rejects.toMatchObject(status(404));
  await world.run(flow);
  await expect(retryRun(world.store, "r")).rejects.toMatchObject(status(409));
  await deliverEvent(world.store, "r", "go");
  await world.run(flow);
  await expect(retryRun(world.store, "r")).rejects.toMatchObject(status(409));
});

it("refuses a run whose row says failed while its log does not", async () => {
  const world = new World();
  await world.run(workflow("flow", async (ctx) => ctx.waitForEvent("go")));
  await world.store.append({
    runId: "r",
    id: "x",
    body: '{"v":2,"type":"retry-requested","data":{}}',
    patch: { status: "failed", finishedAt: 1 },
  });
  await expect(retryRun(world.store, "r")).rejects.toThrow("is no final event");
});

it("gives a race the same winner at every retry, although the loser's result is kept too", async () => {
  const world = new World();
  const slow = vi.fn(async () => new Promise(setImmediate).then(() => "slow"));
  const flow = workflow("flow", async (ctx) => {
    const winner = await ctx.race({ slow: ctx.step("slow", slow), quick: ctx.step("quick", () => "quick") });
    throw new Error(JSON.stringify(winner));
  });
  for (let retries = 0; retries < 4; retries++) {
    expect((await world.run(flow)).error?.detail).toMatch(/^(?!.*slow).*quick/);
    await retryRun(world.store, "r");
  }
  expect(slow).toHaveBeenCalledTimes(1);
});

it("blocks a retried run whose wait now refuses the event that was kept for it, until its schema accepts it", async () => {
  const world = new World();
  const flowOf = (schema: v.GenericSchema, isMended: boolean) =>
    workflow("flow", async (ctx) => {
      const payload = await ctx.waitForEvent(defineEvent("go", schema));
      return isMended ? payload : fail("not yet");
    });
  await world.run(flowOf(v.unknown(), false));
  await deliverEvent(world.store, "r", "go", 7);
  expect((await world.run(flowOf(v.unknown(), false))).status).toBe("failed");
  await retryRun(world.store, "r");
  await expect(world.run(flowOf(v.string(), true))).rejects.toThrow("a recorded value fails its schema");
  expect((await world.run(flowOf(v.number(), true))).output).toBe(7);
});
