import * as Data from "effect/Data";
import type * as Cause from "effect/Cause";
import { NondeterminismError, type ProblemDetails, WorkflowError } from "../core/errors.ts";

interface Fields {
  readonly message: string;
  readonly problem: ProblemDetails;
  readonly cause: WorkflowError;
}

type Tagged<Tag extends string> = new (fields: Fields) => Cause.YieldableError & Fields & { readonly _tag: Tag };

const tagged = <Tag extends string>(tag: Tag) => Data.TaggedError(tag)<Fields> as Tagged<Tag>;

/** 404: there is no such run. */
export class RunNotFound extends tagged("RunNotFound") {}
/** 409: the run's state does not allow it, as when it has finished. */
export class RunConflict extends tagged("RunConflict") {}
/** 409: the code does not do what the run's log recorded. */
export class Nondeterminism extends tagged("Nondeterminism") {}
/** 400, 413, 422 or 501: an argument was refused. */
export class InvalidRequest extends tagged("InvalidRequest") {}
/** 408: `waitForRun` reached its timeout. */
export class WaitTimedOut extends tagged("WaitTimedOut") {}
/** 500 or 503: the store is down or refuses, or a log is corrupt. */
export class StoreError extends tagged("StoreError") {}

export type RunError = RunNotFound | RunConflict | Nondeterminism | InvalidRequest | WaitTimedOut | StoreError;

const BY_STATUS = new Map<number, new (fields: Fields) => RunError>([
  [404, RunNotFound],
  [408, WaitTimedOut],
  [409, RunConflict],
  [500, StoreError],
  [503, StoreError],
]);

/** `undefined` for anything that is not ours, which is a defect. */
export function toRunError(cause: unknown): RunError | undefined {
  if (!(cause instanceof WorkflowError)) return undefined;
  const { message, problem } = cause;
  const Kind =
    cause instanceof NondeterminismError ? Nondeterminism : (BY_STATUS.get(problem.status) ?? InvalidRequest);
  return new Kind({ message, problem, cause });
}
