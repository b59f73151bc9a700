import {
  type Append,
  type AppendOutcome,
  type Chunk,
  type ClaimRequest,
  type Commit,
  type ConcurrencyLimit,
  type CountQuery,
  INTERNAL_PREFIX,
  type LeaseRequest,
  type ListQuery,
  type NewRun,
  type RateRequest,
  type ReadRequest,
  type ReadResult,
  type Reservation,
  type RowGuard,
  type RowPatch,
  type RunCount,
  type RunRow,
  type StreamRef,
} from "./contract.ts";

// The contract as pure functions of a row. decide.ts puts them together.

export function newRow(run: NewRun, now: number): RunRow {
  const { restore } = run;
  const row: RunRow = {
    runId: run.runId,
    workflow: run.workflow,
    nonce: run.nonce,
    key: run.key,
    holdsKey: run.key !== null,
    status: "pending",
    dueAt: restore ? restore.dueAt : now,
    token: null,
    owner: null,
    strikes: 0,
    inboxOpen: true,
    waits: "",
    waitNames: [],
    note: run.note,
    logStart: 0,
    logLength: run.log.reduce((length, chunk) => length + chunk.count, 0),
    inboxStart: 0,
    inboxLength: restore?.inbox.length ?? 0,
    inboxTaken: 0,
    createdAt: restore?.createdAt ?? now,
    updatedAt: now,
    finishedAt: null,
  };
  const { group, priority, endsAt, tags } = run;
  return patch(patch(row, { group, priority, endsAt, tags }), restore?.state);
}

/** What a feature's field may be given as, and is then left out of the row. */
const MEANS_ABSENT = new Map<string, (value: unknown) => boolean>([
  ["endsAt", (value) => value === null],
  ["priority", (value) => value === 0],
  ["untakenBytes", (value) => value === 0],
  ["holdsSlot", (value) => value === false],
  ["tags", (value) => Object.keys(value as object).length === 0],
]);

type Patch = RowPatch & Pick<RunRow, "group" | "priority" | "untakenBytes"> & { readonly holdsSlot?: boolean };

type Draft = { -readonly [Field in keyof RunRow]: RunRow[Field] };

/** Changes `row`, which is the caller's own copy. */
function patch(row: Draft, fields: Patch | undefined): Draft {
  const draft: Record<string, unknown> = row;
  for (const field in fields) {
    const value = fields[field as keyof Patch];
    if (value === undefined) continue;
    if (!MEANS_ABSENT.get(field)?.(value)) draft[field] = value;
    else if (field in row) delete draft[field];
  }
  return row;
}

export function canClaim(row: RunRow, request: ClaimRequest, now: number): boolean {
  if (row.workflow !== request.workflow) return false;
  if (row.token !== null) return row.token === request.token || request.steal === true || isDue(row, now);
  return (row.finishedAt === null && !request.ifDue) || isDue(row, now);
}

export function isDue(row: RunRow, now: number, dueBy: number = now): boolean {
  return row.dueAt !== null && row.dueAt <= (row.token === null ? Math.max(now, dueBy) : now);
}

/** As `FlowReader.slotsTaken` gives them. */
export interface SlotsTaken {
  readonly total: number;
  readonly group: number;
}

/** Whether the run counts against its workflow's limits now. */
export const fillsSlot = (row: RunRow, now: number): boolean =>
  row.holdsSlot === true && row.token !== null && !isDue(row, now);

/** Whether a claim under a limit would do more than end the run. */
export const needsSlot = (row: RunRow, now: number): boolean =>
  row.finishedAt === null && (row.endsAt ?? Number.POSITIVE_INFINITY) > now;

/** From when an unclaimed run can be claimed with no slot free. Null for never. */
export function slotlessFrom(row: RunRow): number | null {
  if (row.token !== null || row.dueAt === null) return null;
  if (row.finishedAt !== null) return row.dueAt;
  return typeof row.endsAt === "number" ? Math.max(row.dueAt, row.endsAt) : null;
}

export function hasRoom({ total, perGroup }: ConcurrencyLimit, taken: SlotsTaken): boolean {
  return (total === undefined || taken.total < total) && (perGroup === undefined || taken.group < perGroup);
}

