import type { Mismatch, ProblemDetails } from "../errors.ts";
import { corruptLog } from "../log/decode.ts";
import type { DataOf } from "../log/events.ts";
import type { ConcurrencyLimit, RunRow } from "../store/contract.ts";

export interface Blockage {
  /** `crashes` waits for `retryRun`. The others are tried again with backoff, and by every worker that starts. */
  readonly reason: "nondeterminism" | "unreadable" | "crashes";
  readonly message: string;
  readonly mismatch?: Mismatch;
}

export interface FailedCompensation {
  readonly step: string;
  readonly message: string;
}

export type Parked =
  | { readonly status: "sleeping" | "retrying"; readonly wakeAt: string }
  /** A run that waits only for a child has the `eventName` `child:<its workflow>`. */
  | { readonly status: "waiting"; readonly eventName: string; readonly wakeAt?: string };

/** What is known against a run that is suspected of killing workers. */
export interface Trial {
  /** The row's, when this was written. */
  readonly strikes: number;
  readonly evidence: number;
  readonly watchMs: number;
  /** The trial that began at `at` and has had no verdict. Its `company` was `none`, `healthy` or `suspects`. */
  readonly open?: { readonly at: number; readonly leaseMs: number; readonly company: string } | undefined;
}

/**
 * The row's `note`. Absent fields are the safe default, so a note can be rebuilt from the log. Writers change the
 * members that they know and carry the rest, which may be a later release's.
 */
export interface RunNote {
  readonly generation?: number | undefined;
  readonly parent?: DataOf<"run-started">["parent"] | undefined;
  /** How many times `retryRun` has reopened the run. */
  readonly retries?: number | undefined;
  /** The W3C `traceparent` of the pass that last parked the run. */
  readonly trace?: string | undefined;
  /** How the last pass left the run. */
  readonly parked?: Parked | undefined;
  /** What keeps a run that could go on from doing so: `start`, `debounce` or `rate`. */
  readonly heldBy?: string | undefined;
  /** By operation, the attempts that wait for a rate, with the instant that each has reserved, or 0. */
  readonly reserved?: Readonly<Record<string, number>> | undefined;
  /** The workflow's limit when the run started. It only explains a wait: a claim has its worker's limit. */
  readonly concurrency?: ConcurrencyLimit | undefined;
  /** The last value of `ctx.setState`. */
  readonly state?: unknown;
  /** Writes to children that events before this `seq` call for are done. */
  readonly effectsDone?: number | undefined;
  readonly blocked?: Blockage | undefined;
  /** Passes in a row that ended blocked. */
  readonly tries?: number | undefined;
  /** Passes that began with the run suspected of killing workers, since it last cleared its strikes. */
  readonly trials?: number | undefined;
  /** It counts only beside `trials`. */
  readonly trial?: Trial | undefined;
  /** About how long the generation's history is as text, once that is long. */
  readonly chars?: number | undefined;
  readonly error?: ProblemDetails | undefined;
  readonly failedCompensations?: readonly FailedCompensation[] | undefined;
  /** The run has finished, and its parent may not know yet, or another duty may be undone. */
  readonly owed?: true | undefined;
  /** The end of a finished run's retention. */
  readonly deleteAt?: number | undefined;
  /** The `seq` of the final event, while failed compensations are being retried. */
  readonly reopened?: number | undefined;
}

/** The changes that take the blocked mark off a note. */
export const UNBLOCKED: RunNote = { blocked: undefined, tries: undefined };

const CHARS_NOTED_MIN = 64 * 1024;

/** For the note's `chars`. It is rounded up, so that the note seldom changes as a history grows. */
export function charsToNote(chars: number): number | undefined {
  return chars < CHARS_NOTED_MIN ? undefined : Math.ceil(2 ** (Math.ceil(Math.log2(chars) * 4) / 4));
}

/** Finished, and not reopened to retry its compensations. A damaged note reopens nothing. */
export function isOver(row: Pick<RunRow, "runId" | "note" | "finishedAt">): boolean {
  return row.finishedAt !== null && readableNoteOf(row)?.reopened === undefined;
}

/** The status that a claimed run had before its claim, or `undefined` if the claim left it as it was. */
export function statusBeforeClaim(row: RunRow): RunRow["status"] | undefined {
  return row.status === "running" ? (readableNoteOf(row)?.parked?.status ?? "pending") : undefined;
}

export function readableNoteOf(row: Pick<RunRow, "runId" | "note">): RunNote | undefined {
  try {
    return noteOf(row);
  } catch {
    return undefined;
  }
}

export function noteText(note: RunNote): string {
  const text = JSON.stringify(note);
  return text === "{}" ? "" : text;
}

export function noteOf(row: Pick<RunRow, "runId" | "note">): RunNote {
  return row.note === "" ? {} : (parseRowField(row.runId, "note", row.note) as RunNote);
}

export function parseRowField(runId: string, field: string, text: string): object {
  try {
    const parsed: unknown = JSON.parse(text);
    if (typeof parsed === "object" && parsed !== null) return parsed;
  } catch {
    // Reported below.
  }
  throw corruptLog(runId, `its row's ${field} is not a JSON object`);
}
