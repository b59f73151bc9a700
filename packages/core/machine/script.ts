import type { CursorEvent, DataOf, EventOf } from "../log/events.ts";
import { isPassedOver } from "../log/features.ts";
import { beginsTurn, endsOperation, idOfEvent, isFailure, type Settlement, settles } from "./operation.ts";

export type TimedStart = EventOf<"sleep-started" | "event-waiting">;

/** What `retryRun` set aside and a later pass takes up again, by operation id. */
export interface Kept {
  readonly settlements: Map<string, Settlement>;
  /** The `seq` at which each was first recorded. They are repeated in that order, so that a race keeps its winner. */
  readonly firstSeqs: Map<string, number>;
  /** Their deadlines stand. */
  readonly starts: Map<string, TimedStart>;
  /** The patches of each turn that the code got through, by the `seq` that began it. A repeat answers the same. */
  readonly patches: Map<number, Set<string>>;
  /** Children that were cancelled by a timeout which a retry has set aside. They are started again. */
  readonly timedOut: Set<string>;
  /** The run that each of those goes on as. */
  readonly restarts: Map<string, DataOf<"child-restarted">>;
  /** In a fork: operations that ended in its source. It neither undoes them nor creates them. */
  readonly inherited: Set<string>;
  /** The last retry. Children that failed before it was requested are tried afresh. */
  retry: EventOf<"run-retried"> | undefined;
}

/** A generation's log as the machine replays it. */
export interface Script {
  readonly events: readonly CursorEvent[];
  readonly kept: Kept;
}

const nothingKept = (): Kept => ({
  settlements: new Map(),
  firstSeqs: new Map(),
  starts: new Map(),
  patches: new Map(),
  timedOut: new Set(),
  restarts: new Map(),
  inherited: new Set(),
  retry: undefined,
});

/** Shared by all runs that were never retried or forked. Only `toScript` adds to a `Kept`. */
const NOTHING_KEPT = nothingKept();

/** Applies each `run-retried`. It needs no workflow code. */
export function toScript(log: readonly CursorEvent[]): Script {
  const events: CursorEvent[] = [];
  const copied = (log[0]?.type === "run-started" && log[0].data.forkedFrom?.length) || 0;
  const keepsAny = copied > 0 || log.some(({ type }) => type === "run-retried" || type === "child-restarted");
  const kept = keepsAny ? nothingKept() : NOTHING_KEPT;
  for (const event of log) {
    if (isPassedOver(event)) continue;
    if (event.seq < copied && endsOperation(event)) kept.inherited.add(idOfEvent(event));
    if (event.type === "run-retried" && event.data.from !== undefined) {
      const { from } = event.data;
      const cut = Math.max(1, events.findLastIndex(({ seq }) => seq < from) + 1);
      if (events.slice(cut).some(isTimeout)) for (const id of openChildrenIn(events)) kept.timedOut.add(id);
      setAside(events.splice(cut), from, kept);
      kept.retry = event;
    } else if (event.type === "child-restarted") {
      kept.timedOut.delete(idOfEvent(event));
      kept.restarts.set(idOfEvent(event), event.data);
    }
    events.push(event);
  }
  return { events, kept };
}

const isTimeout = (event: CursorEvent) => event.type === "run-ending" && event.data.timedOut === true;

function openChildrenIn(events: readonly CursorEvent[]): Set<string> {
  const open = new Set<string>();
  for (const event of events) {
    if (event.type === "child-started") open.add(idOfEvent(event));
    else if (event.type === "race-lost" || beginsTurn(event)) open.delete(idOfEvent(event as Settlement));
  }
  return open;
}

function setAside(events: readonly CursorEvent[], from: number, kept: Kept): void {
  let turn: number | undefined;
  for (const event of events) {
    if (event.type === "patch-marked" && turn !== undefined) kept.patches.get(turn)?.add(event.name);
    if (event.type === "sleep-started" || event.type === "event-waiting") keepStart(event, kept);
    if (!settles(event)) continue;

    const settlement = event as Settlement;
    const isTriedAfresh = isFailure(event) && (event.seq === from || settlement.data.late === true);
    if (isTriedAfresh) kept.inherited.delete(idOfEvent(settlement));
    // Which steps a ctx.compensate() has to undo is decided anew.
    if (isTriedAfresh || event.type === "compensate-ended") kept.settlements.delete(idOfEvent(settlement));
    else kept.settlements.set(idOfEvent(settlement), settlement);
    if (!("kept" in settlement.data)) kept.firstSeqs.set(idOfEvent(settlement), event.seq);
    if (beginsTurn(event)) kept.patches.set((turn = event.seq), new Set());
  }
  // The last turn threw, so corrected code is free to take a new path there.
  if (turn !== undefined) kept.patches.delete(turn);
}

function keepStart(start: TimedStart, kept: Kept): void {
  const id = idOfEvent(start);
  const isAnotherTimer = (kept.starts.get(id) ?? start).data.until !== start.data.until;
  if (isAnotherTimer && kept.settlements.get(id)?.type !== "event-consumed") kept.settlements.delete(id);
  kept.starts.set(id, start);
}
