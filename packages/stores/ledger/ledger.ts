import type { Chunk, InboxEntry, RunRow, StoreFeatures, StreamReader } from "../../core/store/contract.ts";
import type { Decision, RunChange } from "../../core/store/decide.ts";
import { FEATURE_FIELDS } from "../shared/fields.ts";
import type { RowIndex } from "./row-index.ts";

// A ledger keeps each run as a sequence of changes, can do no more than append one, and has its indexes in memory.
// The memory, file and Nucleus stores are ledgers.

export interface RunState {
  row: RunRow;
  readonly log: Chunk[];
  readonly inbox: InboxEntry[];
  readonly inboxIds: Set<string>;
}

/** A change as it is recorded. */
export interface Change {
  /** The fields that change; in a run's first change, all of them. Null takes a feature's field out. */
  readonly row: Partial<RunRow>;
  readonly log?: readonly Chunk[];
  readonly inbox?: readonly InboxEntry[];
}

export interface LedgerReader {
  run(runId: string): Promise<RunState | undefined>;
  holder(key: string): Promise<RunRow | undefined>;
  /** Only the fields that `list` and `count` filter by need be current. */
  index(): Promise<RowIndex>;
  readonly streams?: StreamReader;
}

export type Decide<Answer> = (run: RunState | undefined, holder: RunRow | undefined) => Decision<Answer>;

export interface Ledger extends LedgerReader {
  /**
   * Makes the decision's change durable, provided that the run is still as `decide` saw it; or else asks again. So too
   * for the holder of `key`, which is looked up only if there is no such run.
   */
  update<Answer>(runId: string, decide: Decide<Answer>, key?: string): Promise<Answer>;
  /** For claims. A `dueAt` may be too early here, but never too late. */
  dueIndex(): Promise<RowIndex>;
  /** True if every write goes through this process's index, which can then keep limits. */
  readonly isExclusive: boolean;
  readonly features?: Pick<StoreFeatures, "rates" | "streams" | "sweep">;
  readonly readOnly: LedgerReader;
  close(): Promise<void>;
}

/** Changes `run` in place, or without one, begins it. `row` is the whole row afterwards. */
export function applyChange(
  run: RunState | undefined,
  change: Omit<Change, "row"> & { readonly row?: Change["row"] },
  row: RunRow = merged(run?.row, change.row),
): RunState {
  const state = run ?? { row, log: [], inbox: [], inboxIds: new Set() };
  state.row = row;
  for (const chunk of change.log ?? []) state.log.push(chunk);
  for (const entry of change.inbox ?? []) {
    state.inbox.push(entry);
    state.inboxIds.add(entry.id);
  }
  return state;
}

function merged(before: RunRow | undefined, fields: Change["row"] | undefined): RunRow {
  const row = { ...before, ...fields };
  for (const { name } of FEATURE_FIELDS) if (row[name] === null) delete row[name];
  return row as RunRow;
}

/** `dueAt` is always given, since a ledger may have ended a dead holder's lease without writing that down. */
export function recordOf({ before, after, log, inbox }: RunChange): Change | "remove" {
  if (!after) return "remove";
  const differs = ([field, value]: [string, unknown]) => field === "dueAt" || before?.[field as keyof RunRow] !== value;
  const row = Object.fromEntries(Object.entries(after).filter(differs));
  for (const { name } of FEATURE_FIELDS) if (before && name in before && !(name in after)) row[name] = null;
  if (after.holdsSlot && "token" in row) row.holdsSlot = true;
  return { row, log, inbox };
}
