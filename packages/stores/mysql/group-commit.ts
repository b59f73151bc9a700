import { type Answer, type AnswerTo, runToCreate, type Write } from "../../core/store/writes.ts";
import { textOf, toRunRow } from "../sql/columns.ts";
import { LOCKED } from "../sql/locked.ts";
import { WorkingSet } from "../sql/working-set.ts";
import { BEGIN, inTransaction, lockSlots, UNLOCK_SLOTS } from "./locks.ts";
import type { Send, Session } from "./session.ts";
import { lockRuns, NOW, save, selectEntry, selectHolders, selectIds } from "./statements.ts";

/** For a claim under a limit, its workflow. */
export const limitedWorkflowOf = ({ kind, request }: Write): string | undefined =>
  kind === "claim" && request.concurrency ? request.workflow : undefined;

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
    const limited = writes.flatMap((write) => limitedWorkflowOf(write) ?? []);
    const slots = limited.length > 0 ? await lockSlots(session, limited, givenNow) : undefined;
    const results = await session.send([
      ...BEGIN,
      lockRuns(ids, skipLocked),
      selectIds(ids),
      NOW,
      ...appends.map(({ runId, id }) => selectEntry(runId, id)),
      ...(keys.length > 0 ? [selectHolders(keys)] : []),
    ]);
    const [locked = [], seen = [], [clock] = [], ...rest] = results.slice(BEGIN.length);
    const set = new WorkingSet(givenNow() ?? Number(clock?.now));
    for (const row of locked) set.load(toRunRow(row));
    for (const [workflow, groups] of slots ?? []) set.loadSlots(workflow, groups);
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
      const workflow = limitedWorkflowOf(write);
      if (workflow !== undefined && !slots?.has(workflow)) return LOCKED;
      return held.has(runId) || (holder !== undefined && !set.has(holder)) ? LOCKED : set.apply(write);
    });
    await session.send([...save(set.changes.values()), "commit", ...(slots ? [UNLOCK_SLOTS] : [])]);
    return answers;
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
