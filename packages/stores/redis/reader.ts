import type { Limits } from "../../core/limits.ts";
import {
  type ListQuery,
  type ReadRequest,
  type ReadResult,
  RUN_STATUSES,
  type RunRow,
  type RunStatus,
  type StoreReader,
} from "../../core/store/contract.ts";
import { matchesQuery } from "../../core/store/rules.ts";
import { decodeChunk, decodeEntry, decodeRow, type Fields } from "./encoding.ts";
import { CREATED_AT_DIGITS } from "./lua.ts";
import { COUNT, GET, READ, ROWS, SCAN, type Script } from "./scripts.ts";

export type RunScript = <Reply>(script: Script, request: object, texts?: readonly string[]) => Promise<Reply>;

/** Runs that one script looks at. A long search takes many scripts, so that it never holds the server up. */
const SCAN_SIZE_MAX = 500;

const statusListings = (statuses: readonly RunStatus[], workflow: string | undefined) =>
  statuses.map((status) => (workflow === undefined ? `by-status:${status}` : `by-workflow:${status}:${workflow}`));

function listingsFor({ key, waitingFor, statuses = RUN_STATUSES, workflow }: ListQuery): string[] {
  if (key !== undefined) return [`by-key:${key}`];
  if (waitingFor !== undefined) return [`by-wait:${waitingFor}`];
  return statusListings([...new Set(statuses)], workflow);
}

function inDescendingByteOrder(members: readonly string[]): string[] {
  const bytes = members.map((member) => Buffer.from(member));
  return bytes.sort((a, b) => b.compare(a)).map(String);
}

export class RedisReader implements StoreReader {
  readonly limits: Limits;
  readonly #run: RunScript;

  constructor(run: RunScript, limits: Limits) {
    this.#run = run;
    this.limits = limits;
  }

  get(runId: string): Promise<RunRow | null> {
    return this.#find({ runId });
  }

  getByKey(key: string): Promise<RunRow | null> {
    return this.#find({ key });
  }

  async read(request: ReadRequest): Promise<ReadResult> {
    const [log, inbox] = await this.#run<[string[], string[]]>(READ, request);
    const first = request.inboxFrom ?? 0;
    return { log: log.map(decodeChunk), inbox: inbox.map((entry, offset) => decodeEntry(entry, first + offset)) };
  }

  async list(query: ListQuery): Promise<readonly RunRow[]> {
    const { after, limit, prefix, finishedBefore } = query;
    const listings = listingsFor(query);
    const filters = { ...query, after: undefined };
    const found: RunRow[] = [];
    let from = after ? `(${String(after.createdAt).padStart(CREATED_AT_DIGITS, "0")}${after.runId}` : "+";
    for (let size = Math.min(limit, SCAN_SIZE_MAX); found.length < limit; size = Math.min(4 * size, SCAN_SIZE_MAX)) {
      const pages = await this.#run<string[][]>(SCAN, { listings, from, size });
      const members = inDescendingByteOrder(pages.flat()).slice(0, size);
      const runIds = members.map((member) => member.slice(CREATED_AT_DIGITS));
      const rows = await this.#run<Fields[]>(ROWS, { runIds, prefix, finishedBefore });
      const present = rows.filter((fields) => fields.length > 0).map(decodeRow);
      found.push(...present.filter((row) => matchesQuery(row, filters)));
      if (members.length < size) break;
      from = `(${members.at(-1)}`;
    }
    return found.slice(0, limit);
  }

  async count(query: { readonly workflow?: string }): Promise<Partial<Record<RunStatus, number>>> {
    const sizes = await this.#run<number[]>(COUNT, { listings: statusListings(RUN_STATUSES, query.workflow) });
    return Object.fromEntries(RUN_STATUSES.flatMap((status, index) => (sizes[index] ? [[status, sizes[index]]] : [])));
  }

  async #find(request: { runId: string } | { key: string }): Promise<RunRow | null> {
    const fields = await this.#run<Fields>(GET, request);
    return fields.length === 0 ? null : decodeRow(fields);
  }
}
