import {
  type CountQuery,
  INTERNAL_PREFIX,
  type ListQuery,
  RUN_STATUSES,
  type RunCount,
  type RunRow,
} from "../../core/store/contract.ts";
import { type SqlRow, toRunRow, toTotal } from "./columns.ts";

export type RunIndex = "id" | "key" | "status" | "workflow" | "finished";

/** Turns a value into SQL: a placeholder that may stand more than once, or a literal. */
export type Bind = (value: string | number) => string;

/** What differs between databases in a listing. */
export interface ListDialect {
  /** The table of runs, as `r`, read through this index where the database can be told. */
  runs(index: RunIndex): string;
  /** Stands for `runs("key")` where that index is in order of time but not of id, so that only a page is sorted. */
  readonly newestOfKey?: (where: string, cap: string) => string;
  /** Follows a table `c`, and looks up the run of each of its rows, as `r`. */
  readonly joinRun: string;
  /** The table of waits, as `w`. */
  readonly waits: string;
  /** The table of tags, as `t`. Absent where only the first release has set the database up: no run has a tag. */
  readonly tags?: string | undefined;
  /** A condition that leads into its index. */
  isTag?(name: string, value: string, bind: Bind): string;
  /** Where a removed run may leave its tags behind: a condition that `t` belongs to `r`. */
  readonly isTagOfRun?: string;
  /** Conditions that lead into the index of a workflow's runs, and that of the waits on a name. */
  readonly isWorkflow: (workflow: string, bind: Bind) => string;
  isWait(name: string, bind: Bind): string;
  /** A condition that `(created_at, run_id)` of this table comes before the pair, in a form that an index serves. */
  isBefore(table: string, createdAt: string, runId: string): string;
  /** Where they are cheap to read. They let a listing go round dacapo's own runs, instead of through them. */
  totals?(): Promise<readonly RunCount[]>;
  select(build: (bind: Bind) => string): Promise<readonly SqlRow[]>;
}

/** Index ranges that between them hold every match. Each selects `(created_at, run_id)` of its first `cap` runs. */
interface Source {
  /** Whether each range is in the page's order, so that it can be left as soon as the page is full. */
  readonly isOrdered: boolean;
  /** Whether, as the only source, it holds nothing but matches. */
  readonly isExact?: boolean;
  readonly ranges: (cap: number, bind: Bind) => string[];
}

type Filters = CountQuery & Pick<ListQuery, "after">;

const NO_CAP = Number.MAX_SAFE_INTEGER;
const FIRST_CAP = 200;
/** Reading a page costs about as much as passing over this many runs. */
const PAGE_COST_RUNS = 300;
const CAP_GROWTH = 6;

/**
 * One page. Each filter has an index, and no statistic tells which of several reaches the page soonest. So they are
 * tried side by side with a growing cap, and a page costs a small multiple of what the best one would alone.
 */
export async function listRuns(dialect: ListDialect, query: ListQuery): Promise<RunRow[]> {
  if (matchesNone(dialect, query)) return [];
  const sources = sourcesOf(dialect, query);
  const workflows = await workflowsToReadApart(dialect, query, sources, query.limit);
  if (workflows) {
    const rows: RunRow[] = [];
    for (const workflow of workflows) rows.push(...(await listRuns(dialect, { ...query, workflow })));
    const byId = (a: RunRow, b: RunRow) => Buffer.compare(Buffer.from(b.runId), Buffer.from(a.runId));
    return rows.sort((a, b) => b.createdAt - a.createdAt || byId(a, b)).slice(0, query.limit);
  }
  const page = (source: Source, cap: number) => readPage(dialect, query, source, cap);
  if (sources.length === 1 && sources[0]?.isExact) return page(sources[0], query.limit);

  for (let cap = Math.max(FIRST_CAP, 2 * query.limit); ; cap *= CAP_GROWTH) {
    const sizes = await measure(dialect, sources, cap);
    const smallest = sources[sizes.indexOf(Math.min(...sizes))];
    if (smallest && Math.min(...sizes) < cap) return page(smallest, NO_CAP);
    for (const source of sources.filter(({ isOrdered }) => isOrdered)) {
      const rows = await page(source, cap);
      if (rows.length === query.limit) return rows;
    }
  }
}