/** Whether a claim that `canClaim` allows would hold a slot, or else `"full"`. `taken` may count the run itself. */
export function judgeSlot(
  row: RunRow,
  { token, concurrency }: Pick<ClaimRequest, "token" | "concurrency">,
  taken: SlotsTaken | undefined,
  now: number,
): boolean | "full" {
  if (row.token === token && !isDue(row, now)) return row.holdsSlot === true;
  if (!concurrency || !needsSlot(row, now)) return false;
  const own = Number(fillsSlot(row, now));
  return (taken && hasRoom(concurrency, { total: taken.total - own, group: taken.group - own })) || "full";
}

export function claimedRow(row: RunRow, lease: LeaseRequest, now: number, holdsSlot = false): RunRow {
  const claimed: Draft = {
    ...row,
    token: lease.token,
    owner: lease.owner,
    dueAt: now + lease.leaseMs,
    status: row.finishedAt === null && row.status !== "blocked" ? "running" : row.status,
    strikes: row.token === null || row.token === lease.token ? row.strikes : row.strikes + 1,
    updatedAt: now,
  };
  return patch(claimed, { holdsSlot });
}

export function canRenew(row: RunRow, token: string, now: number): boolean {
  return row.token === token && !(row.holdsSlot && isDue(row, now));
}

export function judgeCommit(row: RunRow, commit: Commit): "fenced" | "repeated" | "inbox-grew" | "apply" {
  if (row.token !== commit.token) return "fenced";
  if (commit.count > 0 && row.logLength === commit.position + commit.count) return "repeated";
  if (row.logLength !== commit.position) return "fenced";
  return commit.ifInboxLength === undefined || commit.ifInboxLength === row.inboxLength ? "apply" : "inbox-grew";
}

export function committedRow(row: RunRow, commit: Commit, now: number): RunRow {
  const { count, freedBytes, release } = commit;
  const next = patch({ ...row, logLength: row.logLength + count, updatedAt: now }, commit.patch);
  if (freedBytes && count > 0) patch(next, { untakenBytes: Math.max(0, (row.untakenBytes ?? 0) - freedBytes) });
  if (release === undefined) return next;
  next.token = next.owner = null;
  next.dueAt = release.dueAt === "now" ? now : release.dueAt;
  return patch(next, { holdsSlot: false });
}

export function passesGuard(row: RunRow, guard: RowGuard = {}): boolean {
  return (
    (guard.nonce ?? row.nonce) === row.nonce &&
    (guard.logLength ?? row.logLength) === row.logLength &&
    (guard.inboxLength ?? row.inboxLength) === row.inboxLength &&
    (guard.waits ?? row.waits) === row.waits
  );
}

export function judgeAppend(row: RunRow, append: Append, idIsTaken: boolean, now: number): AppendOutcome {
  if (idIsTaken) return "duplicate";
  if (!row.inboxOpen && !append.evenIfClosed) return "closed";
  if (!passesGuard(row, append.guard)) return "changed";
  if (append.before !== undefined && now >= append.before) return "late";
  if (append.untakenMax !== undefined && row.inboxLength - row.inboxTaken >= append.untakenMax) return "full";
  return append.weight && untakenBytesAfter(row, append.weight.bytes) > append.weight.untakenBytesMax
    ? "full"
    : "accepted";
}

/** A release that does not count bytes may have taken the entries that the row still counts. */
function untakenBytesAfter(row: RunRow, bytes: number): number {
  return (row.inboxLength > row.inboxTaken ? (row.untakenBytes ?? 0) : 0) + bytes;
}

export function appendedRow(row: RunRow, append: Append, now: number): RunRow {
  const dueAt = row.token === null ? Math.min(row.dueAt ?? now, now) : row.dueAt;
  const next = patch({ ...row, inboxLength: row.inboxLength + 1, dueAt, updatedAt: now }, append.patch);
  return patch(next, { untakenBytes: append.weight && untakenBytesAfter(row, append.weight.bytes) });
}

export function canRemove(row: RunRow, guard: RowGuard): boolean {
  return row.finishedAt !== null && passesGuard(row, guard);
}

