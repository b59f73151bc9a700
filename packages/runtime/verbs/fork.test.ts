import { expect, test } from "vitest";
import {
  deliverEvent,
  executeRun,
  forkRun,
  getHistory,
  getRun,
  listRuns,
  waitForRun,
  workflow,
} from "../../dacapo/index.ts";
import { fail, status, World } from "../fixtures/world.ts";

test("a fork keeps the earlier results, a child's and an event's too, and runs the rest with new keys", async () => {
  const world = new World();
  const { store } = world;
  const ran: string[] = [];
  const keys = new Set<string>();
  const child = workflow("child", (ctx) => ctx.step("child's", () => ran.push("child")));
  const order = workflow(
    "order",
    async (ctx, input: string) => {
      const large = await ctx.step("large", () => (ran.push("large"), "x".repeat(300_000)));
      const earlier = [input, large.length, await ctx.child(child), await ctx.waitForEvent("ok")];
      for (const n of [0, 1])
        await ctx.step("pay", ({ idempotencyKey }) => void (ran.push(`pay ${n}`), keys.add(idempotencyKey)));
      return earlier;
    },
    { group: () => "g", tags: (input) => ({ input }), timeout: "1h" },
  );
  await executeRun({ workflow: order, store, runId: "r", key: "k", input: "in" });
  await deliverEvent(store, "r", "ok", "yes");
  await world.tick(order, child);
  const before = await getHistory(store, "r");
  world.advance("1d");
  ran.length = 0;

  const { runId } = await forkRun(store, "r", { from: { step: "pay", n: 1 } });
  await world.tick(order, child);
  expect(await waitForRun(store, runId)).toEqual({ status: "completed", output: ["in", 300_000, 2, "yes"] });
  expect([ran, keys.size]).toEqual([["pay 1"], 3]);
  expect(await getRun(store, runId)).toMatchObject({ key: null, group: "g", tags: { input: "in" } });
  expect(await getHistory(store, "r")).toEqual(before);
});

test("a fork that fails undoes its own steps only", async () => {
  const world = new World();
  const undone: string[] = [];
  const saga = workflow("saga", async (ctx) => {
    for (const name of ["hotel", "flight"]) await ctx.step(name, () => {}, { compensate: () => undone.push(name) });
    if (ctx.runId !== "r") fail("no");
  });
  await world.run(saga);
  await forkRun(world.store, "r", { from: "flight" });
  await world.tick(saga);
  expect(undone).toEqual(["flight"]);
});

test("a repeat makes no second fork, and a taken id, an unknown step and an unknown run are refused", async () => {
  const world = new World();
  const { store } = world;
  await world.run(workflow("two", async (ctx) => [await ctx.step("a", () => 1), await ctx.step("b", () => 2)]));
  for (const _ of [1, 2]) expect(await forkRun(store, "r", { from: "b", runId: "f" })).toEqual({ runId: "f" });
  for (const options of [{ from: "a", runId: "f" }, { from: "a", runId: "r" }, { from: "c" }]) {
    await expect(forkRun(store, "r", options)).rejects.toMatchObject(status(409));
  }
  await expect(forkRun(store, "nobody", { from: "a" })).rejects.toMatchObject(status(404));
  await expect(forkRun(store, "r", {} as never)).rejects.toMatchObject(status(400));
  expect((await listRuns(store)).runs).toHaveLength(2);
});
