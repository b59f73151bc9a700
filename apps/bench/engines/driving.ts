import { randomUUID } from "node:crypto";
import type * as Dacapo from "dacapo";
import { IN_FLIGHT, type Job, type OpenEngine, perform, type Queue } from "../engine.ts";
import { until } from "../measuring.ts";

/** The two ways to use one release of dacapo. */
export function enginesOf(
  release: typeof Dacapo,
  openStore: (target: string) => Dacapo.EventStore,
  pipelined?: Dacapo.StepOptions,
): Record<"direct" | "scheduled", OpenEngine> {
  const { deliverEvent, executeRun, Scheduler, startRun, startRuns, waitForRun, workflow } = release;
  const steps = workflow("steps", async (ctx, job: Job & { waits?: boolean }) => {
    const sum = await perform(job, (n) => ctx.step("step", () => n, job.pipelined ? pipelined : undefined));
    return job.waits ? sum + (await ctx.waitForEvent<number>("go")) : sum;
  });

  /** Through `executeRun`, which replays from the top at each call. */
  const direct: OpenEngine = async (target) => {
    const store = openStore(target);
    const parked = async (count: number) => {
      const runId = randomUUID();
      await executeRun({ workflow: steps, runId, store, input: { steps: count, waits: true } });
      const send = (payload: number) => deliverEvent(store, runId, "go", payload);
      return { send, resume: () => executeRun({ workflow: steps, runId, store, create: false }) };
    };
    return {
      run: async (input) => (await executeRun({ workflow: steps, runId: randomUUID(), store, input })).output,
      async park() {
        const { send, resume } = await parked(0);
        return async (payload) => (await send(payload).then(resume)).output;
      },
      async record(count) {
        const { send, resume } = await parked(count);
        await send(0);
        return async () => ({ output: (await resume()).output });
      },
      close: () => store.close(),
    };
  };

  /** Through `startRun`, a `Scheduler` and `waitForRun`. */
  const scheduled: OpenEngine = async (target) => {
    const store = openStore(target);
    const job = workflow("job", (ctx, n: number) => ctx.step("step", () => queue.onJob(n)));
    const queue: Queue = {
      onJob() {},
      add: (numbers) =>
        startRuns({ workflow: job, store, runs: numbers.map((input) => ({ runId: randomUUID(), input })) }),
      hasUnfinished: async () => (await store.list({ statuses: ["pending", "running"], limit: 1 })).length > 0,
    };
    const scheduler = new Scheduler({ workflows: [steps, job], store, concurrency: IN_FLIGHT }).start();
    const start = async (input: Job & { waits?: boolean }) =>
      (await startRun({ workflow: steps, runId: randomUUID(), store, input })).runId;
    return {
      queue,
      run: async (input) => (await waitForRun(store, await start(input))).output,
      async park() {
        const runId = await start({ steps: 0, waits: true });
        await until(async () => (await store.get(runId))?.status === "waiting");
        const result = waitForRun(store, runId);
        return async (payload) => (await deliverEvent(store, runId, "go", payload).then(() => result)).output;
      },
      close: () => scheduler.stop().then(() => store.close()),
    };
  };

  return { direct, scheduled };
}
