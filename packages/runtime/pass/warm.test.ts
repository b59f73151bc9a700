import { expect, it, onTestFinished } from "vitest";
import type { Machine } from "../../core/machine/machine.ts";
import { WarmRuns } from "./warm.ts";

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