/** The first `limit` chunks that hold a position at or after `from`. */
export function chunksFrom(chunks: readonly Chunk[], from: number, limit: number = chunks.length): Chunk[] {
  let [low, high] = [0, chunks.length];
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (endOf(chunks[middle]) > from) high = middle;
    else low = middle + 1;
  }
  return chunks.slice(low, low + limit);
}

const endOf = (chunk: Omit<Chunk, "text"> | null | undefined) => (chunk ? chunk.start + chunk.count : 0);

/** The part of a run's whole log and inbox that a read asks for. */
export function readPart({ log, inbox }: ReadResult, { logFrom, inboxFrom, inboxTo }: ReadRequest): ReadResult {
  return {
    log: logFrom === undefined ? [] : chunksFrom(log, logFrom),
    inbox: inboxFrom === undefined ? [] : inbox.slice(inboxFrom, inboxTo),
  };
}

export interface StreamAppend extends StreamRef {
  readonly token: string;
  readonly chunk: Chunk;
}

/** `last` is the stream's last chunk. To the caller, both `apply` and `repeated` are `appended`. */
export function judgeStreamAppend(
  row: Pick<RunRow, "nonce" | "token"> | null | undefined,
  { nonce, token, chunk }: StreamAppend,
  last: Omit<Chunk, "text"> | null | undefined,
): "fenced" | "repeated" | "apply" {
  if (row?.nonce !== nonce || row.token !== token) return "fenced";
  if (endOf(chunk) === endOf(last)) return "repeated";
  return chunk.start === endOf(last) ? "apply" : "fenced";
}

/** `next` is the counter afterwards, to be saved if the answer `isReserved`. A counter that is past may be dropped. */
export function reserveRate(
  counter: number | undefined,
  { intervalMs, toleranceMs, aheadMs }: RateRequest,
  now: number,
): { readonly answer: Reservation; readonly next: number } {
  const next = Math.max(counter ?? now, now);
  const at = Math.max(now, next - toleranceMs);
  const isReserved = at <= now + aheadMs;
  return { answer: { isReserved, at, now }, next: isReserved ? next + intervalMs : next };
}

type ListPosition = NonNullable<ListQuery["after"]>;

export function newestFirst(a: ListPosition, b: ListPosition): number {
  return b.createdAt - a.createdAt || (a.runId === b.runId ? 0 : a.runId < b.runId ? 1 : -1);
}

export function matchesQuery(row: RunRow, query: CountQuery & Partial<ListQuery>): boolean {
  const { workflow, statuses, waitingFor, key, prefix, finishedBefore, after } = query;
  const { tags, createdFrom, createdBefore, finishedFrom, withoutInternal } = query;
  return (
    (workflow === undefined || row.workflow === workflow) &&
    (statuses === undefined || statuses.includes(row.status)) &&
    (waitingFor === undefined || row.waitNames.includes(waitingFor)) &&
    (key === undefined || row.key === key) &&
    (prefix === undefined || row.runId.startsWith(prefix) || row.key?.startsWith(prefix) === true) &&
    (finishedBefore === undefined || (row.finishedAt !== null && row.finishedAt < finishedBefore)) &&
    (finishedFrom === undefined || (row.finishedAt !== null && row.finishedAt >= finishedFrom)) &&
    (createdFrom === undefined || row.createdAt >= createdFrom) &&
    (createdBefore === undefined || row.createdAt < createdBefore) &&
    (tags === undefined || Object.entries(tags).every(([name, value]) => row.tags?.[name] === value)) &&
    !(withoutInternal && row.workflow.startsWith(INTERNAL_PREFIX)) &&
    (after === undefined || newestFirst(after, row) < 0)
  );
}

/** Whether totals for each workflow and status are enough to answer a count. */
export function isCountOfTotals({ workflow, statuses, withoutInternal, tags, ...rest }: CountQuery): boolean {
  return Object.keys(tags ?? {}).length === 0 && Object.values(rest).every((filter) => filter === undefined);
}

/** Picks from such totals. */
export function totalsFor(totals: Iterable<RunCount>, query: CountQuery): RunCount[] {
  return [...totals].filter((total) => total.count > 0 && matchesQuery(total as RunCount & RunRow, query));
}

export const heldKeyOf = (row: RunRow | null | undefined): string | undefined =>
  (row?.holdsKey && row.key) || undefined;
