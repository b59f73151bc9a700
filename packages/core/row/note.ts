import type { Mismatch, ProblemDetails } from "../errors.ts";
import { corruptLog } from "../log/decode.ts";
import type { DataOf } from "../log/events.ts";
import type { RunRow } from "../store/contract.ts";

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

/** The row's `note`. Absent fields are the safe default, so a note can be rebuilt from the log. */
export interface RunNote {
  readonly generation?: number | undefined;
  readonly parent?: DataOf<"run-started">["parent"] | undefined;
  /** How many times `retryRun` has reopened the run. */
  readonly retries?: number | undefined;
  /** The W3C `traceparent` of the pass that last parked the run. */
  readonly trace?: string | undefined;
  /** How the last pass left the run. */
  readonly parked?: Parked | undefined;
  /** Writes to children that events before this `seq` call for are done. */
  readonly effectsDone?: number | undefined;
  readonly blocked?: Blockage | undefined;
  /** Passes in a row that ended blocked. */
  readonly tries?: number | undefined;
  /** Passes that began with the run suspected of killing workers, since it last recorded anything. */
  readonly trials?: number | undefined;
  readonly error?: ProblemDetails | undefined;
  readonly failedCompensations?: readonly FailedCompensation[] | undefined;
  /** The run has finished, and its parent may not know yet. */
  readonly owed?: true | undefined;
  /** The end of a finished run's retention. */
  readonly deleteAt?: number | undefined;
  /** The `seq` of the final event, while failed compensations are being retried. */
  readonly reopened?: number | undefined;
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
