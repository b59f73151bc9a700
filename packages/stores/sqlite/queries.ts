import type {
  ClaimDueRequest,
  ClaimDueResult,
  ReadRequest,
  ReadResult,
  RunRow,
  RunStatus,
} from "../../core/store/contract.ts";
import type { RunChange } from "../../core/store/decide.ts";
import { livenessOf, thisProcess } from "../shared/liveness.ts";
import {
  changedColumns,
  firstRunRow,
  RUN_COLUMNS,
  toChunk,
  toCounts,
  toEntry,
  toRunRow,
  valuesOf,
} from "../sql/columns.ts";
import { WorkingSet, waitsChanged } from "../sql/working-set.ts";
import { type AnswerTo, runToCreate, type Write } from "../sql/writes.ts";
import type { Program } from "./program.ts";

const INSERT_RUN = `insert into dacapo_runs (${RUN_COLUMNS.join(", ")}, process)
  values (${RUN_COLUMNS.map(() => "?").join(", ")}, ?)`;

export function* get(runId: string): Program<RunRow | null> {
  return firstRunRow(yield ["select * from dacapo_runs where run_id = ?", [runId]]);
}

export function* getByKey(key: string): Program<RunRow | null> {
  const text = "select * from dacapo_runs indexed by dacapo_runs_holder where run_key = ? and holds_key = 1";
  return firstRunRow(yield [text, [key]]);
}

const READ_LOG = `select seq, events, body from dacapo_log
  where run_id = ? and seq + events > ?
    and seq >= coalesce((select max(seq) from dacapo_log where run_id = ? and seq <= ?), 0)
  order by seq`;

const READ_INBOX = `select seq, arrived_at, entry_id, body from dacapo_inbox
  where run_id = ? and seq >= ? and seq < ? order by seq`;

export function* read({ runId, logFrom, inboxFrom, inboxTo }: ReadRequest): Program<ReadResult> {
  const log = logFrom === undefined ? [] : yield [READ_LOG, [runId, logFrom, runId, logFrom]];
  const inbox = inboxFrom === undefined ? [] : yield [READ_INBOX, [runId, inboxFrom, inboxTo ?? 2 ** 52]];
  return { log: log.map(toChunk), inbox: inbox.map(toEntry) };
}

export function* count(workflow: string | undefined): Program<Partial<Record<RunStatus, number>>> {
  const text = (where: string) => `select status, count(*) as runs from dacapo_runs ${where} group by status`;
  return toCounts(yield workflow === undefined ? [text("")] : [text("where workflow = ?"), [workflow]]);
}

export function* countDue(workflows: readonly string[], now: number): Program<number> {
  const text = `select count(*) as runs from dacapo_runs indexed by dacapo_runs_due
    where workflow in (select value from json_each(?)) and due_at <= ?`;
  const [row] = yield [text, [JSON.stringify(workflows), now]];
  return Number(row?.runs);
}

// The programs below need the write lock.

export function* write<W extends Write>(call: W, now: number): Program<AnswerTo<W>> {
  const { runId } = call.request;
  const set = new WorkingSet(now);
  const key = runToCreate(call)?.key ?? null;
  const row = (yield* get(runId)) ?? (key === null ? null : yield* getByKey(key));
  if (row) set.load(row);
  if (row && call.kind === "append") {
    const { id } = call.request;
    const taken = yield ["select 1 as taken from dacapo_inbox where run_id = ? and entry_id = ?", [runId, id]];
    if (taken.length > 0) set.loadEntryId(runId, id);
  }
  const answer = set.apply(call);
  for (const change of set.changes.values()) yield* save(change);
  return answer;
}

const DUE = `select run_id, due_at from dacapo_runs indexed by dacapo_runs_due
  where workflow = ? and due_at <= ? and (token is null or due_at <= ?) order by due_at limit ?`;

const NEXT_DUE = `select due_at from dacapo_runs indexed by dacapo_runs_due
  where workflow = ? and due_at is not null order by due_at limit 1`;

export function* claimDue(request: ClaimDueRequest, now: number): Program<ClaimDueResult> {
  const { workflows, limit, dueBy = now } = request;
  const due = [];
  for (const workflow of workflows) due.push(yield [DUE, [workflow, Math.max(now, dueBy), now, limit]]);
  const longestDue = due.flat().sort((a, b) => Number(a.due_at) - Number(b.due_at));

  const set = new WorkingSet(now);
  const claimed = [];
  for (const { run_id } of longestDue.slice(0, limit)) {
    const rows = yield ["select * from dacapo_runs where run_id = ?", [run_id as string]];
    claimed.push(...rows.flatMap((row) => set.takeIfDue(toRunRow(row), request) ?? []));
  }
  for (const change of set.changes.values()) yield* save(change);

  let next = Number.POSITIVE_INFINITY;
  for (const workflow of workflows) {
    for (const row of yield [NEXT_DUE, [workflow]]) next = Math.min(next, Number(row.due_at));
  }
  return Number.isFinite(next) ? { claimed, nextDueInMs: Math.max(0, next - now) } : { claimed };
}

export function* endLeasesOfTheDead(now: number): Program<void> {
  const after = "select process from dacapo_runs where process > ? order by process limit 1";
  for (let [row] = yield [after, [""]]; row; [row] = yield [after, [row.process as string]]) {
    const name = row.process as string;
    if (name === thisProcess() || livenessOf(name) !== "dead") continue;
    yield ["update dacapo_runs set due_at = min(due_at, ?), process = null where process = ?", [now, name]];
  }
}

function* save(change: RunChange): Program<void> {
  const { runId, before, after } = change;
  const process = () => (after?.token == null ? null : thisProcess());
  if (before && after) {
    const columns = changedColumns(before, after);
    if (before.token !== after.token) columns.push(["process", process()]);
    if (columns.length > 0) {
      const assignments = columns.map(([column]) => `${column} = ?`).join(", ");
      yield [`update dacapo_runs set ${assignments} where run_id = ?`, [...columns.map(([, value]) => value), runId]];
    }
  } else if (after) {
    yield [INSERT_RUN, [...valuesOf(after), process()]];
  } else {
    for (const table of ["runs", "log", "inbox"]) yield [`delete from dacapo_${table} where run_id = ?`, [runId]];
  }

  for (const { start, count, text } of change.log) {
    yield ["insert into dacapo_log values (?, ?, ?, ?)", [runId, start, count, text]];
  }
  for (const { index, at, id, body } of change.inbox) {
    yield ["insert into dacapo_inbox values (?, ?, ?, ?, ?)", [runId, index, at, id, body]];
  }
  const { added, dropped } = waitsChanged(change);
  const createdAt = (after ?? before)?.createdAt ?? 0;
  for (const name of dropped) {
    yield ["delete from dacapo_waits where name = ? and created_at = ? and run_id = ?", [name, createdAt, runId]];
  }
  for (const name of added) yield ["insert into dacapo_waits values (?, ?, ?)", [name, createdAt, runId]];
}
