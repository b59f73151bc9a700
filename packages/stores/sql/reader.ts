import type {
  Backlog,
  CountQuery,
  FlowReader,
  RunCount,
  SearchFeature,
  StreamReader,
} from "../../core/store/contract.ts";
import { isCountOfTotals, totalsFor } from "../../core/store/rules.ts";
import { byStatus, type Reader } from "../shared/backend.ts";
import { type SqlRow, toTotal } from "./columns.ts";
import { type Dialect, liveGroups, type Query, slotHolders } from "./dialect.ts";
import { CLAIMED } from "./lanes.ts";
import { countRuns, type ListDialect, listRuns } from "./listing.ts";

/** What has been added to a database since the first release. A read-only view may find nothing. */
export interface Additions {
  readonly hasFeatures: boolean;
  readonly hasTotals: boolean;
}

export interface SearchSource {
  readonly dialect: Dialect;
  readonly streams: StreamReader;
  select(query: Query): Promise<readonly SqlRow[]>;
  /** Runs work that may read many rows. */
  scan<Result>(work: () => Promise<Result>): Promise<Result>;
  additions(): Promise<Additions>;
  now(): Promise<number>;
}

export interface SearchReader extends Pick<Reader, "list" | "count"> {
  readonly features: { readonly flow: FlowReader; readonly search: SearchFeature; readonly streams: StreamReader };
}

/** The listings, counts and features that SQLite and MySQL read alike. */
export function searchReader(source: SearchSource): SearchReader {
  const { dialect, select, scan, additions, streams } = source;
  const { runs, isWorkflow } = dialect;
  async function listing(): Promise<ListDialect> {
    const { hasFeatures, hasTotals } = await additions();
    return {
      ...dialect,
      select,
      tags: hasFeatures ? dialect.tags : undefined,
      ...(hasTotals && { totals: () => count({}) }),
    };
  }

  async function count(query: CountQuery): Promise<RunCount[]> {
    if (!isCountOfTotals(query)) return scan(async () => countRuns(await listing(), query));
    const { workflow } = query;
    const totals =
      (runCount: string, from: string): Query =>
      (bind) =>
        `select r.workflow, r.status, ${runCount} as runs from ${from}
        ${workflow === undefined ? "" : `where ${isWorkflow(workflow, bind)}`} group by r.workflow, r.status`;
    const rows = (await additions()).hasTotals
      ? await select(totals("sum(runs)", "dacapo_totals r"))
      : await scan(() => select(totals("count(*)", runs("workflow"))));
    return totalsFor(rows.map(toTotal), query);
  }

  /** Counts within the index, and then takes off the few due runs that are claimed. */
  async function backlogOf(workflow: string, now: number): Promise<Backlog[]> {
    const { hasFeatures } = await additions();
    const [row] = await select((bind) => {
      const due = (index: "due" | "lane") =>
        `${runs(index)} where ${isWorkflow(workflow, bind)} and due_at <= ${bind(now)}`;
      const claimed = hasFeatures ? `${due("lane")} and lane = ${bind(CLAIMED)}` : due("due");
      return `select (select count(*) from ${due("due")}) - (select count(*) from ${claimed} and token is not null) as due,
        (select due_at from ${due("due")} and token is null order by due_at limit 1) as since`;
    });
    return !row || row.since === null ? [] : [{ workflow, due: Number(row.due), dueSince: Number(row.since) }];
  }

  const flow: FlowReader = {
    async slotsTaken(workflow, group) {
      const holders = (await additions()).hasFeatures ? await select(slotHolders(dialect, workflow)) : [];
      const groups = liveGroups(holders, await source.now());
      return { total: groups.length, group: groups.filter((each) => each === group).length };
    },
    async backlog(workflows) {
      const names = new Set(workflows ?? (await count({})).map(({ workflow }) => workflow));
      const now = await source.now();
      return (await Promise.all([...names].map((name) => scan(() => backlogOf(name, now))))).flat();
    },
  };

  return {
    list: (query) => scan(async () => listRuns(await listing(), query)),
    count: async ({ workflow }) => byStatus(await count({ workflow })),
    features: {
      flow,
      search: { count },
      streams: {
        read: async (request) => ((await additions()).hasFeatures ? streams.read(request) : []),
        last: async (stream) => ((await additions()).hasFeatures ? streams.last(stream) : null),
      },
    },
  };
}
