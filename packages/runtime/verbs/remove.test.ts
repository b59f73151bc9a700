import { expect, it } from "vitest";
import {
  deleteRun,
  executeRun,
  getRun,
  listRuns,
  purgeRuns,
  startRun,
  waitForRun,
  workflow,
} from "../../dacapo/index.ts";
import { fail, status, World } from "../fixtures/world.ts";

const flow = (options = {}) =>
  workflow(
    "flow",
    async (ctx, how: string) => (how === "wait" ? ctx.waitForEvent("go") : how === "fail" ? fail("no") : how),
    options,
  );

it("deletes at retention 0 before the pass returns, and still hands the result to a waiter", async () => {
  const world = new World();
  await startRun({ workflow: flow(), runId: "r", store: world.store, input: "done" });
  const waiting = waitForRun(world.store, "r");
  expect((await world.run(flow({ retention: 0 }))).output).toBe("done");
  expect(await getRun(world.store, "r")).toBeNull();
  expect((await waiting).output).toBe("done");
  await expect(executeRun({ workflow: flow(), runId: "r", store: world.store, create: false })).rejects.toMatchObject(
    status(404),
  );
});

it("deletes a completed run at the end of its retention, and keeps a failed one", async () => {
  const world = new World();
  const kept = flow({ retention: "7d" });
  for (const input of ["done", "fail"]) await executeRun({ workflow: kept, runId: input, store: world.store, input });
  const left = async (after: string) => {
    world.advance(after);
    await world.tick(kept);
    return (await listRuns(world.store)).runs.map(({ runId }) => runId);
  };
  expect(await left("6d")).toEqual(["fail", "done"]);
  expect(await left("1d")).toEqual(["fail"]);
});

it("purges in batches what finished before the instant, and never an unfinished run", async () => {
  const world = new World();
  const { store } = world;
  const run = (runId: string, input: string) => executeRun({ workflow: flow(), runId, store, input });
  for (let n = 0; n < 450; n++) await run(`old-${n}`, n % 3 === 0 ? "fail" : "done");
  await run("waiting", "wait");
  world.advance("1d");
  await run("recent", "done");
  expect(await purgeRuns(store, { finishedBefore: world.now, status: "failed" })).toEqual({ deleted: 150 });
  expect(await purgeRuns(store, { finishedBefore: world.iso("1d") })).toEqual({ deleted: 300 });
  await expect(purgeRuns(store, {} as never)).rejects.toThrow("finishedBefore");
  await expect(deleteRun(store, "waiting")).rejects.toMatchObject(status(409));
  expect([await deleteRun(store, "recent"), await deleteRun(store, "recent")]).toEqual([true, false]);
  expect((await listRuns(store)).runs.map(({ runId }) => runId)).toEqual(["waiting"]);
});
