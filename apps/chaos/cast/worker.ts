import { Scheduler } from "dacapo";
import { brief, noteError, store } from "./role.ts";
import { workflows } from "./workflows.ts";

new Scheduler({
  workflows: Object.values(workflows),
  store,
  owner: brief.name,
  concurrency: 64,
  intervalMs: 200,
  leaseMs: brief.leaseMs,
  onError: (runId, error) => (runId.startsWith("poison") && /is blocked/.test(String(error))) || noteError(error),
}).start();
