import { refusal, type WorkflowError } from "../core/errors.ts";

export { type Limits, resolveLimits } from "../core/limits.ts";
export type * from "../core/store/contract.ts";
export { INTERNAL_PREFIX, RUN_STATUSES } from "../core/store/contract.ts";
export { type Decision, decide, decideDue, type Facts, type RunChange } from "../core/store/decide.ts";
export {
  chunksFrom,
  fillsSlot,
  isDue,
  judgeStreamAppend,
  matchesQuery,
  newestFirst,
  readPart,
  reserveRate,
  type SlotsTaken,
  type StreamAppend,
} from "../core/store/rules.ts";
export { type AnswerTo, runToCreate, type Write } from "../core/store/writes.ts";
export type { Clock } from "../core/time.ts";

/** The runtime sends a call again after `store-unavailable`, and after none of the others. */
export function storeError(
  kind: "store-unavailable" | "store-refused" | "not-found" | "too-large" | "corrupt-log" | "validation",
  detail: string,
  cause?: unknown,
): WorkflowError {
  return refusal(kind, detail, cause);
}
