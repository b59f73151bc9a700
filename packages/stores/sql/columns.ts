import type { Chunk, InboxEntry, RunCount, RunRow, RunStatus } from "../../core/store/contract.ts";
import { slotlessFrom } from "../../core/store/rules.ts";
import { ALL_FIELDS, FEATURE_FIELDS, type FieldKind, ROW_FIELDS } from "../shared/fields.ts";
import { laneNow } from "./lanes.ts";

/** A result row as any driver gives it: text may come as bytes, and a whole number as text or a BigInt. */
export type SqlRow = Readonly<Record<string, unknown>>;

export type SqlValue = string | number | null;

export const RUN_COLUMNS: readonly string[] = ROW_FIELDS.map(({ column }) => column);

function toValue(value: RunRow[keyof RunRow] = null): SqlValue {
  if (typeof value === "boolean") return Number(value);
  return typeof value === "object" && value !== null ? JSON.stringify(value) : value;
}

const fieldOf = (row: RunRow, name: keyof RunRow) => (name === "holdsSlot" ? row.holdsSlot && row.token : row[name]);

/** In the order of `RUN_COLUMNS`. */
export const valuesOf = (row: RunRow): SqlValue[] => ROW_FIELDS.map(({ name }) => toValue(row[name]));

export function columnsOf(row: RunRow): SqlRow {
  const columns: Record<string, unknown> = {};
  for (const { name, column } of ALL_FIELDS) if (row[name] !== undefined) columns[column] = fieldOf(row, name);
  return columns;
}

/** An update that names only these leaves the other columns alone, those of later releases too, and their indexes. */
export function changedColumns(before: RunRow, after: RunRow): [column: string, value: SqlValue][] {
  const changed = ROW_FIELDS.filter(({ name }) => before[name] !== after[name]);
  return changed.map(({ name, column }) => [column, toValue(after[name])]);
}

/** The columns that came after the first release. The last two are derived from the row, for claims in turns. */
export const ADDED_COLUMNS: readonly string[] = [...FEATURE_FIELDS.map(({ column }) => column), "slotless_at", "lane"];

/** Of `ADDED_COLUMNS`, those to write. Without `before`, those that are not null. */
export function changedAddedColumns(before: RunRow | null, after: RunRow): [column: string, value: SqlValue][] {
  const columns: [string, SqlValue][] = [];
  for (const { name, column } of FEATURE_FIELDS) {
    if ((before ? fieldOf(before, name) : undefined) !== fieldOf(after, name))
      columns.push([column, toValue(fieldOf(after, name))]);
  }
  if ((before && slotlessFrom(before)) !== slotlessFrom(after)) columns.push(["slotless_at", slotlessFrom(after)]);
  const hasMoved = before?.token !== after.token || (after.token === null && before.dueAt !== after.dueAt);
  if (hasMoved) columns.push(["lane", laneNow(after)]);
  return columns;
}

export function textOf(value: unknown): string {
  if (!(value instanceof Uint8Array)) return value as string;
  return Buffer.from(value.buffer, value.byteOffset, value.byteLength).toString();
}

/** Postgres's driver has parsed it already. */
const jsonOf = (value: unknown): unknown =>
  typeof value === "string" || value instanceof Uint8Array ? JSON.parse(textOf(value)) : value;

const READERS: Record<FieldKind, (value: unknown) => unknown> = {
  text: textOf,
  status: textOf,
  whole: Number,
  flag: (value) => Number(value) === 1,
  names: jsonOf,
  tags: jsonOf,
};

/** Copies of this keep the engine's fast layout, which an object that is given so many fields one by one loses. */
const BLANK_ROW: Record<string, unknown> = Object.fromEntries(ROW_FIELDS.map(({ name }) => [name, null]));

export function toRunRow(stored: SqlRow): RunRow {
  // SQLite keeps the features' columns as the members of one.
  const columns: SqlRow = typeof stored.more === "string" ? { ...stored, ...JSON.parse(stored.more) } : stored;
  return runRowOf(ALL_FIELDS.map(({ column }) => columns[column]));
}

/** From the columns of `ALL_FIELDS`, in that order. */
export function runRowOf(values: readonly unknown[]): RunRow {
  const row = { ...BLANK_ROW };
  let n = 0;
  for (const { name, kind } of ALL_FIELDS) {
    const value = values[n++];
    if (value === null || value === undefined) continue;
    if (name !== "holdsSlot") row[name] = READERS[kind](value);
    else if (textOf(value) === row.token) row.holdsSlot = true;
  }
  return row as unknown as RunRow;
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

export function toTotal(row: SqlRow): RunCount {
  return { workflow: textOf(row.workflow), status: textOf(row.status) as RunStatus, count: Number(row.runs) };
}
