import { type SqlRow, textOf } from "./columns.ts";
import { CLAIMED } from "./lanes.ts";
import type { Bind, ListDialect, RunIndex } from "./listing.ts";

export type Query = (bind: Bind) => string;

/** Yields the statements of each trip to the database, and is given the rows of each. */
export type Trips<Result> = Generator<readonly Query[], Result, readonly (readonly SqlRow[])[]>;

/** What differs between SQLite and MySQL in the features. */
export interface Dialect extends Omit<ListDialect, "select" | "runs"> {
  readonly runs: (index: RunIndex | "due" | "lane" | "slotless") => string;
  readonly runsToUpdate: string;
  /** A column that came after the first release. */
  readonly column: (name: string) => string;
  /** Follows other conditions, where the index of lanes leaves rows out. */
  readonly isInLaneIndex: string;
  /** Follows `in`. */
  readonly list: (ids: readonly string[], bind: Bind) => string;
  /** Ends a select that locks its rows, and passes over those that are locked. */
  readonly skippingLocked: string;
  /** The last statement gives the next `count` lanes in order, as `lane`. Nulls may follow them. */
  readonly lanesAfter: (workflow: string, after: string, count: number) => Query[];
}

/** Runs them side by side, with the statements of all in each trip. */
export function* inParallel(programs: readonly Trips<void>[]): Trips<void> {
  let steps = programs.map((program) => ({ program, step: program.next() }));
  for (;;) {
    const asking = steps.flatMap(({ program, step }) => (step.done ? [] : { program, queries: step.value }));
    if (asking.length === 0) return;
    const results = yield asking.flatMap(({ queries }) => queries);
    let at = 0;
    steps = asking.map(({ program, queries }) => ({
      program,
      step: program.next(results.slice(at, (at += queries.length))),
    }));
  }
}

/** The runs that took a slot and have not given it back, whether or not their leases have ended. */
export function slotHolders({ runs, column, isWorkflow }: Dialect, workflow: string): Query {
  return (bind) => `select run_id, due_at, ${column("run_group")} as run_group from ${runs("lane")}
    where ${isWorkflow(workflow, bind)} and lane = ${bind(CLAIMED)} and due_at is not null and ${column("slot_token")} = token`;
}

export const groupIn = (row: SqlRow): string | undefined => textOf(row.run_group) ?? undefined;

/** The groups of the holders whose leases go on. */
export const liveGroups = (holders: readonly SqlRow[], now: number): (string | undefined)[] =>
  holders.filter((row) => Number(row.due_at) > now).map(groupIn);
