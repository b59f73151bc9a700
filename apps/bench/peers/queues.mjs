import { createPostgresBackend, Queue, Worker } from "bullmq";
import { Logger, makeWorkerUtils, run, WorkerPreset } from "graphile-worker";
import pg from "pg";
import { PgBoss } from "pg-boss";
import { IN_FLIGHT } from "../engine.ts";

// Each queue runs on Postgres, with the settings that its manual gives for throughput and for a quick start.

const onePool = (connectionString) =>
  new pg.Pool({ connectionString, max: 1 })
    .on("error", console.error)
    .on("connect", (client) => client.on("error", console.error));
const exists = (pool, rows) => async () => (await pool.query(`select from ${rows} limit 1`)).rowCount > 0;

/** With batching. It deletes a job that has completed. */
export async function graphile(connectionString) {
  const pool = onePool(connectionString);
  const batching = { localQueue: { size: 500 }, completeJobBatchDelay: 0, failJobBatchDelay: 0 };
  const runner = await run({
    preset: { extends: [WorkerPreset], worker: { connectionString, concurrentJobs: 24, maxPoolSize: 25, ...batching } },
    taskList: { job: ({ n }) => void queue.onJob(n) },
    logger: new Logger(() => () => {}),
    noHandleSignals: true,
  });
  const utils = await makeWorkerUtils({ pgPool: pool });
  // Statistics taken while its table is empty make its claims many times slower.
  await pool.query("alter table graphile_worker._private_jobs set (autovacuum_enabled = false)");
  const queue = {
    add: (numbers) => utils.addJobs(numbers.map((n) => ({ identifier: "job", payload: { n } }))),
    hasUnfinished: exists(pool, "graphile_worker._private_jobs"),
  };
  return { queue, close: () => runner.stop().then(() => pool.end()) };
}

export async function pgBoss(connectionString) {
  const pool = onePool(connectionString);
  const boss = new PgBoss({ connectionString, useListenNotify: true });
  await boss.start();
  await boss.createQueue("job", { notify: true });
  const queue = {
    add: (numbers) =>
      boss.insert(
        "job",
        numbers.map((n) => ({ data: { n } })),
      ),
    hasUnfinished: exists(pool, "pgboss.job where name = 'job' and state < 'completed'"),
  };
  const options = { batchSize: IN_FLIGHT, burstWhenBatchFull: true, pollingIntervalSeconds: 0.5 };
  await boss.work("job", options, async (jobs) => jobs.forEach(({ data }) => queue.onJob(data.n)));
  return { queue, close: () => boss.stop().then(() => pool.end()) };
}

export async function bullmq(connectionString) {
  const connection = { connectionString, migrate: true };
  const jobs = new Queue("job", { connection }, createPostgresBackend);
  await jobs.waitUntilReady();
  const queue = {
    add: (numbers) => jobs.addBulk(numbers.map((n) => ({ name: "job", data: { n } }))),
    hasUnfinished: async () => (await jobs.getJobCountByTypes("waiting", "active")) > 0,
  };
  const worker = new Worker(
    "job",
    async ({ data }) => void queue.onJob(data.n),
    { connection, concurrency: IN_FLIGHT },
    createPostgresBackend,
  );
  await worker.waitUntilReady();
  return { queue, close: () => worker.close().then(() => jobs.close()) };
}
