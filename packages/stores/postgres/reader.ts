import type { CountQuery, ReadRequest, ReadResult, RunCount, RunRow } from "../../core/store/contract.ts";
import { isCountOfTotals, totalsFor } from "../../core/store/rules.ts";
import { byStatus } from "../shared/backend.ts";
import { batcher } from "../shared/batcher.ts";
import { type SqlRow, toRunRow } from "../sql/columns.ts";
import { countRuns, type ListDialect, listRuns } from "../sql/listing.ts";
import type { Slots } from "../sql/slots.ts";
import type { Reader } from "../sql/store.ts";
import { type ReadRow, toReadResults } from "./calls.ts";
import { isCallersFault } from "./errors.ts";
import { tagHash } from "./migrations/features.ts";
import type { Additions } from "./schema.ts";
import type { Session } from "./session.ts";

export type WithSession = <Result>(work: (session: Session) => Promise<Result>) => Promise<Result>;

/** Leaves the planner the ordered index scans that a listing is written for, whatever the statistics say. */
const IN_INDEX_ORDER = `select ${["jit", "enable_seqscan", "enable_bitmapscan", "enable_sort", "enable_hashjoin", "enable_mergejoin"].map((name) => `set_config('${name}', 'off', true)`).join(", ")}`;

export const toRunRowOrNull = (json: unknown): RunRow | null => (json ? toRunRow(json as SqlRow) : null);

export interface ReadContext {
  readonly schema: string;
  readonly withSession: WithSession;
  readonly scans: Slots;
  readonly givenNow: () => number | null;
  /** A read-only view may be of a store that only an earlier release has set up. */
  readonly additions: () => Promise<Additions>;
}

function listingOf({ schema, withSession }: ReadContext, additions: Additions): ListDialect {
  const text = `select workflow, status, sum(runs)::float8 as count from ${schema}.dacapo_counts
    group by 1, 2 having sum(runs) > 0`;
  const totals = async () => (await withSession((session) => session.query(text))).rows as unknown as RunCount[];
  return {
    totals: additions.indexes ? totals : undefined,
    runs: () => `${schema}.dacapo_runs r`,
    waits: `${schema}.dacapo_waits w`,
    tags: additions.features ? `${schema}.dacapo_tags t` : undefined,
    // The offset keeps the planner from choosing another order, or another index.
    joinRun: `cross join lateral (select * from ${schema}.dacapo_runs where run_id = c.run_id offset 0) r`,
    isWorkflow: (workflow, bind) => `hashtextextended(r.workflow, 0) = hashtextextended(${bind(workflow)}::text, 0)`,
    isWait: (name, bind) => `w.name_hash = hashtextextended(${bind(name)}::text, 0)`,
    isTag: (name, value, bind) => `t.tag_hash = ${tagHash(`${bind(name)}::text`, `${bind(value)}::text`)}`,
    isBefore: (table, createdAt, runId) => `(${table}.created_at, ${table}.run_id) < (${createdAt}, ${runId})`,
    async select(build) {
      const params: unknown[] = [];
      const sql = build((value) => `$${params.push(value)}`);
      const [, result] = await withSession((session) => session.batch([{ sql: IN_INDEX_ORDER }, { sql, params }]));
      return result?.rows ?? [];
    },
  };
}

export async function countMatching(context: ReadContext, query: CountQuery): Promise<readonly RunCount[]> {
  const listing = listingOf(context, await context.additions());
  return context.scans.use(async () =>
    listing.totals && isCountOfTotals(query) ? totalsFor(await listing.totals(), query) : countRuns(listing, query),
  );
}

export function postgresReader(context: ReadContext): Reader {
  const { schema, withSession, scans } = context;
  const values = (text: string, param: string) => withSession((session) => session.values(text, [param]));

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
    async list(query) {
      const listing = listingOf(context, await context.additions());
      return scans.use(() => listRuns(listing, query));
    },
    count: async ({ workflow }) => byStatus(await countMatching(context, { workflow })),
  };
}
