import { randomUUID } from "node:crypto";
import { deliverEvent, type EventStore, executeRun, Scheduler, startRun, waitForRun, workflow } from "dacapo";
import { PostgresEventStore } from "dacapo/postgres";
import { SqliteEventStore } from "dacapo/sqlite";
import { IN_FLIGHT, type Job, type OpenEngine, perform } from "../engine.ts";
import { until } from "../measuring.ts";

export const steps = workflow("steps", async (ctx, job: Job & { waits?: boolean }) => {
  const sum = await perform(job, (n) => ctx.step("step", () => n));
  return job.waits ? sum + (await ctx.waitForEvent<number>("go")) : sum;
});

const openStore = (target: string): EventStore =>
  target.startsWith("postgres") ? new PostgresEventStore(target) : new SqliteEventStore(target);

/** Through `executeRun`, which replays from the top at each call. */
export const direct: OpenEngine = async (target) => {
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
export const scheduled: OpenEngine = async (target) => {
  const store = openStore(target);
  const scheduler = new Scheduler({ workflows: [steps], store, concurrency: IN_FLIGHT }).start();
  const start = async (input: Job & { waits?: boolean }) =>
    (await startRun({ workflow: steps, runId: randomUUID(), store, input })).runId;
  return {
    run: async (job) => (await waitForRun(store, await start(job))).output,
    async park() {
      const runId = await start({ steps: 0, waits: true });
      await until(async () => (await store.get(runId))?.status === "waiting");
      const result = waitForRun(store, runId);
      return async (payload) => (await deliverEvent(store, runId, "go", payload).then(() => result)).output;
    },
    close: () => scheduler.stop().then(() => store.close()),
  };
};
