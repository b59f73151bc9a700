import { type ListQuery, RUN_STATUSES, type RunRow } from "../../core/store/contract.ts";
import { type SqlRow, toRunRow } from "./columns.ts";

export type RunIndex = "id" | "key" | "status" | "workflow" | "finished";

/** Turns a value into SQL: a placeholder that may stand more than once, or a literal. */
export type Bind = (value: string | number) => string;

/** What differs between databases in a listing. */
export interface ListDialect {
  /** The table of runs, as `r`, read through this index where the database can be told. */
  runs(index: RunIndex): string;
  /** The table of waits, as `w`. */
  readonly waits: string;
  /** A join that reads its left side first. */
  readonly join: string;
  /** Conditions that lead into the indexes of a workflow's runs, of the waits on a name, and of finished runs. */
  isWorkflow(workflow: string, bind: Bind): string;
  isWait(name: string, bind: Bind): string;
  readonly isFinished: string;
  /** A condition that `(created_at, run_id)` of this table comes before the pair, in a form that an index serves. */
  isBefore(table: string, createdAt: string, runId: string): string;
  select(build: (bind: Bind) => string): Promise<readonly SqlRow[]>;
}

/** Up to this many runs with a prefix are fetched and sorted. More are found by walking back from the newest run. */
const SORTED_MAX = 1000;

/** One page, read from indexes that are in the page's order, so that its cost does not grow with the table. */
export async function listRuns(dialect: ListDialect, query: ListQuery): Promise<RunRow[]> {
  if (query.statuses?.length === 0) return [];
  const prefixIsRare = query.key === undefined && !!query.prefix && (await isRare(dialect, query.prefix));
  const rows = await dialect.select((bind) => {
    const sources = sourcesOf(dialect, query, prefixIsRare, bind);
    const union = sources.map((source, n) => `select * from (${source}) s${n}`).join(" union ");
    return `select r.* from (${union} order by created_at desc, run_id desc limit ${bind(query.limit)}) page
      ${dialect.join} ${dialect.runs("id")} on r.run_id = page.run_id
      order by page.created_at desc, page.run_id desc`;
  });
  return rows.map(toRunRow);
}

async function isRare(dialect: ListDialect, prefix: string): Promise<boolean> {
  const [row] = await dialect.select((bind) => {
    const count = (index: RunIndex, column: string) =>
      `(select count(*) from (select 1 as one from ${dialect.runs(index)} where ${startsWith(column, prefix, bind)}
        order by ${column} limit ${SORTED_MAX}) matches)`;
    return `select ${count("id", "r.run_id")} as ids, ${count("key", "r.run_key")} as run_keys`;
  });
  return Number(row?.ids) < SORTED_MAX && Number(row?.run_keys) < SORTED_MAX;
}

/** Queries for `(created_at, run_id)` whose union holds the page. */
function sourcesOf(dialect: ListDialect, query: ListQuery, prefixIsRare: boolean, bind: Bind): string[] {
  const { workflow, statuses, waitingFor, key, prefix = "", finishedBefore, after, limit } = query;
  const where = (table: string, filters: ListQuery, first: string) =>
    [
      first,
      ...conditionsOf(dialect, filters, bind),
      ...(after ? [dialect.isBefore(table, bind(after.createdAt), bind(after.runId))] : []),
    ].join(" and ");
  const newest = (from: string, first: string, filters = query, table = "r") =>
    `select ${table}.created_at, ${table}.run_id from ${from} where ${where(table, filters, first)}
      order by ${table}.created_at desc, ${table}.run_id desc limit ${bind(limit)}`;

  if (key !== undefined) return [newest(dialect.runs("key"), `r.run_key = ${bind(key)}`)];
  if (prefixIsRare) {
    // The limit keeps the planner from moving the other conditions in, and choosing an index by them.
    const matches = (index: RunIndex, column: string) =>
      `(select r.run_id, r.run_key, r.workflow, r.status, r.created_at, r.finished_at from ${dialect.runs(index)}
        where ${startsWith(column, prefix, bind)} order by ${column} limit ${Number.MAX_SAFE_INTEGER}) r`;
    return [newest(matches("id", "r.run_id"), "1 = 1"), newest(matches("key", "r.run_key"), "1 = 1")];
  }
  if (waitingFor !== undefined) {
    const from = `${dialect.waits} ${dialect.join} ${dialect.runs("id")} on r.run_id = w.run_id`;
    return [newest(from, dialect.isWait(waitingFor, bind), { ...query, waitingFor: undefined }, "w")];
  }
  if (finishedBefore !== undefined && statuses === undefined) {
    return [newest(dialect.runs("finished"), dialect.isFinished)];
  }
  const from = dialect.runs(workflow === undefined ? "status" : "workflow");
  const ofWorkflow = workflow === undefined ? "" : ` and ${dialect.isWorkflow(workflow, bind)}`;
  return [...new Set(statuses ?? RUN_STATUSES)].map((status) =>
    newest(from, `r.status = ${bind(status)}${ofWorkflow}`, { ...query, statuses: undefined }),
  );
}

function conditionsOf(dialect: ListDialect, query: ListQuery, bind: Bind): string[] {
  const { workflow, statuses, waitingFor, prefix, finishedBefore } = query;
  const conditions: string[] = [];
  if (workflow !== undefined) conditions.push(`r.workflow = ${bind(workflow)}`);
  if (statuses !== undefined) conditions.push(`r.status in (${statuses.map((status) => bind(status)).join(", ")})`);
  if (finishedBefore !== undefined) conditions.push(`r.finished_at < ${bind(finishedBefore)}`);
  if (prefix) conditions.push(`(${startsWith("r.run_id", prefix, bind)} or ${startsWith("r.run_key", prefix, bind)})`);
  if (waitingFor !== undefined) {
    conditions.push(`exists (select 1 from ${dialect.waits} where ${dialect.isWait(waitingFor, bind)}
      and w.created_at = r.created_at and w.run_id = r.run_id)`);
  }
  return conditions;
}

/** As a range, which needs no escaping. Every store orders text by its UTF-8 bytes. */
function startsWith(column: string, prefix: string, bind: Bind): string {
  const points = Array.from(prefix, (char) => char.codePointAt(0) ?? 0);
  while (points.at(-1) === 0x10ffff) points.pop();
  const last = points.pop();
  const from = `${column} >= ${bind(prefix)}`;
  if (last === undefined) return from;
  const end = [...points, last === 0xd7ff ? 0xe000 : last + 1].map((point) => String.fromCodePoint(point)).join("");
  return `${from} and ${column} < ${bind(end)}`;
}
