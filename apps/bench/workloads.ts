import assert from "node:assert/strict";
import { setTimeout as sleep } from "node:timers/promises";
import { type Engine, IN_FLIGHT, type Job } from "./engine.ts";
import { inFlight, median, type Size, timed } from "./measuring.ts";

export interface Workload {
  readonly title: string;
  readonly unit: "ms" | "steps/s";
  /** How many times better than DBOS dacapo aims to be. */
  readonly target: number;
  /** `undefined` if the engine cannot do it. */
  measure(engine: Engine, size: Size): Promise<number | undefined>;
}

const sumOf = (steps: number) => (steps * (steps - 1)) / 2;

async function verified(engine: Engine, job: Job): Promise<void> {
  assert.equal(await engine.run(job), sumOf(job.steps));
}

/** Long enough for every engine to have begun its wait. */
const SETTLE_MS = 20;

export const WORKLOADS = {
  sequential: {
    title: "A step, of 1,000 in sequence",
    unit: "ms",
    target: 3,
    measure: async (engine, size) => (await timed(() => verified(engine, { steps: size(1000) }))) / size(1000),
  },
  throughput: {
    title: "2,000 runs of 10 steps, 200 in flight",
    unit: "steps/s",
    target: 15,
    async measure(engine, size) {
      const ms = await timed(() => inFlight(size(2000), IN_FLIGHT, () => verified(engine, { steps: 10 })));
      return (size(2000) * 10 * 1000) / ms;
    },
  },
  wake: {
    title: "Event sent to run completed, median of 200",
    unit: "ms",
    target: 2,
    async measure(engine, size) {
      if (!engine.park) return undefined;
      const times: number[] = [];
      for (let n = 0; n < size(200); n++) {
        const wake = await engine.park();
        await sleep(SETTLE_MS);
        times.push(await timed(async () => assert.equal(await wake(n), n)));
      }
      return median(times);
    },
  },
  resume: {
    title: "Cold resume of 10,000 steps",
    unit: "ms",
    target: 50,
    async measure(engine, size) {
      const resume = await engine.record?.(size(10_000));
      if (!resume) return undefined;
      const began = performance.now();
      const { output, since = began } = await resume();
      assert.equal(output, sumOf(size(10_000)));
      return performance.now() - since;
    },
  },
  parallel: {
    title: "`Promise.all` of 1,000 steps",
    unit: "ms",
    target: 25,
    measure: (engine, size) => timed(() => verified(engine, { steps: size(1000), parallel: true })),
  },
} satisfies Record<string, Workload>;

export type WorkloadName = keyof typeof WORKLOADS;
