import type {
  Append,
  AppendOutcome,
  ClaimRequest,
  Commit,
  LeaseRequest,
  ListQuery,
  NewRun,
  ReadRequest,
  ReadResult,
  RowGuard,
  RowPatch,
  RunRow,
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
  return restore ? { ...row, ...given(restore.state) } : row;
}

function given(patch: RowPatch | undefined): RowPatch | undefined {
  return patch && Object.fromEntries(Object.entries(patch).filter(([, value]) => value !== undefined));
}

export function canClaim(row: RunRow, request: ClaimRequest, now: number): boolean {
  if (row.workflow !== request.workflow) return false;
  if (row.token !== null) return row.token === request.token || request.steal === true || isDue(row, now);
  return row.finishedAt === null || isDue(row, now);
}

export function isDue(row: RunRow, now: number, dueBy: number = now): boolean {
  return row.dueAt !== null && row.dueAt <= (row.token === null ? Math.max(now, dueBy) : now);
}

export function claimedRow(row: RunRow, lease: LeaseRequest, now: number): RunRow {
  return {
    ...row,
    token: lease.token,
    owner: lease.owner,
    dueAt: now + lease.leaseMs,
    status: row.finishedAt === null && row.status !== "blocked" ? "running" : row.status,
    strikes: row.token === null || row.token === lease.token ? row.strikes : row.strikes + 1,
    updatedAt: now,
  };
}

export function judgeCommit(row: RunRow, commit: Commit): "fenced" | "repeated" | "inbox-grew" | "apply" {
  if (row.token !== commit.token) return "fenced";
  if (commit.count > 0 && row.logLength === commit.position + commit.count) return "repeated";
  if (row.logLength !== commit.position) return "fenced";
  return commit.ifInboxLength === undefined || commit.ifInboxLength === row.inboxLength ? "apply" : "inbox-grew";
}

export function committedRow(row: RunRow, commit: Commit, now: number): RunRow {
  const next = { ...row, ...given(commit.patch), logLength: row.logLength + commit.count, updatedAt: now };
  if (commit.release === undefined) return next;
  return { ...next, token: null, owner: null, dueAt: commit.release.dueAt === "now" ? now : commit.release.dueAt };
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
  return "accepted";
}

export function appendedRow(row: RunRow, append: Append, now: number): RunRow {
  return {
    ...row,
    ...given(append.patch),
    inboxLength: row.inboxLength + 1,
    dueAt: row.token === null ? Math.min(row.dueAt ?? now, now) : row.dueAt,
    updatedAt: now,
  };
}

export function canRemove(row: RunRow, guard: RowGuard): boolean {
  return row.finishedAt !== null && passesGuard(row, guard);
}

/** The part of a run's whole log and inbox that a read asks for. */
export function readPart({ log, inbox }: ReadResult, { logFrom, inboxFrom, inboxTo }: ReadRequest): ReadResult {
  const lastBefore = (from: number) => log.findLastIndex((chunk) => chunk.start + chunk.count <= from);
  return {
    log: logFrom === undefined ? [] : log.slice(lastBefore(logFrom) + 1),
    inbox: inboxFrom === undefined ? [] : inbox.slice(inboxFrom, inboxTo),
  };
}

type ListPosition = NonNullable<ListQuery["after"]>;

export function newestFirst(a: ListPosition, b: ListPosition): number {
  return b.createdAt - a.createdAt || (a.runId === b.runId ? 0 : a.runId < b.runId ? 1 : -1);
}

export function matchesQuery(row: RunRow, query: ListQuery): boolean {
  const { workflow, statuses, waitingFor, key, prefix, finishedBefore, after } = query;
  return (
    (workflow === undefined || row.workflow === workflow) &&
    (statuses === undefined || statuses.includes(row.status)) &&
    (waitingFor === undefined || row.waitNames.includes(waitingFor)) &&
    (key === undefined || row.key === key) &&
    (prefix === undefined || row.runId.startsWith(prefix) || row.key?.startsWith(prefix) === true) &&
    (finishedBefore === undefined || (row.finishedAt !== null && row.finishedAt < finishedBefore)) &&
    (after === undefined || newestFirst(after, row) < 0)
  );
}
