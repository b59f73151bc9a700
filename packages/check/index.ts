import type { CheckDeployOptions } from "./options.ts";
import type { DeployReport } from "./report.ts";

/**
 * Replays every unfinished run against `workflows`, and says which of them that code would block. It runs no step and
 * writes nothing. It rejects if the runs cannot be read, as when the store has never been set up.
 */
export async function checkDeploy(options: CheckDeployOptions): Promise<DeployReport> {
  // Loaded here, so that workers do not pay for it.
  return (await import("./check.ts")).runCheck(options);
}
