import type { FinalEvent } from "../../core/log/events.ts";
import type { EventStore, RunRow } from "../../core/store/contract.ts";
import { startFailureHandler } from "../failures/on-failure.ts";
import { handOver, mayOweSuccessor } from "../successors/hand-over.ts";

/** Starts the runs that a finished run's worker would have, for a caller who is about to delete or reopen it. */
export async function startOwedRuns(store: EventStore, row: RunRow, final: FinalEvent): Promise<void> {
  if (final.type === "run-failed") await startFailureHandler(store, row, final, true);
  if (mayOweSuccessor(final)) await handOver(store, row, final);
}
