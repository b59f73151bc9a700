import type { Chunk, ReadRequest, ReadResult, StreamRef } from "../../core/store/contract.ts";
import type { RunChange } from "../../core/store/decide.ts";
import {
  ADDED_COLUMNS,
  changedAddedColumns,
  changedColumns,
  RUN_COLUMNS,
  type SqlRow,
  type SqlValue,
  toChunk,
  toEntry,
  valuesOf,
} from "../sql/columns.ts";
import { tagsChanged, waitsChanged } from "../sql/working-set.ts";
import { tagHash } from "./dialect.ts";
import { bytesLiteral, hashOf, literal, tuple } from "./literals.ts";

const PART_BYTES = 512 * 1024;

/** Not `unix_timestamp(now())`, which is wrong for an hour a year in a zone with summer time. */
const NOW_MS = "timestampdiff(microsecond, '1970-01-01', utc_timestamp(3)) div 1000";

export const NOW = `select ${NOW_MS} as now`;

export const RUNS = "dacapo_runs force index (primary)";

export const lockRuns = (ids: readonly string[], skip: boolean, columns = "*"): string =>
  `select ${columns} from ${RUNS} where run_id in ${tuple(ids)} for update${skip ? " skip locked" : ""}`;

export const selectIds = (ids: readonly string[]): string => `select run_id from ${RUNS} where run_id in ${tuple(ids)}`;

export const streamHash = ({ runId, nonce }: StreamRef): string => hashOf(`${runId}\0${nonce}`);

export const selectRun = (runId: string): string => `select * from ${RUNS} where run_id = ${literal(runId)}`;

export const selectHolders = (keys: readonly string[]): string =>
  `select run_key, run_id from dacapo_keys where run_key in ${tuple(keys)}`;

export const selectEntry = (runId: string, id: string): string =>
  `select 1 as taken from dacapo_inbox force index (by_entry) where run_id = ${literal(runId)} and entry_id = ${literal(id)}`;

export const selectDueCount = (workflows: readonly string[], givenNow: number | null): string =>
  `select count(*) as runs from dacapo_runs force index (by_due)
    where workflow_hash in ${tuple(workflows.map(hashOf))} and due_at <= ${givenNow ?? NOW_MS}`;

export function selectSequences({ runId, logFrom, inboxFrom, inboxTo }: ReadRequest): string[] {
  const ofRun = `force index (primary) where run_id = ${literal(runId)}`;
  const statements: string[] = [];
  if (logFrom !== undefined) {
    const from = literal(logFrom);
    const first = `select seq from dacapo_log ${ofRun} and seq <= ${from} order by seq desc limit 1`;
    statements.push(`select seq, events, body from dacapo_log ${ofRun}
      and seq >= coalesce((${first}), 0) and seq + events > ${from} order by seq, part`);
  }
  if (inboxFrom !== undefined) {
    statements.push(`select seq, arrived_at, entry_id, body from dacapo_inbox ${ofRun}
      and seq >= ${literal(inboxFrom)} and seq < ${literal(inboxTo ?? 2 ** 52)} order by seq`);
  }
  return statements;
}

/** `results` are those of `selectSequences`. */
export function toReadResult(request: ReadRequest, results: readonly (readonly SqlRow[])[]): ReadResult {
  return {
    log: request.logFrom === undefined ? [] : joinParts(results[0] ?? []),
    inbox: request.inboxFrom === undefined ? [] : (results.at(-1) ?? []).map(toEntry),
  };
}

export function joinParts(rows: readonly SqlRow[]): Chunk[] {
  const chunks: Chunk[] = [];
  let parts: Uint8Array[] = [];
  rows.forEach((row, n) => {
    parts.push(row.body as Uint8Array);
    if (rows[n + 1]?.seq === row.seq) return;
    chunks.push(toChunk(parts.length === 1 ? row : { ...row, body: Buffer.concat(parts) }));
    parts = [];
  });
  return chunks;
}

/** A chunk's rows, each of which begins with `owner`. */
export function partsOf(owner: readonly SqlValue[], { start, count, text }: Chunk): string[] {
  const bytes = Buffer.from(text);
  return Array.from({ length: Math.ceil(bytes.length / PART_BYTES) || 1 }, (_, part) => {
    const body = bytesLiteral(bytes.subarray(part * PART_BYTES, (part + 1) * PART_BYTES));
    return `(${[...owner, start, part, count].map(literal).join(",")},${body})`;
  });
}

