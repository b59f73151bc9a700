import { DRIFTS } from "./drift.ts";
import { CRASH_AFTER, CRASH_BEFORE } from "./faulty-store.ts";
import { draw, type Fault, type Plan, type Point, planOf, randomPlan } from "./schedule.ts";
import { shrink } from "./shrink.ts";
import type { Trial } from "./trial.ts";

/** Bounds the single faults other than crashes: their number, times the points that each run comes to. */
const SWEEP_POINTS_MAX = 30_000;
const SWEEP_MIN = 50;

const faultsAt = ({ kind, subject, options }: Point): Fault[] => options.map((option) => ({ kind, subject, option }));

/** One schedule for each thing that can go wrong in the calm run. The crashes are all there; the rest may be a sample. */
export function singleFaultPlans(points: readonly Point[], seed: number): Plan[] {
  const faults = points.flatMap(faultsAt);
  const isCrash = ({ option }: Fault) => option === CRASH_BEFORE || option === CRASH_AFTER;
  const isRare = ({ kind }: Fault) => kind === "ambient" || kind === "worker";
  const others = faults.filter((fault) => !isCrash(fault) && !isRare(fault));
  const share = Math.max(SWEEP_MIN, SWEEP_POINTS_MAX / points.length) / others.length;
  // After a real crash, the clock and the dice give new values.
  const drifts = faults.filter(({ option }) => option === DRIFTS);
  return [
    ...faults.filter(isRare).map((fault) => [fault]),
    ...faults.filter(isCrash).map((fault) => [fault, ...drifts]),
    ...others.filter(({ subject, option }) => draw(seed, subject, option) < share).map((fault) => [fault]),
  ].map(planOf);
}

/** Several faults at once. Each plan has a mix of its own, since some bugs need many of one kind and none of another. */
export function mixedPlan(points: readonly Point[], seed: number, index: number): Plan {
  const pick = (kind: string, rates: readonly number[]) => rates[Math.floor(draw(seed, index, kind) * rates.length)];
  const writes = Math.max(1, points.filter(({ kind }) => kind === "write").length);
  return randomPlan(draw(seed, index), {
    write: Math.min(0.4, (pick("write", [0, 1, 2, 5]) as number) / writes),
    step: pick("step", [0, 0.3, 0.8, 0.8]),
    delivery: pick("delivery", [0, 0.3, 0.7]),
    ambient: 0.7,
    worker: 0.3,
  });
}

/** The smallest schedule that fails in the same way. */
export function smallestFailure(failed: Trial, attempt: (plan: Plan) => Promise<Trial>): Promise<Trial> {
  return shrink(failed, async (faults) => {
    const trial = await attempt(planOf(faults));
    return trial.failure?.kind === failed.failure?.kind ? trial : undefined;
  });
}
