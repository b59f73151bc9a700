import type { RecordedError } from "../../core/log/events.ts";

// Times are epoch milliseconds.

/** `delivery` is an event that no wait took. `mark` is a moment in the run's life, and its name says which. */
export type SpanKind = "step" | "compensation" | "sleep" | "wait" | "child" | "value" | "delivery" | "mark";

/**
 * - `cancelled`: a child run that was.
 * - `lost`: another arm won its `ctx.race`.
 * - `dropped`: it was still open, or unread, when the run ended.
 * - `buffered`: a delivery that a later wait may take.
 */
export type SpanState =
  | "running"
  | "retrying"
  | "waiting"
  | "buffered"
  | "completed"
  | "failed"
  | "cancelled"
  | "rejected"
  | "timed-out"
  | "lost"
  | "dropped";

/** The log does not say when a later attempt began, so `startedAt` is then the moment at which it fell due. */
export interface Attempt {
  startedAt: number;
  endedAt: number | null;
  error?: RecordedError;
}

export interface Memo {
  readonly name: string;
  readonly value: unknown;
}

/** One row of a timeline. */
export interface Span {
  /** The `seq` of the event that began it. */
  readonly id: number;
  readonly kind: SpanKind;
  /** Empty for a sleep. */
  readonly name: string;
  /** Counts the calls of this kind and name, from 0. */
  readonly n: number;
  state: SpanState;
  readonly startedAt: number;
  endedAt: number | null;
  /** A sleep's end, a wait's deadline, or when the next attempt is due. */
  until?: number | undefined;
  /** Of a step or a compensation. The last has no end while it is running or due. */
  attempts?: Attempt[];
  /** A result, a payload, or a child's output. */
  value?: unknown;
  error?: RecordedError | undefined;
  /** A few words more: why a delivery was rejected, or a run cancelled. */
  note?: string;
  meta?: unknown;
  /** Of a wait: what `deliverEvent` takes as `wait`. */
  waitId?: string;
  childRunId?: string;
  /** Who sent the delivery. */
  by?: string | undefined;
  memos?: Memo[];
}

export const isOpen = ({ state }: Pick<Span, "state">): boolean =>
  state === "running" || state === "retrying" || state === "waiting";

/** The log has a step as begun while it still waits for its rate, or for a worker to take the run up again. */
export const stateShown = ({ state }: Pick<Span, "state">, isWorking: boolean): string =>
  state === "running" && !isWorking ? "queued" : state;
