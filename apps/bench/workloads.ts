import assert from "node:assert/strict";
import { setTimeout as sleep } from "node:timers/promises";
import { type Engine, IN_FLIGHT, type Job } from "./engine.ts";
import { inFlight, median, type Size, timed, until } from "./measuring.ts";

export interface Workload {
  readonly title: string;
  readonly unit: "ms" | "steps/s";
  /** What dacapo is compared with, and how many times better than that it aims to be. */
  readonly aim: readonly [peer: "dbos" | "limit" | "graphile", times: number];
  /** `undefined` if the engine cannot do it. */
  measure(engine: Engine, size: Size): Promise<number | undefined>;
}

const sumOf = (steps: number) => (steps * (steps - 1)) / 2;

async function verified(engine: Engine, job: Job): Promise<void> {
  assert.equal(await engine.run?.(job), sumOf(job.steps));
}

/** Long enough for every engine to have begun its wait. */
const SETTLE_MS = 20;

export const WORKLOADS = {
  sequential: {
    title: "A step, of 1,000 in sequence",
    unit: "ms",
    aim: ["limit", 1 / 1.2],
    measure: async (engine, size) => (await timed(() => verified(engine, { steps: size(1000) }))) / size(1000),
  },
  pipelined: {
    title: "1,000 `pipelined` steps in sequence",
    unit: "ms",
    aim: ["dbos", 20],
    measure: (engine, size) => timed(() => verified(engine, { steps: size(1000), pipelined: true })),
  },
  throughput: {
    title: "2,000 runs of 10 steps, 200 in flight",
    unit: "steps/s",
    aim: ["dbos", 20],
    async measure(engine, size) {
      const ms = await timed(() => inFlight(size(2000), IN_FLIGHT, () => verified(engine, { steps: 10 })));
      return (size(2000) * 10 * 1000) / ms;
    },
  },
  wake: {
    title: "Event sent to run completed, median of 200",
    unit: "ms",
    aim: ["dbos", 2],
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
    aim: ["dbos", 50],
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
    aim: ["dbos", 40],
    measure: (engine, size) => timed(() => verified(engine, { steps: size(1000), parallel: true })),
  },
  drain: {
    title: "Add and drain 20,000 one-step jobs",
    unit: "ms",
    aim: ["graphile", 1 / 2],
    async measure({ queue }, size) {
      if (!queue) return undefined;
      const numbers = Array.from({ length: size(20_000) }, (_, n) => n);
      const left = new Set(numbers);
      const allRan = new Promise<void>(
        (resolve) => (queue.onJob = (n) => left.delete(n) && left.size === 0 && resolve()),
      );
      return timed(async () => {
        for (let from = 0; from < numbers.length; from += 10_000) await queue.add(numbers.slice(from, from + 10_000));
        await allRan;
        await until(async () => !(await queue.hasUnfinished()));
      });
    },
  },
  start: {
    title: "Job added to its start, when idle, median of 200",
    unit: "ms",
    aim: ["graphile", 1],
    async measure({ queue }, size) {
      if (!queue) return undefined;
      const times: number[] = [];
      for (let n = 0; n < size(200); n++) {
        await until(async () => !(await queue.hasUnfinished()));
        await sleep(SETTLE_MS);
        const started = new Promise<number>((resolve) => (queue.onJob = () => resolve(performance.now())));
        const began = performance.now();
        await queue.add([n]);
        times.push((await started) - began);
      }
      return median(times);
    },
  },
} satisfies Record<string, Workload>;

export type WorkloadName = keyof typeof WORKLOADS;
