import type { Effect, Note, Receipt } from "../evidence.ts";
import type { Plan } from "../plan.ts";

// The checker imports nothing of dacapo. It reads the stored JSON by the wire format alone.

export interface Event {
  readonly seq: number;
  readonly type: string;
  readonly at: string;
  readonly name?: string;
  readonly data: Readonly<Record<string, unknown>>;
  /** Of an inbox entry, as it is stored. */
  readonly bytes?: number;
}

/** A run as it was found at the end, in all its generations. */
export interface StoredRun {
  readonly runId: string;
  readonly workflow: string;
  readonly status: string;
  readonly createdAt: number;
  /** Whether it is still claimed or due. */
  readonly pending: boolean;
  readonly log: readonly Event[];
  readonly inbox: readonly Event[];
}

/** A row that a `ctx.transaction` inserted. */
export interface Posting {
  readonly run: string;
  readonly execution: string;
}

/** Everything that is known of one run. */
export interface Case {
  /** Absent for a child, a tick or a debounced run. */
  readonly plan: Plan | undefined;
  readonly run: StoredRun;
  readonly children: readonly StoredRun[];
  readonly effects: readonly Effect[];
  readonly receipts: readonly Receipt[];
  readonly postings: readonly Posting[];
  readonly bounds: Evidence["bounds"];
}

export interface Evidence {
  readonly plans: readonly Plan[];
  readonly bounds: {
    readonly inboxBytes: number;
    readonly rate: number;
    readonly hasSchedule: boolean;
    readonly hasSql: boolean;
    /** A lease then counts only while its process is known to have lived. */
    readonly endsLeasesOfTheDead: boolean;
  };
  /** When a frozen worker was let go on. */
  readonly thaws: readonly number[];
  readonly runs: readonly StoredRun[];
  readonly notes: readonly Note[];
  readonly postings: readonly Posting[];
  /** At the end. Absent for a store with no limits. */
  readonly freeSlots?: number | undefined;
}

export const RULES = [
  "event lost",
  "event consumed twice",
  "run stranded",
  "recorded step run again",
  "transaction not applied once",
  "wrong outcome",
  "log inconsistent",
  "inbox past its bound",
  "limit exceeded",
  "slot leaked",
  "rate exceeded",
  "tick not started once",
  "debounced input lost",
  "unexpected error",
] as const;

export type Rule = (typeof RULES)[number];
export type Findings = Iterable<readonly [rule: Rule, detail: string]>;

export const INBOX_SEQ_BASE = 2 ** 40;

export const ofType = (events: readonly Event[], type: string): Event[] =>
  events.filter((event) => event.type === type);

export function finalOf({ log }: StoredRun): Event | undefined {
  return log.findLast(({ type }) => /^run-(completed|failed|cancelled)$/.test(type));
}
