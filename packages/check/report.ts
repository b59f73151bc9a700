import type { OperationRef } from "../core/errors.ts";

/**
 * - `operations`: the code makes other ctx calls than the log recorded.
 * - `ended`: the code returns or throws where the log goes on.
 * - `schema`: a recorded input, result or payload fails its schema.
 * - `foreign-await`: the code awaits something that is no ctx call.
 * - `unstable`: two replays of one log differ, so the code reads a clock, a random number or outside state.
 * - `missing-workflow`: no workflow has the run's name.
 * - `unreadable`: the log is damaged, or from a later version.
 */
export type ProblemReason =
  "operations" | "ended" | "schema" | "foreign-await" | "unstable" | "missing-workflow" | "unreadable";

/**
 * The run replays, but what happens next may not be meant:
 * - `throws`: the code throws as soon as it is past the log, which fails the run.
 * - `rejects-delivery`: an event has been accepted for an open wait, whose schema refuses it.
 */
export type WarningReason = "throws" | "rejects-delivery";

export interface SourceLine {
  /** Absolute, where the module is a file. */
  readonly file: string;
  readonly line: number;
}

/** A run that the code would block. */
export interface DeployProblem {
  readonly runId: string;
  readonly workflow: string;
  readonly reason: ProblemReason;
  readonly message: string;
  readonly site: SourceLine | null;
  /** Its index in the report's `causes`. */
  readonly cause: number;
}

/** What some runs have in common. The details are those of the first of `runIds`. */
export interface DeployCause<Reason = ProblemReason> {
  readonly workflow: string;
  readonly reason: Reason;
  readonly count: number;
  /** How many of them are blocked by the code that is deployed now. */
  readonly alreadyBlocked: number;
  /** At most five. */
  readonly runIds: readonly string[];
  /** What is wrong, in a sentence. */
  readonly summary: string;
  /** The operation after which the log and the code part; null at the run's start. */
  readonly after: OperationRef | null;
  readonly recorded: readonly OperationRef[];
  readonly asked: readonly OperationRef[];
  readonly site: SourceLine | null;
  readonly fix: string;
  /** The shape of the corrected code, where `ctx.patched` is the fix. */
  readonly snippet: string | null;
}

export interface PatchUse {
  readonly id: string;
  /** Checked runs for which `ctx.patched(id)` is false somewhere. */
  readonly oldSideRuns: number;
  /** At most five of them. */
  readonly runIds: readonly string[];
  /** No checked run needs the old side. False too while any replay breaks off, since that run might. */
  readonly removable: boolean;
}

export interface DeployReport {
  /** No problems. Warnings do not count. */
  readonly ok: boolean;
  readonly checked: number;
  /** One for each run. */
  readonly problems: readonly DeployProblem[];
  /** The problems, grouped, with the most runs first. */
  readonly causes: readonly DeployCause[];
  readonly warnings: readonly DeployCause<WarningReason>[];
  readonly patches: readonly PatchUse[];
  /** What a replay cannot tell, in words. */
  readonly notChecked: readonly string[];
}
