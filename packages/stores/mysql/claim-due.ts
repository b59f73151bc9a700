import type { ClaimDueRequest, ClaimDueResult, Claimed } from "../../core/store/contract.ts";
import { fillsSlot } from "../../core/store/rules.ts";
import { textOf, toRunRow } from "../sql/columns.ts";
import type { Found, Search, TurnFinder } from "../sql/turns.ts";
import { WorkingSet } from "../sql/working-set.ts";
import { makeTrips } from "./dialect.ts";
import { hashOf, literal } from "./literals.ts";
import { inTransaction, lockSlots, UNLOCK_SLOTS } from "./locks.ts";
import type { Send, Session } from "./session.ts";
import { lockRuns, NOW, save } from "./statements.ts";

/** Gives the next runs to try, in order: as many as are asked for, unless there are no more. */
type Find = (search: Search) => Promise<Found>;

function soonest(workflows: readonly string[], condition: string, count: number): string {
  const each = workflows.map(
    (workflow, n) => `select * from (select run_id, due_at from dacapo_runs force index (by_due)
      where workflow_hash = ${literal(hashOf(workflow))} and ${condition} order by due_at, run_id limit ${count}) s${n}`,
  );
  return `${each.join(" union all ")} order by due_at, run_id limit ${count}`;
}

function longestDue(send: Send): Find {
  let after = "";
  return async ({ request: { workflows, dueBy, limit }, now }) => {
    const due = `due_at <= ${literal(Math.max(now, dueBy ?? now))} and (token is null or due_at <= ${now})`;
    const [found = []] = await send([soonest(workflows, due + after, limit)]);
    const runIds = found.map((row) => textOf(row.run_id));
    const dueAt = Number(found.at(-1)?.due_at);
    after = ` and due_at >= ${dueAt} and (due_at > ${dueAt} or run_id > ${literal(runIds.at(-1) ?? "")})`;
    return { runIds };
  };
}

/**
 * Finds due runs without locking, and then locks them by id: a locking scan of the index would also lock the entry
 * after its last, and take its locks in the opposite order to a commit's.
 */
export async function claimDue(
  session: Session,
  request: ClaimDueRequest,
  givenNow: () => number | null,
  turns: TurnFinder,
): Promise<ClaimDueResult> {
  const { limit, inTurns } = request;
  if (request.workflows.length === 0) return { claimed: [] };
  const { send } = session;
  const find: Find = inTurns ? (search) => makeTrips(send, turns.find(search)) : longestDue(send);

  return inTransaction(session, async () => {
    const limited = request.workflows.filter((name) => inTurns?.concurrency.has(name));
    const slots = await lockSlots(session, limited, givenNow);
    const workflows = request.workflows.filter((name) => slots.has(name) || !limited.includes(name));
    let isFull = workflows.length < request.workflows.length;
    const [, [clock] = []] = await send(["begin", NOW]);
    const began = givenNow() ?? Number(clock?.now);

    const claimed: Claimed[] = [];
    const saving: string[] = [];
    let hasMore = false;
    const tried = new Set<string>();
    while (claimed.length < limit) {
      const wanted = limit - claimed.length;
      const found = await find({ request: { ...request, workflows, limit: wanted }, now: began, slots, tried });
      isFull ||= found.isFull === true;
      hasMore = found.hasMore === true;
      const ids = found.runIds.filter((id) => !tried.has(id) && tried.add(id));
      if (found.runIds.length === 0) break;
      const [locked = [], [time] = []] = await send([lockRuns(found.runIds, true), NOW]);
      const rows = new Map(locked.map(toRunRow).map((row) => [row.runId, row]));
      const set = new WorkingSet(givenNow() ?? Number(time?.now));
      for (const [workflow, groups] of slots) set.loadSlots(workflow, groups);
      const taken = ids.flatMap((id) => rows.get(id) ?? []).flatMap((row) => set.takeIfDue(row, request) ?? []);
      for (const { row, now } of taken) if (fillsSlot(row, now)) slots.get(row.workflow)?.push(row.group);
      claimed.push(...taken);
      saving.push(...save(set.changes.values()));
      // A run that was passed over had been given a slot, which may now go to another.
      if (found.runIds.length < wanted && (!found.isFull || taken.length === ids.length)) break;
    }
    const ending = [...saving, "commit", ...(limited.length > 0 ? [UNLOCK_SLOTS] : [])];
    // Runs that are due and were passed over are left out, or a poller would spin for as long as they are locked.
    const next = (await send([...ending, soonest(request.workflows, `due_at > ${began}`, 1)])).at(-1)?.[0];
    const nextDueInMs = hasMore || claimed.length >= limit ? 0 : next && Number(next.due_at) - began;
    return { claimed, ...(nextDueInMs !== undefined && { nextDueInMs }), ...(isFull && { isFull }) };
  });
}
