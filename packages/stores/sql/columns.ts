import type { Chunk, InboxEntry, RunRow, RunStatus } from "../../core/store/contract.ts";

/** A result row as any driver gives it: text may come as bytes, and a whole number as text or a BigInt. */
export type SqlRow = Readonly<Record<string, unknown>>;

export type SqlValue = string | number | null;

const COLUMN_OF = {
  runId: "run_id",
  workflow: "workflow",
  nonce: "nonce",
  key: "run_key",
  holdsKey: "holds_key",
  status: "status",
  dueAt: "due_at",
  token: "token",
  owner: "owner",
  strikes: "strikes",
  inboxOpen: "inbox_open",
  logStart: "log_start",
  logLength: "log_length",
  inboxStart: "inbox_start",
  inboxLength: "inbox_length",
  inboxTaken: "inbox_taken",
  createdAt: "created_at",
  updatedAt: "updated_at",
  finishedAt: "finished_at",
  waitNames: "wait_names",
  waits: "waits",
  note: "note",
} satisfies Partial<Record<keyof RunRow, string>>;

const FIELDS = Object.keys(COLUMN_OF) as (keyof typeof COLUMN_OF)[];

export const RUN_COLUMNS: readonly string[] = Object.values(COLUMN_OF);

function toValue(value: RunRow[keyof typeof COLUMN_OF]): SqlValue {
  if (typeof value === "boolean") return Number(value);
  return typeof value === "object" && value !== null ? JSON.stringify(value) : value;
}

/** In the order of `RUN_COLUMNS`. */
export const valuesOf = (row: RunRow): SqlValue[] => FIELDS.map((field) => toValue(row[field]));

export function columnsOf(row: RunRow): SqlRow {
  const columns: Record<string, unknown> = {};
  for (const field of FIELDS) columns[COLUMN_OF[field]] = row[field];
  return columns;
}

/** An update that names only these leaves the other columns' indexes alone. */
export function changedColumns(before: RunRow, after: RunRow): [column: string, value: SqlValue][] {
  const changed = FIELDS.filter((field) => before[field] !== after[field]);
  return changed.map((field) => [COLUMN_OF[field], toValue(after[field])]);
}

export function textOf(value: unknown): string {
  if (!(value instanceof Uint8Array)) return value as string;
  return Buffer.from(value.buffer, value.byteOffset, value.byteLength).toString();
}

export const numberOrNull = (value: unknown): number | null => (value === null ? null : Number(value));

export function toRunRow(row: SqlRow): RunRow {
  return {
    runId: textOf(row.run_id),
    workflow: textOf(row.workflow),
    nonce: textOf(row.nonce),
    key: textOf(row.run_key),
    holdsKey: Number(row.holds_key) === 1,
    status: textOf(row.status) as RunStatus,
    dueAt: numberOrNull(row.due_at),
    token: textOf(row.token),
    owner: textOf(row.owner),
    strikes: Number(row.strikes),
    inboxOpen: Number(row.inbox_open) === 1,
    waits: textOf(row.waits),
    waitNames: Array.isArray(row.wait_names) ? row.wait_names : JSON.parse(textOf(row.wait_names)),
    note: textOf(row.note),
    logStart: Number(row.log_start),
    logLength: Number(row.log_length),
    inboxStart: Number(row.inbox_start),
    inboxLength: Number(row.inbox_length),
    inboxTaken: Number(row.inbox_taken),
    createdAt: Number(row.created_at),
    updatedAt: Number(row.updated_at),
    finishedAt: numberOrNull(row.finished_at),
  };
}

export const firstRunRow = ([row]: readonly SqlRow[]): RunRow | null => (row ? toRunRow(row) : null);

export function toChunk(row: SqlRow): Chunk {
  return { start: Number(row.seq), count: Number(row.events), text: textOf(row.body) };
}

export function toEntry(row: SqlRow): InboxEntry {
  return { index: Number(row.seq), at: Number(row.arrived_at), id: textOf(row.entry_id), body: textOf(row.body) };
}

export function toCounts(rows: readonly SqlRow[]): Partial<Record<RunStatus, number>> {
  return Object.fromEntries(rows.map((row) => [textOf(row.status), Number(row.runs)]));
}
