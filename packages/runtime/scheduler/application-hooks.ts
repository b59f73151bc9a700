import type { RunOutcome } from "../types.ts";

// The store holds claims and the index itself. These are for applications that keep their own beside it.

export interface RunLease {
  readonly ttlSeconds?: number;
  renew(): Promise<boolean>;
  release(): Promise<boolean>;
}

/** A scheduler that is given one runs a pass only while it also holds this lease. */
export interface RunLeases {
  acquire(runId: string, owner: string): Promise<RunLease | null>;
}

/** Told where each of a scheduler's passes left its run, and of each delivery through the events handler. */
export interface RunIndexer {
  record(runId: string, workflow: string, outcome: RunOutcome): Promise<unknown>;
  markWake(runId: string): Promise<unknown>;
  /** A scheduler asks at each tick and interval, and records anew the runs that are not due by the store. */
  due?(now: Date): Promise<readonly { readonly runId: string }[]>;
}