/** The users' workflows, if a query for each costs less than passing over dacapo's own runs, such as many schedules. */
async function workflowsToReadApart(
  dialect: ListDialect,
  { withoutInternal, workflow, key, waitingFor, tags = {}, statuses }: Filters,
  sources: readonly Source[],
  pageSize = 0,
): Promise<Set<string> | undefined> {
  // Given a second index, each workflow would read the same range of it.
  if (!withoutInternal || sources.length > 1) return undefined;
  if ((workflow ?? key ?? waitingFor ?? Object.keys(tags)[0]) !== undefined) return undefined;
  const users = new Set<string>();
  let internal = 0;
  for (const total of (await dialect.totals?.()) ?? []) {
    if (!total.workflow.startsWith(INTERNAL_PREFIX)) users.add(total.workflow);
    else if (statuses?.includes(total.status) !== false) internal += total.count;
  }
  return internal > users.size * Math.max(PAGE_COST_RUNS, pageSize) ? users : undefined;
}

/** Reads every match, through the index that has the fewest entries to read. */
export async function countRuns(dialect: ListDialect, query: CountQuery): Promise<RunCount[]> {
  if (matchesNone(dialect, query)) return [];
  const sources = sourcesOf(dialect, query);
  const workflows = await workflowsToReadApart(dialect, query, sources);
  if (workflows) {
    const counts: RunCount[] = [];
    for (const workflow of workflows) counts.push(...(await countRuns(dialect, { ...query, workflow })));
    return counts;
  }
  let chosen = sources.length === 1 ? sources[0] : undefined;
  for (let cap = FIRST_CAP; !chosen; cap *= CAP_GROWTH) {
    const sizes = await measure(dialect, sources, cap);
    if (Math.min(...sizes) < cap) chosen = sources[sizes.indexOf(Math.min(...sizes))];
  }
  const { ranges, isOrdered } = chosen;
  const rows = await dialect.select(
    (bind) => `select r.workflow, r.status, count(*) as runs
      from (${union(ranges(NO_CAP, bind), isOrdered ? "union all" : "union")}) c ${dialect.joinRun}
      where ${conditionsOf(dialect, query, bind).join(" and ")} group by r.workflow, r.status`,
  );
  return rows.map(toTotal);
}

const matchesNone = (dialect: ListDialect, { statuses, tags = {} }: Filters) =>
  statuses?.length === 0 || (dialect.tags === undefined && Object.keys(tags).length > 0);

const union = (ranges: readonly string[], operator: string) =>
  ranges.map((range, n) => `select * from (${range}) s${n}`).join(` ${operator} `);

async function measure(dialect: ListDialect, sources: readonly Source[], cap: number): Promise<number[]> {
  const [row] = await dialect.select((bind) => {
    const size = (source: Source, n: number) =>
      `(select count(*) from (${union(source.ranges(cap, bind), "union all")} limit ${bind(cap)}) c) as size${n}`;
    return `select ${sources.map(size).join(", ")}`;
  });
  return sources.map((_, n) => Number(row?.[`size${n}`]));
}

async function readPage(dialect: ListDialect, query: ListQuery, source: Source, cap: number): Promise<RunRow[]> {
  const rows = await dialect.select((bind) => {
    const candidates = `${union(source.ranges(cap, bind), source.isOrdered ? "union all" : "union")}
      order by created_at desc, run_id desc limit ${bind(cap)}`;
    const newestFirst = "order by c.created_at desc, c.run_id desc";
    const matches = `select c.created_at, c.run_id from (${candidates}) c ${dialect.joinRun}
      where ${conditionsOf(dialect, query, bind).join(" and ")} ${newestFirst} limit ${bind(query.limit)}`;
    return `select r.* from (${matches}) c ${dialect.joinRun} ${newestFirst}`;
  });
  return rows.map(toRunRow);
}

