import type { ClaimDueRequest, ClaimDueResult, Claimed } from "../../core/store/contract.ts";
import type { RunChange } from "../../core/store/decide.ts";
import { textOf, toRunRow } from "../sql/columns.ts";
import { LOCKED } from "../sql/locked.ts";
import { WorkingSet } from "../sql/working-set.ts";
import { type Answer, type AnswerTo, runToCreate, type Write } from "../sql/writes.ts";
import { hashOf, literal, tuple } from "./literals.ts";
import type { Send, Session } from "./session.ts";
import { NOW, RUNS, save, selectEntry, selectHolders } from "./statements.ts";

// A plain select in these transactions sees rows that are not committed, and a locking one never does. A run that the
// first finds and the second passes over is thus known to be held, even one that an open transaction has just created
// and that an insert would have to wait for. Nothing is decided on a row that is not locked.
const BEGIN = ["set transaction isolation level read uncommitted", "begin"];

const lockRuns = (ids: readonly string[], skip: boolean) =>
  `select * from ${RUNS} where run_id in ${tuple(ids)} for update${skip ? " skip locked" : ""}`;

async function inTransaction<Result>(session: Session, work: () => Promise<Result>): Promise<Result> {
  try {
    return await work();
  } catch (error) {
    await session.send(["rollback"]).catch(() => session.close());
    throw error;
  }
}

/** Two trips: one to lock and read, and one to write and commit. */
export function applyWrites(
  session: Session,
  writes: readonly Write[],
  givenNow: () => number | null,
  skipLocked: boolean,
): Promise<(Answer | typeof LOCKED)[]> {
  const ids = [...new Set(writes.map((write) => write.request.runId))];
  const keys = writes.flatMap((write) => runToCreate(write)?.key ?? []);
  const appends = writes.flatMap((write) => (write.kind === "append" ? [write.request] : []));

  return inTransaction(session, async () => {
    const results = await session.send([
      ...BEGIN,
      lockRuns(ids, skipLocked),
      `select run_id from ${RUNS} where run_id in ${tuple(ids)}`,
      NOW,
      ...appends.map(({ runId, id }) => selectEntry(runId, id)),
      ...(keys.length > 0 ? [selectHolders(keys)] : []),
    ]);
    const [locked = [], seen = [], [clock] = [], ...rest] = results.slice(BEGIN.length);
    const set = new WorkingSet(givenNow() ?? Number(clock?.now));
    for (const row of locked) set.load(toRunRow(row));
    appends.forEach(({ runId, id }, n) => {
      if (rest[n]?.length) set.loadEntryId(runId, id);
    });
    const held = new Set(seen.map((row) => textOf(row.run_id)).filter((id) => !set.has(id)));

    const holderOf = new Map((rest[appends.length] ?? []).map((row) => [textOf(row.run_key), textOf(row.run_id)]));
    const holders = [...holderOf.values()].filter((id) => !set.has(id));
    const [lockedHolders = []] = holders.length > 0 ? await session.send([lockRuns(holders, skipLocked)]) : [];
    for (const row of lockedHolders) set.load(toRunRow(row));
    // Their inboxes and the time were read before they were locked.
    for (const holder of holders) held.add(holder);

    const answers = writes.map((write) => {
      const { runId } = write.request;
      const holder = set.has(runId) ? undefined : holderOf.get(runToCreate(write)?.key ?? "");
      return held.has(runId) || (holder !== undefined && !set.has(holder)) ? LOCKED : set.apply(write);
    });
    await session.send([...save(set.changes.values()), "commit"]);
    return answers;
  });
}

/**
 * Finds due runs without locking, and then locks them by id: a locking scan of the index would also lock the entry
 * after its last, and take its locks in the opposite order to a commit's.
 */
export async function claimDue(
  session: Session,
  request: ClaimDueRequest,
  givenNow: () => number | null,
): Promise<ClaimDueResult> {
  const { workflows, limit } = request;
  if (workflows.length === 0) return { claimed: [] };
  const hashes = workflows.map((workflow) => literal(hashOf(workflow)));
  const soonest = (condition: string, count: number) => {
    const each = hashes.map(
      (hash, n) => `select * from (select run_id, due_at from dacapo_runs force index (by_due)
        where workflow_hash = ${hash} and ${condition} order by due_at, run_id limit ${count}) s${n}`,
    );
    return `${each.join(" union all ")} order by due_at, run_id limit ${count}`;
  };

  return inTransaction(session, async () => {
    const began = givenNow() ?? Number((await session.send([NOW]))[0]?.[0]?.now);
    const dueBy = Math.max(began, request.dueBy ?? began);
    const due = `due_at <= ${literal(dueBy)} and (token is null or due_at <= ${began})`;
    const claimed: Claimed[] = [];
    const taken = new Map<string, RunChange>();
    let isOpen = false;
    let after = "";
    while (claimed.length < limit) {
      const wanted = limit - claimed.length;
      const [candidates = []] = await session.send([soonest(due + after, wanted)]);
      const last = candidates.at(-1);
      if (!last) break;
      const ids = candidates.map((row) => textOf(row.run_id));
      const [locked = [], [clock] = []] = (
        await session.send([...(isOpen ? [] : BEGIN), lockRuns(ids, true), NOW])
      ).slice(-2);
      isOpen = true;
      const set = new WorkingSet(givenNow() ?? Number(clock?.now));
      const rows = locked.map(toRunRow).filter((row) => !taken.has(row.runId));
      rows.sort((a, b) => Number(a.dueAt) - Number(b.dueAt));
      claimed.push(...rows.flatMap((row) => set.takeIfDue(row, request) ?? []));
      for (const [runId, change] of set.changes) taken.set(runId, change);
      if (candidates.length < wanted) break;
      const dueAt = Number(last.due_at);
      after = ` and due_at >= ${dueAt} and (due_at > ${dueAt} or run_id > ${literal(textOf(last.run_id))})`;
    }
    const ending = isOpen ? [...save(taken.values()), "commit"] : [];
    // Runs that are due and were passed over are left out, or a poller would spin for as long as they are locked.
    const next = (await session.send([...ending, soonest(`due_at > ${began}`, 1)])).at(-1)?.[0];
    if (claimed.length >= limit) return { claimed, nextDueInMs: 0 };
    return next ? { claimed, nextDueInMs: Number(next.due_at) - began } : { claimed };
  });
}

/** A commit or a renewal inside a transaction that the caller has begun, and will end. */
export async function writeLocked<W extends Write & { kind: "commit" | "renew" }>(
  send: Send,
  write: W,
  givenNow: () => number | null,
): Promise<AnswerTo<W>> {
  const [rows = [], [clock] = []] = await send([lockRuns([write.request.runId], false), NOW]);
  const set = new WorkingSet(givenNow() ?? Number(clock?.now));
  for (const row of rows) set.load(toRunRow(row));
  const answer = set.apply(write);
  await send(save(set.changes.values()));
  return answer;
}
