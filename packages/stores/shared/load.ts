import { checkId } from "../../core/limits.ts";
import { decoder } from "../../core/log/decode.ts";
import type { WorkflowEvent } from "../../core/log/events.ts";
import type { StoreReader } from "../../core/store/contract.ts";

/** Every generation of a run's log, and then its inbox. Empty for an unknown run. */
export async function loadEvents(store: Pick<StoreReader, "read">, runId: string): Promise<WorkflowEvent[]> {
  const request = { runId: checkId(runId, "run id"), logFrom: 0, inboxFrom: 0 };
  const { log, inbox } = await store.read(request);
  return [...decoder.log(runId, log, 0, 0), ...decoder.inbox(runId, inbox, 0, 0)];
}
