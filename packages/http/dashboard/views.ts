import type { Approval } from "../../approvals/index.ts";
import type { RecordedError } from "../../core/log/events.ts";
import type { RunStatus } from "../../core/store/contract.ts";
import type { RunRecord } from "../../runtime/types.ts";
import type { Explanation } from "../story/explain.ts";
import type { Span } from "../story/span.ts";

// What the dashboard's server and its page share. The page imports nothing else from packages/, and none of it is
// public. `now` is the server's clock, against which the page measures every other time.

export type { Mismatch, OperationRef } from "../../core/errors.ts";
export { parseExactJson } from "../../core/values/exact-json.ts";
export { isOpen } from "../story/span.ts";
export { formatDistinctly, formatDuration, formatRelative, labelOf, revealInvisible } from "../story/format.ts";
export type { Approval, Explanation, RecordedError, RunRecord, RunStatus, Span };

export interface Overview {
  readonly now: number;
  readonly counts: Partial<Record<RunStatus, number>>;
  /** Those that have runs in the store, and those that were loaded. */
  readonly workflows: readonly string[];
  /** Those that wait for a decision, counted up to a limit. */
  readonly approvals: { readonly count: number; readonly isMore: boolean };
}

export type RunSummary = Pick<RunRecord, "runId" | "workflow" | "key" | "status" | "createdAt"> & {
  /** Its status, or `cancelling` or `undoing`. */
  readonly stage: string;
  readonly story: Explanation;
};

export interface RunsView {
  readonly now: number;
  readonly runs: readonly RunSummary[];
  readonly next: string | null;
}

/** A span without its values, which are fetched when it is selected. */
export interface Row extends Pick<Span, "id" | "kind" | "name" | "n" | "state" | "startedAt" | "endedAt" | "until"> {
  /** Start and end of each attempt, where there was more than one. */
  readonly attempts?: readonly (readonly [number, number | null])[] | undefined;
  /** How many, so that a new one makes the details load again. */
  readonly memos?: number | undefined;
}

export interface RunView {
  readonly now: number;
  readonly run: RunRecord;
  readonly stage: string;
  readonly story: Explanation;
  readonly mayRetry: boolean;
  /** What the code of a blocked run threw, quoted. */
  readonly thrown?: string | undefined;
  /** Of the current generation. */
  readonly startedAt: number;
  /** Send it back as `since` to get only the rows that changed. */
  readonly cursor: string;
  /** Whether `rows` replaces what the page has, or adds to it. */
  readonly isWhole: boolean;
  readonly rows: readonly Row[];
  readonly removed: readonly number[];
  readonly approvals: readonly Approval[];
  readonly graph: GraphView | null;
  /** Why there are no rows, if the log cannot be read. */
  readonly logProblem: string | null;
}

/** What became of a delivery. With no `state`, the run has moved on and no longer shows it. */
export type DeliveryView = Partial<Pick<Span, "state" | "note">>;

export interface RunValues {
  readonly input: unknown;
  readonly output?: unknown;
  readonly error?: RecordedError;
}

export interface ApprovalsView {
  readonly now: number;
  readonly approvals: readonly Approval[];
  readonly next: string | null;
}

export interface GraphNode {
  readonly id: string;
  readonly label: string;
  readonly kind: "start" | "node" | "stop";
  readonly state: "unvisited" | "completed" | "running" | "waiting" | "failed";
  readonly visits: number;
  /** The row of its latest visit. */
  readonly row?: number | undefined;
}

export interface GraphEdge {
  readonly from: string;
  readonly to: string;
  readonly event: string;
  readonly timesTaken: number;
}

export interface GraphView {
  readonly nodes: readonly GraphNode[];
  readonly edges: readonly GraphEdge[];
}
