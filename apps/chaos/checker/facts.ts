import type { Effect, Receipt } from "../evidence.ts";
import type { Plan } from "../plan.ts";

// The checker imports nothing of dacapo. It reads the stored JSON by the wire format alone.

export interface Event {
  readonly seq: number;
  readonly type: string;
  readonly at: string;
  readonly name?: string;
  readonly data: Readonly<Record<string, unknown>>;
}

/** A run as it was found at the end, in all its generations. */
export interface StoredRun {
  readonly runId: string;
  readonly status: string;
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
  /** Absent for a child. */
  readonly plan: Plan | undefined;
  readonly run: StoredRun;
  readonly children: readonly StoredRun[];
  readonly effects: readonly Effect[];
  readonly receipts: readonly Receipt[];
  readonly postings: readonly Posting[];
}

export const RULES = [
  "event lost",
  "event consumed twice",
  "run stranded",
  "recorded step run again",
  "transaction not applied once",
  "wrong outcome",
  "log inconsistent",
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
