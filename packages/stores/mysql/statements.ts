import type { Chunk, ReadRequest, ReadResult } from "../../core/store/contract.ts";
import type { RunChange } from "../../core/store/decide.ts";
import { changedColumns, RUN_COLUMNS, type SqlRow, toChunk, toEntry, valuesOf } from "../sql/columns.ts";
import { waitsChanged } from "../sql/working-set.ts";
import { bytesLiteral, hashOf, literal, tuple } from "./literals.ts";

const PART_BYTES = 512 * 1024;

/** Not `unix_timestamp(now())`, which is wrong for an hour a year in a zone with summer time. */
const NOW_MS = "timestampdiff(microsecond, '1970-01-01', utc_timestamp(3)) div 1000";

export const NOW = `select ${NOW_MS} as now`;

export const RUNS = "dacapo_runs force index (primary)";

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

function joinParts(rows: readonly SqlRow[]): Chunk[] {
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

function inserts(into: string, tuples: readonly string[]): string[] {
  const statements: string[] = [];
  for (const each of tuples) {
    const last = statements.at(-1);
    if (last === undefined || last.length + each.length > PART_BYTES)
      statements.push(`insert into ${into} values ${each}`);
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

export function statementsToSave(changes: Iterable<RunChange>): Saving {
  const none = (): string[] => [];
  const [updates, runs, keys, log, inbox, waits] = [none(), none(), none(), none(), none(), none()];
  for (const change of changes) {
    const { runId, before, after } = change;
    const ofRun = `where run_id = ${literal(runId)}`;
    if (before && after) {
      const columns = changedColumns(before, after).map(([column, value]) => `${column} = ${literal(value)}`);
      if (columns.length > 0) updates.push(`update ${RUNS} set ${columns.join(", ")} ${ofRun}`);
    } else if (after) {
      runs.push(tuple([...valuesOf(after), hashOf(after.workflow)]));
      if (after.holdsKey && after.key !== null) keys.push(tuple([after.key, runId]));
    } else {
      // The form with "from" is the one that takes a hint. A scan would wait at other runs' locked rows.
      for (const table of ["dacapo_runs", "dacapo_log", "dacapo_inbox"]) {
        updates.push(`delete ${table} from ${table} force index (primary) ${ofRun}`);
      }
    }
    if (before?.holdsKey && !after?.holdsKey)
      updates.push(`delete from dacapo_keys where run_key = ${literal(before.key)}`);

    for (const { start, count, text } of change.log) {
      const bytes = Buffer.from(text);
      for (let part = 0; part === 0 || part * PART_BYTES < bytes.length; part++) {
        const body = bytesLiteral(bytes.subarray(part * PART_BYTES, (part + 1) * PART_BYTES));
        log.push(`(${[runId, start, part, count].map(literal).join(",")},${body})`);
      }
    }
    for (const { index, at, id, body } of change.inbox) inbox.push(tuple([runId, index, at, id, body]));
    const { added, dropped } = waitsChanged(change);
    const createdAt = (after ?? before)?.createdAt ?? 0;
    for (const name of added) waits.push(tuple([hashOf(name), createdAt, runId]));
    for (const name of dropped) {
      updates.push(
        `delete from dacapo_waits ${ofRun} and name_hash = ${literal(hashOf(name))} and created_at = ${createdAt}`,
      );
    }
  }
  return {
    updates,
    runs: inserts(`dacapo_runs (${RUN_COLUMNS.join(", ")}, workflow_hash)`, runs),
    keys: inserts("dacapo_keys", keys),
    rest: [...inserts("dacapo_log", log), ...inserts("dacapo_inbox", inbox), ...inserts("dacapo_waits", waits)],
  };
}

export function save(changes: Iterable<RunChange>): string[] {
  const { updates, runs, keys, rest } = statementsToSave(changes);
  return [...updates, ...runs, ...keys, ...rest];
}
