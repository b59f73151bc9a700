import { expect, test } from "vitest";
import { z } from "zod";
import {
  cancelRun,
  deleteRun,
  listRuns,
  type RunFailure,
  retryRun,
  startRun,
  type WorkflowContext,
  type WorkflowOptions,
  workflow,
} from "../../dacapo/index.ts";
import { atEveryWrite, mortalTick } from "../fixtures/deaths.ts";
import { fail, World } from "../fixtures/world.ts";

function failing(run: (ctx: WorkflowContext) => Promise<unknown>, options: WorkflowOptions = {}) {
  const world = new World();
  const told = new Map<string, RunFailure>();
  const job = workflow("job", run, {
    ...options,
    onFailure: (ctx, failure) => ctx.step("tell", ({ idempotencyKey }) => void told.set(idempotencyKey, failure)),
  });
  return { world, store: world.store, job, told: () => [...told.values()] };
}

const declined = (ctx: WorkflowContext) => ctx.step("charge", () => fail("declined"));

test("each failure starts one run of NAME:onFailure, with the input's types and the problem", async () => {
  const { world, store, job, told } = failing(declined, { input: z.object({ at: z.date() }), group: () => "g" });
  const input = { at: new Date(0) };
  const { error } = await world.run(job, input);
  await world.run(job);
  await world.tick(job);
  expect(told()).toEqual([{ runId: "r", input, error }]);
  await retryRun(store, "r");
  await world.tick(job);
  const handled = { status: "completed", group: "g" };
  expect((await listRuns(store, { workflow: "job:onFailure" })).runs).toMatchObject([handled, handled]);
});

test("a timeout is a failure, and a cancellation is none", async () => {
  const { world, store, job, told } = failing((ctx) => ctx.waitForEvent("never"), { timeout: "1h" });
  for (const runId of ["late", "cancelled"]) await startRun({ workflow: job, store, runId });
  await cancelRun(store, "cancelled");
  await world.tick(job);
  world.advance("1h");
  await world.tick(job);
  expect(told()).toMatchObject([{ runId: "late", error: { status: 504 } }]);
});

test("retrying a failed compensation is no new failure", async () => {
  const { world, store, job, told } = failing(async (ctx) => {
    await ctx.step("reserve", () => {}, { compensate: () => fail("stuck") });
    await declined(ctx);
  });
  await world.run(job);
  await retryRun(store, "r");
  await world.tick(job);
  expect(told()).toHaveLength(1);
});

test.each([
  ["a worker", async () => {}, 1],
  ["deleteRun", deleteRun, 1],
  ["retryRun", retryRun, 2],
] as const)(
  "whichever write a worker dies at, %s that comes next leaves no failure unhandled",
  async (_, next, failures) => {
    await atEveryWrite(async (die) => {
      const { world, store, job, told } = failing(declined);
      await startRun({ workflow: job, store, runId: "r" });
      await mortalTick(die(store), job);
      const hasFailed = (await store.get("r"))?.status === "failed";
      if (hasFailed) await next(store, "r");
      world.advance("1m");
      await world.tick(job);
      expect(told()).toHaveLength(hasFailed ? failures : 1);
    });
  },
);
