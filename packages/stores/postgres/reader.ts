import type { ReadRequest, ReadResult, RunRow } from "../../core/store/contract.ts";
import { batcher } from "../shared/batcher.ts";
import { type SqlRow, toCounts, toRunRow } from "../sql/columns.ts";
import { type ListDialect, listRuns } from "../sql/listing.ts";
import type { Slots } from "../sql/slots.ts";
import type { Reader } from "../sql/store.ts";
import { type ReadRow, toReadResults } from "./calls.ts";
import { isCallersFault } from "./errors.ts";
import type { Session } from "./session.ts";

export type WithSession = <Result>(work: (session: Session) => Promise<Result>) => Promise<Result>;

/** Leaves the planner the ordered index scans that a listing is written for, whatever the statistics say. */
const IN_INDEX_ORDER = `select ${["jit", "enable_seqscan", "enable_bitmapscan", "enable_sort", "enable_hashjoin", "enable_mergejoin"].map((name) => `set_config('${name}', 'off', true)`).join(", ")}`;

export const toRunRowOrNull = (json: unknown): RunRow | null => (json ? toRunRow(json as SqlRow) : null);

export function postgresListing(schema: string, select: ListDialect["select"]): ListDialect {
  return {
    runs: () => `${schema}.dacapo_runs r`,
    waits: `${schema}.dacapo_waits w`,
    // The offset keeps the planner from choosing another order, or another index.
    joinRun: `cross join lateral (select * from ${schema}.dacapo_runs where run_id = c.run_id offset 0) r`,
    isWorkflow: (workflow, bind) => `hashtextextended(r.workflow, 0) = hashtextextended(${bind(workflow)}::text, 0)`,
    isWait: (name, bind) => `w.name_hash = hashtextextended(${bind(name)}::text, 0)`,
    isBefore: (table, createdAt, runId) => `(${table}.created_at, ${table}.run_id) < (${createdAt}, ${runId})`,
    select,
  };
}

export function postgresReader(schema: string, withSession: WithSession, scans: Slots): Reader {
  const values = (text: string, param: string) => withSession((session) => session.values(text, [param]));

  const listing = postgresListing(schema, async (build) => {
    const params: unknown[] = [];
    const sql = build((value) => `$${params.push(value)}`);
    const [, result] = await withSession((session) => session.batch([{ sql: IN_INDEX_ORDER }, { sql, params }]));
    return result?.rows ?? [];
  });

  return {
    get: batcher<string, RunRow | null>({
      async send(ids) {
        const rows = await values(`select answer from ${schema}.dacapo_get($1::text::jsonb)`, JSON.stringify(ids));
        return rows.map(([json]) => toRunRowOrNull(json));
      },
      lanes: 2,
      splitOn: isCallersFault,
    }),
    read: batcher<ReadRequest, ReadResult>({
      async send(requests) {
        const rows = await values(`select * from ${schema}.dacapo_read($1::text::jsonb)`, JSON.stringify(requests));
        return toReadResults(requests.length, rows as unknown as ReadRow[]);
      },
      lanes: 3,
      callsMax: 64,
      splitOn: isCallersFault,
    }),
    async getByKey(key) {
      const [row] = await values(`select answer from ${schema}.dacapo_get_by_key($1)`, key);
      return toRunRowOrNull(row?.[0]);
    },
    list: (query) => scans.use(() => listRuns(listing, query)),
    async count({ workflow }) {
      const where = workflow === undefined ? "" : `and r.workflow = $1 and ${listing.isWorkflow(workflow, () => "$1")}`;
      const text = `select status, count(*) as runs from ${schema}.dacapo_runs r where status <> '' ${where} group by 1`;
      const params = workflow === undefined ? [] : [workflow];
      return toCounts((await scans.use(() => withSession((session) => session.query(text, params)))).rows);
    },
  };
}
