import type { RunOutcome } from "../../dacapo/index.ts";

export interface ManualClock {
  ms: number;
  now(): number;
}

export function manualClock(ms: number): ManualClock {
  const clock = { ms, now: () => clock.ms };
  return clock;
}

/** Something that the world does to a run, and when. */
export type Stimulus = readonly [at: number, act: () => Promise<unknown>];

/** Makes a pass now, at each wake time and after each stimulus, until nothing more can happen. */
export async function drive(
  clock: ManualClock,
  stimuli: readonly Stimulus[],
  pass: () => Promise<RunOutcome>,
): Promise<RunOutcome> {
  const pending = [...stimuli];
  for (;;) {
    const outcome = await pass();
    const wakeAt = outcome.wakeAt === undefined ? Infinity : Date.parse(outcome.wakeAt);
    if (wakeAt <= clock.ms) throw new Error(`The pass left the run due: ${JSON.stringify(outcome)}`);
    const next = Math.min(wakeAt, pending[0]?.[0] ?? Infinity);
    if (next === Infinity) return outcome;
    clock.ms = next;
    while (pending[0]?.[0] === next) await pending.shift()?.[1]();
  }
}
