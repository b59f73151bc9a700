import { NondeterminismError, Scheduler } from "dacapo";
import { brief, noteError, store } from "./role.ts";
import { workflows } from "./workflows.ts";

function isPlanned(runId: string, error: unknown): boolean {
  if (runId.startsWith("poison")) return /is blocked/.test(String(error));
  if (runId.startsWith("careless")) return error instanceof NondeterminismError || /as planned/.test(String(error));
  return runId.startsWith("revised") && brief.hasOldCode === true && error instanceof NondeterminismError;
}

new Scheduler({
  workflows: Object.values(workflows),
  store,
  owner: brief.name,
  concurrency: 64,
  intervalMs: 200,
  leaseMs: brief.leaseMs,
  onError: (runId, error) => isPlanned(runId, error) || noteError(error),
}).start();
