import { randomUUID } from "node:crypto";
import { OpenWorkflow } from "openworkflow";
import { BackendPostgres } from "openworkflow/postgres";
import { BackendSqlite } from "openworkflow/sqlite";
import { perform } from "../engine.ts";
import { until } from "../measuring.ts";

// Its workers and handles poll. Here they are driven by hand, so that no polling delay is counted against it.
// It allows a run 1,000 steps, so it has no cold resume of 10,000.
export async function openworkflow(target) {
  const backend = target.startsWith("postgres") ? await BackendPostgres.connect(target) : BackendSqlite.connect(target);
  const client = new OpenWorkflow({ backend });
  const steps = client.defineWorkflow({ name: "steps" }, ({ input, step }) =>
    perform(input, (n) => step.run({ name: `step-${n}` }, () => n)),
  );
  const waiter = client.defineWorkflow(
    { name: "waiter" },
    async ({ input, step }) => (await step.waitForSignal({ signal: input, timeout: "1h" })).data,
  );

  const results = new Map();
  const resultOf = (id) => results.get(id) ?? results.set(id, Promise.withResolvers()).get(id);
  const complete = backend.completeWorkflowRun.bind(backend);
  backend.completeWorkflowRun = async (params) => {
    const run = await complete(params);
    resultOf(run.id).resolve(run.output);
    return run;
  };
  const executeOne = async () => {
    const worker = client.newWorker({ concurrency: 1 });
    while ((await worker.tick()) === 0);
  };

  return {
    async run(job) {
      const { workflowRun } = await steps.run(job);
      await executeOne();
      return resultOf(workflowRun.id).promise;
    },
    async park() {
      const signal = randomUUID();
      const { id } = (await waiter.run(signal)).workflowRun;
      await executeOne();
      await until(async () => (await backend.getWorkflowRun({ workflowRunId: id })).workerId === null);
      return async (data) => {
        await client.sendSignal({ signal, data });
        await executeOne();
        return resultOf(id).promise;
      };
    },
    close: () => backend.stop(),
  };
}
