import { textOf } from "../sql/columns.ts";
import { groupIn, liveGroups, slotHolders } from "../sql/dialect.ts";
import { DIALECT, textOfQuery } from "./dialect.ts";
import { hashOf } from "./literals.ts";
import type { Session } from "./session.ts";
import { lockRuns, NOW } from "./statements.ts";

// A plain select in these transactions sees rows that are not committed, and a locking one never does. A run that the
// first finds and the second passes over is thus known to be held, even one that an open transaction has just created
// and that an insert would have to wait for. Nothing is decided on a row that is not locked.
export const BEGIN: readonly string[] = ["set transaction isolation level read uncommitted", "begin"];

/** Follows the commit of a transaction that called `lockSlots`. */
export const UNLOCK_SLOTS = "do release_all_locks()";

export async function inTransaction<Result>(session: Session, work: () => Promise<Result>): Promise<Result> {
  try {
    return await work();
  } catch (error) {
    await session.send(["rollback", UNLOCK_SLOTS]).catch(() => session.close());
    throw error;
  }
}

/** A name for `get_lock`, whose names all databases of a server share. `what` is of our own making. */
const lockName = (what: string) => `concat('dacapo:', left(sha2(concat(database(), '${what}'), 256), 32))`;

const SLOT_LOCK_WAIT_S = 1;

/**
 * Keeps others from taking slots in these workflows, and gives the group of each slot that is taken. A workflow whose
 * lock could not be had is left out. It must not see what is not committed, so it comes before `BEGIN`.
 */
export async function lockSlots(
  session: Session,
  workflows: Iterable<string>,
  givenNow: () => number | null,
): Promise<Map<string, (string | undefined)[]>> {
  const names = [...new Set(workflows)].sort();
  const slots = new Map<string, (string | undefined)[]>();
  if (names.length === 0) return slots;
  const results = await session.send([
    ...names.map((name) => `select get_lock(${lockName(hashOf(name))}, ${SLOT_LOCK_WAIT_S}) as taken`),
    ...names.map((name) => textOfQuery(slotHolders(DIALECT, name))),
    NOW,
  ]);
  const now = givenNow() ?? Number(results.at(-1)?.[0]?.now);
  for (const [n, name] of names.entries()) {
    if (Number(results[n]?.[0]?.taken) !== 1) continue;
    const holders = results[names.length + n] ?? [];
    const lapsed = holders.filter((row) => Number(row.due_at) <= now);
    // A renewal that was decided in time may be under way. Once we have had the row's lock, any other comes too late.
    const ids = lapsed.map((row) => textOf(row.run_id));
    const [seen = []] = ids.length > 0 ? await session.send([lockRuns(ids, true, "run_id, due_at")]) : [];
    const ended = new Set(seen.filter((row) => Number(row.due_at) <= now).map((row) => textOf(row.run_id)));
    slots.set(name, [
      ...liveGroups(holders, now),
      ...lapsed.filter((row) => !ended.has(textOf(row.run_id))).map(groupIn),
    ]);
  }
  return slots;
}
