import { DBOS } from "@dbos-inc/dbos-sdk";
import { perform } from "../engine.ts";

export async function dbos(url) {
  let enteredAt = 0;
  let onWaiting;
  const steps = DBOS.registerWorkflow(
    async (job) => {
      enteredAt = performance.now();
      return perform(job, (n) => DBOS.runStep(async () => n, { name: "step" }));
    },
    { name: "steps" },
  );
  const waiter = DBOS.registerWorkflow(
    async () => {
      onWaiting();
      return DBOS.recv("go", 3600);
    },
    { name: "waiter" },
  );
  DBOS.setConfig({
    name: "bench",
    systemDatabaseUrl: url,
    systemDatabasePoolSize: 20,
    enableOTLP: false,
    tracingEnabled: false,
    runAdminServer: false,
    logLevel: "error",
  });
  await DBOS.launch();

  return {
    run: (job) => steps(job),
    async park() {
      const waiting = new Promise((resolve) => (onWaiting = resolve));
      const handle = await DBOS.startWorkflow(waiter)();
      await waiting;
      const result = handle.getResult();
      return (payload) => DBOS.send(handle.workflowID, payload, "go").then(() => result);
    },
    // A fork replays the recorded steps as a recovery does. Its copying and queueing are left out of the timing.
    async record(count) {
      const handle = await DBOS.startWorkflow(steps)({ steps: count });
      await handle.getResult();
      return async () => {
        const fork = await DBOS.forkWorkflow(handle.workflowID, count);
        return { output: await fork.getResult({ pollingIntervalMs: 20 }), since: enteredAt };
      };
    },
    close: () => DBOS.shutdown(),
  };
}
