import {
  type CountQuery,
  INTERNAL_PREFIX,
  type ListQuery,
  RUN_STATUSES,
  type RunCount,
  type RunRow,
  type RunStatus,
} from "../../core/store/contract.ts";
import { matchesQuery } from "../../core/store/rules.ts";
import { entryOf } from "../shared/maps.ts";
import { decodeRow, type Fields } from "./encoding.ts";
import type { Partition } from "./layout.ts";
import { ROWS, SCAN, SIZES } from "./lua/reading.ts";
import { TIME_DIGITS } from "./lua/script.ts";
import type { Session } from "./session.ts";

/** Runs that one script looks at. A long search takes many scripts, so that it never holds the server up. */
const SCAN_SIZE_MAX = 500;
/** Sorts after every member, since those begin with a digit. */
const TOP = ":";

const padded = (time: number) => String(Math.min(Math.max(0, Math.ceil(time)), 9e15)).padStart(TIME_DIGITS, "0");
const memberOf = ({ createdAt, runId }: Pick<RunRow, "createdAt" | "runId">) => padded(createdAt) + runId;

export const statusListings = (statuses: readonly RunStatus[], workflow: string | undefined): string[] =>
  statuses.map((status) => (workflow === undefined ? `by-status:${status}` : `by-workflow:${status}:${workflow}`));

/** Over all partitions. */
export async function sizesOf(session: Session, listings: readonly string[]): Promise<number[]> {
  const sizes = await session.runEverywhere<number[]>(SIZES, { listings });
  return listings.map((_, index) => sizes.reduce((sum, ofPartition) => sum + (ofPartition[index] as number), 0));
}

type Totals = () => Promise<readonly RunCount[]>;

/** Reading a workflow's listings costs about as much as passing over this many runs. */
const WORKFLOW_COST_RUNS = 20;

/** The users' workflows, if a listing of each costs less than passing over dacapo's own runs, such as many schedules. */
async function workflowsToReadApart(totals: Totals, { statuses }: CountQuery): Promise<string[] | undefined> {
  const users = new Set<string>();
  let internal = 0;
  for (const { workflow, status, count } of await totals()) {
    if (!workflow.startsWith(INTERNAL_PREFIX)) users.add(workflow);
    else if (statuses?.includes(status) !== false) internal += count;
  }
  return internal > users.size * WORKFLOW_COST_RUNS ? [...users] : undefined;
}

/** The listings with the fewest runs that between them hold every match. */
async function listingsFor(session: Session, query: CountQuery, totalsOf: Totals | undefined): Promise<string[]> {
  const { key, waitingFor, tags = {}, statuses, workflow, withoutInternal } = query;
  if (key !== undefined) return [`by-key:${key}`];
  const choices = Object.entries(tags).map(([name, value]) => [`tag:${Buffer.byteLength(name)}:${name}${value}`]);
  if (waitingFor !== undefined) choices.push([`by-wait:${waitingFor}`]);
  if (choices.length === 0 || statuses || workflow !== undefined) {
    const apart =
      totalsOf && withoutInternal && workflow === undefined && (await workflowsToReadApart(totalsOf, query));
    const wanted = [...new Set(statuses ?? RUN_STATUSES)];
    choices.push((apart || [workflow]).flatMap((each) => statusListings(wanted, each)));
  }
  if (choices.length === 1) return choices.flat();
  const sizes = await sizesOf(session, choices.flat());
  const totals = choices.map(({ length }) => sizes.splice(0, length).reduce((a, b) => a + b, 0));
  return choices[totals.indexOf(Math.min(...totals))] as string[];
}

/** The runs that match, newest first, a batch at a time. */
export async function* scan(
  session: Session,
  query: CountQuery & Partial<ListQuery>,
  totals?: Totals,
): AsyncGenerator<RunRow[]> {
  const {
    after,
    limit = SCAN_SIZE_MAX,
    createdFrom = 0,
    createdBefore,
    workflow,
    prefix,
    finishedBefore,
    finishedFrom,
  } = query;
  const [partitions, listings] = await Promise.all([session.partitions(), listingsFor(session, query, totals)]);
  const filters = { ...query, after: undefined };
  const from = padded(createdFrom);
  let below = createdBefore === undefined ? TOP : padded(createdBefore);
  if (after && memberOf(after) < below) below = memberOf(after);

  for (let wanted = Math.min(limit, SCAN_SIZE_MAX); ; wanted = Math.min(4 * wanted, SCAN_SIZE_MAX)) {
    // Runs are spread evenly, so twice a partition's share is nearly always enough.
    const size = Math.min(wanted, Math.ceil((2 * wanted) / partitions.length) + 3);
    const pages = await session.runEverywhere<string[][]>(SCAN, { listings, from, below, size });
    const found = pages.flatMap((ofPartition, index) =>
      ofPartition.flatMap((page) =>
        page.map((member, place) => ({ member, bytes: Buffer.from(member), index, isEdge: place === size - 1 })),
      ),
    );
    found.sort((a, b) => b.bytes.compare(a.bytes));
    // Past the end of a full page, that listing may have runs that were not read.
    const edge = found.findIndex(({ isEdge }) => isEdge);
    const batch = found.slice(0, Math.min(wanted, edge === -1 ? Infinity : edge + 1));

    const idsByPartition = new Map<Partition, string[]>();
    for (const { member, index } of batch) {
      entryOf(idsByPartition, partitions[index] as Partition, () => []).push(member.slice(TIME_DIGITS));
    }
    const reads = [...idsByPartition].map(([partition, runIds]) =>
      session.run<Fields[]>(partition, ROWS, { runIds, workflow, prefix, finishedBefore, finishedFrom }),
    );
    // By member, since a tag's listing may name an earlier run that had the same id.
    const rows = new Map(
      (await Promise.all(reads))
        .flat()
        .map(decodeRow)
        .map((row) => [memberOf(row), row]),
    );
    yield batch.flatMap(({ member }) => rows.get(member) ?? []).filter((row) => matchesQuery(row, filters));
    if (edge === -1 && batch.length === found.length) return;
    below = batch.at(-1)?.member as string;
  }
}

export async function list(session: Session, query: ListQuery, totals: Totals): Promise<RunRow[]> {
  const found: RunRow[] = [];
  if (query.limit <= 0) return found;
  for await (const rows of scan(session, query, totals)) {
    if (found.push(...rows) >= query.limit) break;
  }
  return found.slice(0, query.limit);
}
