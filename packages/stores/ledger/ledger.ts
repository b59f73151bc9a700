import type { Chunk, CreateResult, InboxEntry, RunRow } from "../../core/store/contract.ts";

// A ledger keeps each run as a sequence of changes, and can do no more than append one. The file and Nucleus stores
// are ledgers; `LedgerStore` decides what to append.

export interface RunState {
  row: RunRow;
  readonly log: Chunk[];
  readonly inbox: InboxEntry[];
  readonly inboxIds: Set<string>;
}

export interface Change {
  /** The fields that change; in a run's first change, all of them. */
  readonly row: Partial<RunRow>;
  readonly log?: readonly Chunk[];
  readonly inbox?: readonly InboxEntry[];
}

export interface Creation extends Change {
  readonly row: RunRow;
}

export interface Decision<Answer> {
  readonly answer: Answer;
  readonly change?: Change | "remove";
}

export interface LedgerReader {
  run(runId: string): Promise<RunState | undefined>;
  holder(key: string): Promise<RunRow | undefined>;
  /** Every run's row. Only the fields that `list` and `count` filter by need be current. */
  rows(): Promise<Iterable<RunRow>>;
}

export interface Ledger extends LedgerReader {
  /** Creates the run unless its id or its key is taken. */
  insert(creation: Creation): Promise<CreateResult>;
  /** Makes the decision's change durable, provided that the run is still as `decide` saw it; or else asks again. */
  update<Answer>(runId: string, decide: (run: RunState | undefined) => Decision<Answer>): Promise<Answer>;
  /** At least the rows that have a `dueAt`, which may be too early here but never too late. */
  scheduled(): Promise<Iterable<RunRow>>;
  readOnly(): LedgerReader;
  close(): Promise<void>;
}

/** Changes `run` in place. Without one, `change` is the run's creation. */
export function applyChange(run: RunState | undefined, change: Change): RunState {
  const state = run ?? { row: change.row as RunRow, log: [], inbox: [], inboxIds: new Set() };
  state.row = { ...state.row, ...change.row };
  for (const chunk of change.log ?? []) state.log.push(chunk);
  for (const entry of change.inbox ?? []) {
    state.inbox.push(entry);
    state.inboxIds.add(entry.id);
  }
  return state;
}

/** `dueAt` is always given, since a ledger may have ended a dead holder's lease without writing that down. */
export function rowChange(before: RunRow, after: RunRow): Partial<RunRow> {
  const differs = ([field, value]: [string, unknown]) => field === "dueAt" || before[field as keyof RunRow] !== value;
  return Object.fromEntries(Object.entries(after).filter(differs));
}

export const heldKeyOf = (row: RunRow | undefined): string | undefined => (row?.holdsKey && row.key) || undefined;
