import { describe, expect, it, vi } from "vitest";
import { z } from "zod";
import {
  deleteRun,
  deliverEvent,
  executeRun,
  getRun,
  listRuns,
  startRun,
  waitForRun,
  workflow,
} from "../../dacapo/index.ts";
import { fail, status, World } from "../fixtures/world.ts";

const echo = workflow("echo", async (ctx, input: unknown) => [input, await ctx.waitForEvent("go")]);

it("only enqueues, and is idempotent by id and by key", async () => {
  const { store } = new World();
  const start = (runId: string, key?: string) => startRun({ workflow: echo, runId, store, key });
  expect(await start("a", "k")).toEqual({ created: true, runId: "a" });
  expect(await start("a")).toEqual({ created: false, runId: "a" });
  expect(await start("b", "k")).toEqual({ created: false, runId: "a" });
  expect(await getRun(store, { key: "k" })).toMatchObject({ runId: "a", status: "pending" });
  await expect(executeRun({ workflow: echo, runId: "b", store, key: "k" })).rejects.toThrow('held by run "a"');
  await expect(startRun({ workflow: workflow("other", async () => 1), runId: "a", store })).rejects.toMatchObject(
    status(409),
  );
});

it.each([
  ["completion frees", {}, false, true],
  ["holdKey keeps", { holdKey: true }, false, false],
  ["failure keeps", {}, true, false],
])("%s the key, and deleting frees it", async (_, options, fails, isFree) => {
  const { store } = new World();
  const flow = workflow("flow", async () => fails && fail("no"), options);
  await executeRun({ workflow: flow, runId: "a", store, key: "k" });
  expect((await getRun(store, { key: "k" })) === null).toBe(isFree);
  await deleteRun(store, "a");
  expect((await startRun({ workflow: flow, runId: "b", store, key: "k" })).created).toBe(true);
});

it("validates new input, and resumes with the recorded input", async () => {
  const world = new World();
  const flow = workflow("flow", async (ctx, { at }) => [at.getTime(), await ctx.waitForEvent("go")], {
    input: z.object({ at: z.date() }),
  });
  await expect(world.run(flow)).rejects.toMatchObject(status(422));
  expect(await getRun(world.store, "r")).toBeNull();
  await world.run(flow, { at: new Date(1) });
  await deliverEvent(world.store, "r", "go", 2);
  expect((await world.run(flow)).output).toEqual([1, 2]);
});

it.each([
  [{ runId: "" }, "run id is empty"],
  [{ runId: "x".repeat(513) }, "limit is 512"],
  [{ runId: "a\0" }, "NUL"],
  [{ key: 5 }, "key is 5"],
  [{ store: undefined }, "not a dacapo store"],
  [{ workflow: () => {} }, "Expected a workflow"],
  [{ leaseMs: 0 }, "leaseMs is 0"],
  [{ inputs: 1 }, 'no option "inputs"'],
])("refuses %j by name", async (change, message) => {
  const options = { workflow: echo, runId: "r", store: new World().store, ...change };
  await expect(executeRun(options as never)).rejects.toThrow(message);
});

it("refuses tx and ctx.transaction by name on a store without SQL", async () => {
  const world = new World();
  const [{ store }, tx] = [world, { query: async () => {} }];
  await expect(startRun({ workflow: echo, runId: "r", store, tx })).rejects.toThrow("tx option needs a SQL store");
  await expect(deliverEvent(store, "r", "go", 1, { tx })).rejects.toThrow("tx option needs a SQL store");
  const flow = workflow("flow", async (ctx) => ctx.transaction("write", () => 1));
  expect((await world.run(flow)).error?.detail).toContain('ctx.transaction("write") needs a SQL store');
});

describe("executeRun", () => {
  it("handles what onClaim delivers, and gives the run back if it throws", async () => {
    const world = new World();
    const request = { workflow: echo, runId: "r", store: world.store, input: 1 };
    await executeRun(request);
    await expect(executeRun({ ...request, onClaim: () => fail("refused") })).rejects.toThrow("refused");
    expect(await getRun(world.store, "r")).toMatchObject({ status: "waiting", owner: null, wakeAt: null });
    const onClaim = () => deliverEvent(world.store, "r", "go", 2, { wait: true });
    expect((await executeRun({ ...request, onClaim })).output).toEqual([1, 2]);
  });

  it("replays from the top unless it is asked to stay warm", async () => {
    const { store } = new World();
    const top = vi.fn();
    const flow = workflow("flow", async (ctx) => (top(), ctx.waitForEvent("never")));
    for (const warm of [false, false, true, true, true]) await executeRun({ workflow: flow, runId: "r", store, warm });
    expect(top).toHaveBeenCalledTimes(3);
  });
});

it("lists newest first, in pages, by filter", async () => {
  const world = new World();
  const { store } = world;
  for (const runId of ["a1", "a2", "b:1"])
    await executeRun({ workflow: echo, runId, store }).then(() => world.advance(1));
  await startRun({ workflow: echo, runId: "b2", store });
  const ids = async (options: object) => (await listRuns(store, options)).runs.map(({ runId }) => runId);
  const { next } = await listRuns(store, { limit: 2 });
  expect(await listRuns(store, { limit: 2, after: next })).toMatchObject({
    runs: [{ runId: "a2" }, { runId: "a1" }],
    next: null,
  });
  expect(await ids({ status: "pending" })).toEqual(["b2"]);
  expect(await ids({ waitingFor: "go", search: "b" })).toEqual(["b:1"]);
  await expect(ids({ status: "done" })).rejects.toThrow('no status "done"');
  await expect(ids({ after: "junk" })).rejects.toThrow("no cursor");
});

it("stops waiting for a run at the timeout or the signal", async () => {
  const world = new World();
  await expect(waitForRun(world.store, "r")).rejects.toMatchObject(status(404));
  await world.run(echo);
  await expect(waitForRun(world.store, "r", { timeout: 10 })).rejects.toMatchObject(status(408));
  await expect(waitForRun(world.store, "r", { signal: AbortSignal.timeout(10) })).rejects.toMatchObject({
    name: "TimeoutError",
  });
});
