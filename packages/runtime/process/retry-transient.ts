import { messageOf, refusal, WorkflowError } from "../../core/errors.ts";
import { monotonicMs, yieldIfDue } from "./scope.ts";

/** Whether to send a failed store call again, given how long it has been failing. */
export type KeepTrying = (failingForMs: number, error: unknown) => boolean;

const CALLER_WAITS_MS = 2000;

/** For a caller who is waiting for an answer. */
export const whileCallerWaits: KeepTrying = (failingForMs) => failingForMs < CALLER_WAITS_MS;

export const isTransient = (error: unknown): boolean =>
  !(error instanceof WorkflowError) || error.problem.status === 503;

function asStoreError(error: unknown): WorkflowError {
  if (error instanceof WorkflowError) return error;
  const detail = `The store failed: ${messageOf(error)}. Nothing that it accepted is lost. Check it, then try again.`;
  return refusal("store-unavailable", detail, error);
}

/** Every store call is safe to repeat. `isRepeat` says that an earlier try may have been applied. */
export async function retryTransient<Value>(
  call: (isRepeat: boolean) => Promise<Value>,
  keepTrying: KeepTrying = whileCallerWaits,
): Promise<Value> {
  try {
    const value = await call(false);
    // A store may answer without leaving the microtask queue, and then a burst of calls would starve lease renewals.
    const pause = yieldIfDue();
    if (pause) await pause;
    return value;
  } catch (error) {
    return retryAfter(error, call, keepTrying);
  }
}

/** The rest of `retryTransient`, for a call whose first try threw `thrown`. */
export function retryAfter<Value>(
  thrown: unknown,
  call: (isRepeat: boolean) => Promise<Value>,
  keepTrying: KeepTrying,
): Promise<Value> {
  if (!isTransient(thrown)) return Promise.reject(thrown);
  const since = monotonicMs();
  const goesOn = (error: unknown) => isTransient(error) && keepTrying(monotonicMs() - since, error);
  // The first repeat goes at once: most often a connection was lost, and the next one works.
  const repeat = async () => call(true);
  return repeat()
    .catch(async (error: unknown) => {
      if (!goesOn(error)) throw error;
      return (await import("./backoff.ts")).withBackoff(repeat, goesOn);
    })
    .catch((error: unknown) => Promise.reject(asStoreError(error)));
}
