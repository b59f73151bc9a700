import type { ClaimDueRequest, ClaimDueResult, ReadRequest, ReadResult, RunRow } from "../../core/store/contract.ts";
import type { RunChange } from "../../core/store/decide.ts";
import { livenessOf, thisProcess } from "../shared/liveness.ts";
import {
  changedAddedColumns,
  changedColumns,
  firstRunRow,
  RUN_COLUMNS,
  type SqlValue,
  toChunk,
  toEntry,
  valuesOf,
} from "../sql/columns.ts";
import { liveGroups, slotHolders } from "../sql/dialect.ts";
import type { Found, TurnFinder } from "../sql/turns.ts";
import { tagsChanged, WorkingSet, waitsChanged } from "../sql/working-set.ts";
import { type AnswerTo, runToCreate, type Write } from "../../core/store/writes.ts";
import { DIALECT, programOf, statementOf } from "./dialect.ts";
import type { Program } from "./program.ts";

const INSERT_RUN = `insert into dacapo_runs (${RUN_COLUMNS.join(", ")}, process, lane, more)
  values (${RUN_COLUMNS.map(() => "?").join(", ")}, ?, ?, ?)`;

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
  if (call.kind === "claim" && call.request.concurrency) yield* loadSlots(set, call.request.workflow, now);
  const answer = set.apply(call);
  for (const change of set.changes.values()) yield* save(change);
  return answer;
}

const DUE = `select run_id, due_at from dacapo_runs indexed by dacapo_runs_due
  where workflow = ? and due_at <= ? and (token is null or due_at <= ?) order by due_at limit ?`;

const NEXT_DUE = `select due_at from dacapo_runs indexed by dacapo_runs_due
  where workflow = ? and due_at > ? order by due_at limit 1`;

function* loadSlots(set: WorkingSet, workflow: string, now: number): Program<(string | undefined)[]> {
  const groups = liveGroups(yield statementOf(slotHolders(DIALECT, workflow)), now);
  set.loadSlots(workflow, groups);
  return groups;
}

function* longestDue({ workflows, limit, dueBy }: ClaimDueRequest, now: number): Program<string[]> {
  const due = [];
  for (const workflow of workflows) due.push(yield [DUE, [workflow, Math.max(now, dueBy ?? now), now, limit]]);
  const inOrder = due.flat().sort((a, b) => Number(a.due_at) - Number(b.due_at));
  return inOrder.slice(0, limit).map((row) => row.run_id as string);
}

export function* claimDue(request: ClaimDueRequest, now: number, turns: TurnFinder): Program<ClaimDueResult> {
  const { workflows, limit, inTurns } = request;
  const set = new WorkingSet(now);
  const slots = new Map<string, (string | undefined)[]>();
  for (const name of workflows) if (inTurns?.concurrency.has(name)) slots.set(name, yield* loadSlots(set, name, now));
  const { runIds, isFull, hasMore }: Found = inTurns
    ? yield* programOf(turns.find({ request, now, slots, tried: new Set() }))
    : { runIds: yield* longestDue(request, now) };

  const claimed = [];
  for (const runId of runIds) {
    const row = yield* get(runId);
    const claim = row && set.takeIfDue(row, request);
    if (claim) claimed.push(claim);
  }
  for (const change of set.changes.values()) yield* save(change);

  if (hasMore || claimed.length >= limit) return { claimed, nextDueInMs: 0, ...(isFull && { isFull }) };
  let next = Number.POSITIVE_INFINITY;
  for (const workflow of workflows) {
    for (const row of yield [NEXT_DUE, [workflow, now]]) next = Math.min(next, Number(row.due_at));
  }
  return { claimed, ...(Number.isFinite(next) && { nextDueInMs: next - now }), ...(isFull && { isFull }) };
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
  const added = after ? changedAddedColumns(before, after) : [];
  const lane = added.at(-1)?.[0] === "lane" ? added.pop() : undefined;
  const more = added.length > 0 ? JSON.stringify(Object.fromEntries(added)) : null;
  if (before && after) {
    const columns = changedColumns(before, after);
    if (before.token !== after.token) columns.push(["process", process()]);
    if (lane) columns.push(lane);
    const assignments = columns.map(([column]) => `${column} = ?`);
    const values: SqlValue[] = columns.map(([, value]) => value);
    if (more !== null) {
      // A patch keeps the members that only a later release knows.
      assignments.push("more = nullif(json_patch(coalesce(more, '{}'), ?), '{}')");
      values.push(more);
    }
    if (values.length > 0)
      yield [`update dacapo_runs set ${assignments.join(", ")} where run_id = ?`, [...values, runId]];
  } else if (after) {
    yield [INSERT_RUN, [...valuesOf(after), process(), lane?.[1] ?? null, more]];
  } else {
    for (const table of ["runs", "log", "inbox"]) yield [`delete from dacapo_${table} where run_id = ?`, [runId]];
  }

  for (const { start, count, text } of change.log) {
    yield ["insert into dacapo_log values (?, ?, ?, ?)", [runId, start, count, text]];
  }
  for (const { index, at, id, body } of change.inbox) {
    yield ["insert into dacapo_inbox values (?, ?, ?, ?, ?)", [runId, index, at, id, body]];
  }
  const [waits, tags] = [waitsChanged(change), tagsChanged(change)];
  const run = [(after ?? before)?.createdAt ?? 0, runId];
  for (const name of waits.dropped) {
    yield ["delete from dacapo_waits where name = ? and created_at = ? and run_id = ?", [name, ...run]];
  }
  for (const name of waits.added) yield ["insert into dacapo_waits values (?, ?, ?)", [name, ...run]];
  for (const tag of tags.dropped) {
    yield ["delete from dacapo_tags where name = ? and value = ? and created_at = ? and run_id = ?", [...tag, ...run]];
  }
  for (const tag of tags.added) yield ["insert into dacapo_tags values (?, ?, ?, ?)", [...tag, ...run]];
}