/** Each statement begins with `start`, such as "insert into dacapo_log". */
export function inserts(start: string, tuples: readonly string[], bytesMax: number = PART_BYTES): string[] {
  const statements: string[] = [];
  for (const each of tuples) {
    const last = statements.at(-1);
    if (last === undefined || last.length + each.length > bytesMax) statements.push(`${start} values ${each}`);
    else statements[statements.length - 1] = `${last},${each}`;
  }
  return statements;
}

/** To be run in this order. Only `runs` and `keys`, which insert, can meet a rival. */
export interface Saving {
  readonly updates: string[];
  readonly runs: string[];
  readonly keys: string[];
  readonly rest: string[];
}

const INSERT_RUNS = `insert into dacapo_runs (${[...RUN_COLUMNS, ...ADDED_COLUMNS].join(", ")}, workflow_hash)`;

/** `rivalBytesMax` is where `runs` and `keys` are cut into more statements. */
export function statementsToSave(changes: Iterable<RunChange>, rivalBytesMax?: number): Saving {
  const none = (): string[] => [];
  const [updates, runs, keys, log, inbox, waits, tags] = [none(), none(), none(), none(), none(), none(), none()];
  for (const change of changes) {
    const { runId, before, after } = change;
    const ofRun = `where run_id = ${literal(runId)}`;
    if (before && after) {
      const columns = [...changedColumns(before, after), ...changedAddedColumns(before, after)].map(
        ([column, value]) => `${column} = ${literal(value)}`,
      );
      if (columns.length > 0) updates.push(`update ${RUNS} set ${columns.join(", ")} ${ofRun}`);
    } else if (after) {
      const added = new Map(changedAddedColumns(null, after));
      runs.push(
        tuple([
          ...valuesOf(after),
          ...ADDED_COLUMNS.map((column) => added.get(column) ?? null),
          hashOf(after.workflow),
        ]),
      );
      if (after.holdsKey && after.key !== null) keys.push(tuple([after.key, runId]));
    } else if (before) {
      updates.push(
        `delete s from dacapo_streams s force index (primary) where stream_hash = ${literal(streamHash(before))}`,
      );
      // The form with "from" is the one that takes a hint. A scan would wait at other runs' locked rows.
      for (const table of ["dacapo_runs", "dacapo_log", "dacapo_inbox"]) {
        updates.push(`delete ${table} from ${table} force index (primary) ${ofRun}`);
      }
    }
    if (before?.holdsKey && !after?.holdsKey)
      updates.push(`delete from dacapo_keys where run_key = ${literal(before.key)}`);

    for (const chunk of change.log) log.push(...partsOf([runId], chunk));
    for (const { index, at, id, body } of change.inbox) inbox.push(tuple([runId, index, at, id, body]));
    const { added, dropped } = waitsChanged(change);
    const createdAt = (after ?? before)?.createdAt ?? 0;
    for (const name of added) waits.push(tuple([hashOf(name), createdAt, runId]));
    for (const name of dropped) {
      updates.push(
        `delete from dacapo_waits ${ofRun} and name_hash = ${literal(hashOf(name))} and created_at = ${createdAt}`,
      );
    }
    const tagged = tagsChanged(change);
    for (const tag of tagged.added) tags.push(tuple([tagHash(...tag), createdAt, runId, after?.nonce ?? ""]));
    for (const tag of tagged.dropped) {
      updates.push(
        `delete from dacapo_tags ${ofRun} and tag_hash = ${literal(tagHash(...tag))} and created_at = ${createdAt}`,
      );
    }
  }
  return {
    updates,
    runs: inserts(INSERT_RUNS, runs, rivalBytesMax),
    keys: inserts("insert into dacapo_keys", keys, rivalBytesMax),
    rest: [
      ...inserts("insert into dacapo_log", log),
      ...inserts("insert into dacapo_inbox", inbox),
      ...inserts("insert into dacapo_waits", waits),
      // An earlier run with this id may have left its tags behind.
      ...inserts("insert into dacapo_tags", tags).map(
        (each) => `${each} on duplicate key update nonce = values(nonce)`,
      ),
    ],
  };
}

export function save(changes: Iterable<RunChange>): string[] {
  const { updates, runs, keys, rest } = statementsToSave(changes);
  return [...updates, ...runs, ...keys, ...rest];
}
