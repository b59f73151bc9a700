import { quote, refusal, type WorkflowError } from "../../core/errors.ts";
import { inboxBytesOf } from "../../core/limits.ts";
import type { Append, EventStore } from "../../core/store/contract.ts";

/** A delivery's body, with what the store needs to hold the run's unconsumed ones to `limits.inboxBytes`. */
export function weighed({ features, limits }: EventStore, body: string): Pick<Append, "body" | "weight"> {
  if (!features?.inboxBytes) return { body };
  return { body, weight: { bytes: Buffer.byteLength(body), untakenBytesMax: inboxBytesOf(limits) } };
}

export function inboxFull({ features, limits }: EventStore, runId: string): WorkflowError {
  const count = `${limits.unconsumedDeliveries} deliveries`;
  const [most, names] = features?.inboxBytes
    ? [`${count} or ${inboxBytesOf(limits)} bytes`, "limits.unconsumedDeliveries or limits.inboxBytes"]
    : [count, "limits.unconsumedDeliveries"];
  return refusal(
    "too-large",
    `Run ${quote(runId)} has no room for this event: it may hold ${most} that it has not consumed. ` +
      `Let it catch up, or raise the store's ${names}.`,
  );
}
