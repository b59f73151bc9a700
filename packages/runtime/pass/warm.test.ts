import { expect, it, onTestFinished, vi } from "vitest";
import type { Machine } from "../../core/machine/machine.ts";
import { deliverEvent, executeRun, workflow } from "../../dacapo/index.ts";
import { World } from "../fixtures/world.ts";
import { type WarmRun, WarmRuns } from "./warm.ts";

const CHARS = 100_000;

function cacheFor(runs: number) {
  const warm = new WarmRuns(runs * CHARS);
  onTestFinished(() => warm.clear());
  /** True if the run was warm. */
  return (runId: string) => {
    const wasWarm = warm.take(runId) !== undefined;
    warm.keep({ machine: { runId } as Machine, chars: CHARS });
    return wasWarm;
  };
}

it("keeps as many as fit of runs that wake in turn and outgrow it", () => {
  const wake = cacheFor(10);
  const round = () => Array.from({ length: 12 }, (_, n) => wake(`r${n}`)).filter(Boolean).length;
  expect([round(), round(), round()]).toEqual([0, 10, 10]);
});

it("makes room for a run that keeps waking, among runs that never do", () => {
  const wake = cacheFor(10);
  for (let n = 0; n < 10; n++) wake(`idle ${n}`);
  const wakes = Array.from({ length: 4 }, (_, n) => (wake(`new ${n}`), wake("busy")));
  expect(wakes).toEqual([false, false, true, true]);
});

it("counts a backlog that a run has carried into a new generation", async () => {
  const drain = workflow("drain", async (ctx): Promise<never> => {
    await ctx.waitForEvent("item");
    await ctx.sleep("1h");
    return ctx.continueAsNew(undefined);
  });
  const world = new World();
  const run = () => executeRun({ workflow: drain, runId: "r", store: world.store, warm: true });
  await run();
  for (let n = 0; n < 4; n++) await deliverEvent(world.store, "r", "item", "x".repeat(CHARS));
  await run();
  world.advance("1h");
  const keep = vi.spyOn(WarmRuns.prototype, "keep");
  await run();
  const [parked] = keep.mock.lastCall as [WarmRun];
  keep.mockRestore();

  const fits = (charsMax: number) => {
    const warm = new WarmRuns(charsMax);
    onTestFinished(() => warm.clear());
    warm.keep(parked);
    return warm.peek("r") !== undefined;
  };
  expect([parked.machine.generation, fits(2 * CHARS), fits(4 * CHARS)]).toEqual([1, false, true]);
});