function sourcesOf(dialect: ListDialect, query: Filters): Source[] {
  const { workflow, statuses, waitingFor, key, prefix, tags = {}, withoutInternal } = query;
  const sources: Source[] = [];
  const ordered = (
    from: string,
    table: string,
    conditions: (bind: Bind) => string[],
    narrowed?: ListDialect["newestOfKey"],
  ): Source => ({
    isOrdered: true,
    isExact: table === "r" || (table === "w" && !withoutInternal),
    ranges: (cap, bind) => {
      const others = createdWithin(dialect, query, table, bind);
      // Among several sources dacapo's own runs count towards the cap, or nothing would bound the walk through them.
      if (withoutInternal && table === "r" && sources.length === 1) others.push(isUsers(bind));
      return conditions(bind).map((condition) => {
        const where = `where ${[condition, ...others].join(" and ")}`;
        return `select ${table}.created_at, ${table}.run_id from ${narrowed?.(where, bind(cap)) ?? from} ${where}
          order by ${table}.created_at desc, ${table}.run_id desc limit ${bind(cap)}`;
      });
    },
  });
  const unordered = (...ranges: [index: RunIndex, column: string, (column: string, bind: Bind) => string][]) => ({
    isOrdered: false,
    ranges: (cap: number, bind: Bind) =>
      ranges.map(
        ([index, column, condition]) => `select r.created_at, r.run_id from ${dialect.runs(index)}
          where ${condition(column, bind)} order by ${column} limit ${bind(cap)}`,
      ),
  });

  if (key !== undefined) {
    const isKey = (bind: Bind) => [`r.run_key = ${bind(key)}`];
    sources.push(ordered(dialect.runs("key"), "r", isKey, dialect.newestOfKey));
  }
  if (waitingFor !== undefined) sources.push(ordered(dialect.waits, "w", (bind) => [dialect.isWait(waitingFor, bind)]));
  for (const [name, value] of Object.entries(tags)) {
    sources.push(ordered(`${dialect.tags}`, "t", (bind) => [`${dialect.isTag?.(name, value, bind)}`]));
  }
  if (sources.length === 0 || workflow !== undefined || statuses !== undefined) {
    const byStatus = (bind: Bind) => {
      const ofWorkflow = workflow === undefined ? "" : ` and ${dialect.isWorkflow(workflow, bind)}`;
      return [...new Set(statuses ?? RUN_STATUSES)].map((status) => `r.status = ${bind(status)}${ofWorkflow}`);
    };
    sources.push(ordered(dialect.runs(workflow === undefined ? "status" : "workflow"), "r", byStatus));
  }
  if (prefix) {
    const hasPrefix = (column: string, bind: Bind) => startsWith(column, prefix, bind);
    sources.push(unordered(["id", "r.run_id", hasPrefix], ["key", "r.run_key", hasPrefix]));
  }
  if (query.finishedFrom !== undefined || query.finishedBefore !== undefined) {
    sources.push(unordered(["finished", "r.finished_at", (_, bind) => finishedWithin(query, bind).join(" and ")]));
  }
  return sources;
}

function createdWithin(dialect: ListDialect, query: Filters, table: string, bind: Bind): string[] {
  const { createdFrom, createdBefore = Number.POSITIVE_INFINITY, after } = query;
  const conditions = createdFrom === undefined ? [] : [`${table}.created_at >= ${bind(createdFrom)}`];
  // Only the tighter of two ends is given, since an index is searched for one.
  if (after && after.createdAt < createdBefore) {
    conditions.push(dialect.isBefore(table, bind(after.createdAt), bind(after.runId)));
  } else if (Number.isFinite(createdBefore)) conditions.push(`${table}.created_at < ${bind(createdBefore)}`);
  return conditions;
}

function finishedWithin({ finishedFrom, finishedBefore }: Filters, bind: Bind): string[] {
  const from = finishedFrom === undefined ? [] : [`r.finished_at >= ${bind(finishedFrom)}`];
  return finishedBefore === undefined ? from : [...from, `r.finished_at < ${bind(finishedBefore)}`];
}

const isUsers = (bind: Bind) => `substr(r.workflow, 1, ${INTERNAL_PREFIX.length}) <> ${bind(INTERNAL_PREFIX)}`;

function conditionsOf(dialect: ListDialect, query: Filters, bind: Bind): string[] {
  const { workflow, statuses, waitingFor, key, prefix, tags = {}, withoutInternal } = query;
  const conditions = ["1 = 1", ...createdWithin(dialect, query, "c", bind), ...finishedWithin(query, bind)];
  if (withoutInternal) conditions.push(isUsers(bind));
  if (workflow !== undefined) conditions.push(`r.workflow = ${bind(workflow)}`);
  if (statuses !== undefined) conditions.push(`r.status in (${statuses.map((status) => bind(status)).join(", ")})`);
  if (key !== undefined) conditions.push(`r.run_key = ${bind(key)}`);
  if (prefix) conditions.push(`(${startsWith("r.run_id", prefix, bind)} or ${startsWith("r.run_key", prefix, bind)})`);
  for (const [name, value] of Object.entries(tags)) {
    conditions.push(`1 = (select 1 from ${dialect.tags} where ${dialect.isTag?.(name, value, bind)}
      and t.created_at = c.created_at and t.run_id = c.run_id and ${dialect.isTagOfRun ?? "1 = 1"})`);
  }
  if (waitingFor !== undefined) {
    // A planner may turn `exists` into a join, and begin with every wait on the name.
    conditions.push(`1 = (select 1 from ${dialect.waits} where ${dialect.isWait(waitingFor, bind)}
      and w.created_at = c.created_at and w.run_id = c.run_id)`);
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
