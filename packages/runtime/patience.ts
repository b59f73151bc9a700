import * as Effect from "effect/Effect";
import * as Schedule from "effect/Schedule";
import { messageOf, refusal, WorkflowError } from "../core/errors.ts";
import { monotonicMs } from "./scope.ts";

/** Whether to send a failed store call again, given how long it has been failing. */
export type Patience = (failingForMs: number) => boolean;

const BRIEF_MS = 2000;

/** For a caller who is waiting for an answer. */
export const briefly: Patience = (failingForMs) => failingForMs < BRIEF_MS;

const backoff = Schedule.jittered(Schedule.min([Schedule.exponential(10), Schedule.spaced(1000)]));

export const isTransient = (error: unknown): boolean =>
  !(error instanceof WorkflowError) || error.problem.status === 503;

export function asStoreError(error: unknown): WorkflowError {
  if (error instanceof WorkflowError) return error;
  const detail = `The store failed: ${messageOf(error)}. Nothing that it accepted is lost. Check it, then try again.`;
  return refusal("store-unavailable", detail, error);
}

/** Every store call is safe to repeat. `isRepeat` says that an earlier try may have been applied. */
export async function patiently<Value>(
  call: (isRepeat: boolean) => Promise<Value>,
  patience: Patience = briefly,
): Promise<Value> {
  try {
    return await call(false);
  } catch (error) {
    if (!isTransient(error)) throw error;
    const since = monotonicMs();
    return Effect.tryPromise({ try: () => call(true), catch: asStoreError }).pipe(
      Effect.retry({ schedule: backoff, while: (next) => isTransient(next) && patience(monotonicMs() - since) }),
      Effect.runPromise,
    );
  }
}
