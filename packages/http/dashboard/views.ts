import type { Approval } from "../../approvals/index.ts";
import type { RecordedError } from "../../core/log/events.ts";
import type { RunStatus } from "../../core/store/contract.ts";
import type { ScheduleRecord as Schedule } from "../../runtime/schedules/list.ts";
import type { StreamEntry } from "../../runtime/streams/read-stream.ts";
import type { RunRecord } from "../../runtime/types.ts";
import type { Explanation } from "../story/explain.ts";
import type { Span } from "../story/span.ts";

// What the dashboard's server and its page share. The page imports nothing else from packages/, and none of it is
// public. `now` is the server's clock, against which the page measures every other time.

export type { Mismatch, OperationRef } from "../../core/errors.ts";
export { parseExactJson } from "../../core/values/exact-json.ts";
export { isOpen, stateShown } from "../story/span.ts";
export {
  describeTiming,
  formatDistinctly,
  formatDuration,
  formatRelative,
  labelOf,
  revealInvisible,
} from "../story/format.ts";
export type { Approval, Explanation, RecordedError, RunRecord, RunStatus, Schedule, Span, StreamEntry };

export interface CountsView {
  /** Absent if the store cannot count by these filters. */
  readonly counts?: Partial<Record<RunStatus, number>> | undefined;
}

/** What does not depend on the page. */
export interface Overview {
  readonly now: number;
  /** Those that have runs in the store, and those that were loaded. */
  readonly workflows: readonly string[];
  /** Those that wait for a decision, counted up to a limit. */
  readonly approvals: { readonly count: number; readonly isMore: boolean };
}

export const RANGES = {
  "1h": { label: "Last hour", buckets: 30, bucketMs: 120_000 },
  "24h": { label: "Last 24 hours", buckets: 24, bucketMs: 3_600_000 },
  "7d": { label: "Last 7 days", buckets: 28, bucketMs: 21_600_000 },
} as const;

export interface Cause {
  readonly cause: string;
  readonly count: number;
  readonly lastAt: number;
}

export interface WorkflowActivity {
  readonly workflow: string;
  readonly counts: Partial<Record<RunStatus, number>>;
  /** Runs that are due and have no worker. Absent if the store cannot say. */
  readonly backlog: { readonly due: number; readonly dueSince: number | null } | undefined;
  /** By the time at which they finished, one count for each bucket. */
  readonly completed: readonly number[];
  readonly failed: readonly number[];
  readonly causes: readonly Cause[];
  /** How many of the newest failed runs `causes` is drawn from. */
  readonly failuresRead: number;
}

export interface ActivityView {
  readonly now: number;
  /** The start of the first bucket. The last is still being filled. */
  readonly from: number;
  readonly bucketMs: number;
  readonly workflows: readonly WorkflowActivity[];
}

/** The runs that a bulk action would be applied to. */
export interface SelectionView {
  readonly runIds: readonly string[];
  /** More match than one action takes. */
  readonly isMore: boolean;
}

export interface SchedulesView {
  readonly now: number;
  readonly schedules: readonly Schedule[];
  readonly next: string | null;
}

export interface StreamView {
  readonly entries: readonly StreamEntry[];
  /** Earlier entries were passed over, in order to show the latest. */
  readonly hasGap: boolean;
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
  readonly forkedFrom: string | undefined;
  readonly hasStream: boolean;
  readonly isStateSealed: boolean;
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
  /** Says that there are more, which cannot be read. */
  readonly notice: string | null;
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
