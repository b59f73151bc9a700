import { refusal, type WorkflowError } from "../../core/errors.ts";

export function closedError(): WorkflowError {
  return refusal("store-refused", "This store has been closed. Close it only after its last use.");
}

/** Runs `start` at the first call and shares its result. After a failure, the next call runs it again. */
export function untilItWorks<Value>(start: () => Promise<Value>): () => Promise<Value> {
  let started: Promise<Value> | undefined;
  return () =>
    (started ??= start().catch((error: unknown) => {
      started = undefined;
      throw error;
    }));
}
