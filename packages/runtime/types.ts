import type { ProblemDetails } from "../core/errors.ts";
import type { Blockage, FailedCompensation, Parked } from "../core/row/note.ts";
import type { RunStatus, Tags } from "../core/store/contract.ts";

// Times here are ISO text.

export type FinalOutcome<Output = unknown> =
  | { readonly status: "completed"; readonly output: Output }
  | { readonly status: "failed"; readonly error: ProblemDetails }
  | { readonly status: "cancelled"; readonly reason?: string };

export type ParkedOutcome =
  | Parked
  /** Another executor holds the run and will see what was delivered. `wakeAt` is the end of its lease. */
  | { readonly status: "running"; readonly wakeAt: string };

/** Lets callers read `outcome.output` before narrowing by `status`. */
type WithAbsentFields<Union, Field extends string> = Union extends unknown
  ? Union & { readonly [Absent in Exclude<Field, keyof Union>]?: undefined }
  : never;

type OutcomeField = "output" | "error" | "reason" | "wakeAt" | "eventName";

/** Where a pass left the run. */
export type RunOutcome<Output = unknown> = WithAbsentFields<FinalOutcome<Output> | ParkedOutcome, OutcomeField>;

/** How a run ended. */
export type RunResult<Output = unknown> = WithAbsentFields<FinalOutcome<Output>, OutcomeField>;

export interface OpenWait {
  /** Pass it as `wait` to `deliverEvent` to answer this wait and no other. */
  readonly id: string;
  readonly name: string;
  readonly until: string | null;
  readonly meta: unknown;
}

export type { Blockage, FailedCompensation };

/** A run's index row, as of its last commit. */
export interface RunRecord {
  readonly runId: string;
  readonly workflow: string;
  readonly key: string | null;
  readonly status: RunStatus;
  /** Open `waitForEvent` calls, in the order in which they are served. */
  readonly waits: readonly OpenWait[];
  /** When a worker next looks at the run. While `owner` is set, this is the end of its lease. */
  readonly wakeAt: string | null;
  readonly owner: string | null;
  /** The run that started this one through `ctx.child`. */
  readonly parent: string | null;
  /** How many times the run has continued as new. */
  readonly generation: number;
  /** How many times `retryRun` has reopened the run after a failure. */
  readonly retries: number;
  readonly error: ProblemDetails | null;
  readonly blocked: Blockage | null;
  readonly failedCompensations: readonly FailedCompensation[];
  readonly createdAt: string;
  readonly updatedAt: string;
  readonly finishedAt: string | null;
  /** The last value that the run gave to `ctx.setState`, or null. */
  readonly state?: unknown;
  readonly tags?: Tags;
  readonly group?: string | null;
  readonly priority?: number;
  /** Why a run that has work to do is not doing it: `start`, `debounce`, `concurrency` or `rate`. Otherwise null. */
  readonly heldBy?: HeldBy | null;
}

/** Later releases may add words. */
export type HeldBy = "start" | "debounce" | "concurrency" | "rate" | (string & {});

/** Where `ctx.log` writes. `console` is one, and the default. */
export type Logger = Readonly<
  Record<"debug" | "info" | "warn" | "error", (message: string, fields: Record<string, unknown>) => void>
>;
