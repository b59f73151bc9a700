import { INTERNAL_PREFIX, type RunRow } from "../../core/store/contract.ts";
import { after } from "../../core/time.ts";
import type { Subject } from "../receipts/receipts.ts";

// The first start creates the run, which holds a key derived from `by` and runs no code. Later starts go to its inbox.
// When they stop, one commit begins the run anew with the last input, and frees the key.

export interface Debounce {
  readonly periodMs: number;
  readonly maxMs?: number | undefined;
}

export const endOf = ({ periodMs, maxMs = Infinity }: Debounce, firstAt: number, lastAt: number): number =>
  Math.min(after(lastAt, periodMs), after(firstAt, maxMs));

export const isDebounceKey = (key: string | null): boolean => key?.startsWith(`${INTERNAL_PREFIX}debounce:`) === true;

export const isDebouncing = ({ key, holdsKey, finishedAt }: RunRow): boolean =>
  holdsKey && finishedAt === null && isDebounceKey(key);

/** Its fact is the id of the run that absorbed this start. */
export const foldedReceipt = (workflow: string, runId: string): Subject => ["folded", workflow, runId];
