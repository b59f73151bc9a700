import type { EventStore } from "../core/store/contract.ts";
import { outcomeOfRow } from "../runtime/reading/outcome.ts";
import type { RunOutcome } from "../runtime/types.ts";
import { requireRow } from "../runtime/verbs/store.ts";

/** Where a run stands, without executing it. */
export async function readOutcome<Output>(store: EventStore, runId: string): Promise<RunOutcome<Output>> {
  return (await outcomeOfRow(store, await requireRow(store, runId))) as RunOutcome<Output>;
}
