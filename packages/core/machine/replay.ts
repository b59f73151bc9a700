import type { WorkflowDefinition } from "../definition.ts";
import type { OperationRef } from "../errors.ts";
import { corruptLog } from "../log/decode.ts";
import { type CursorEvent, type EventOf, type History, isFinal } from "../log/events.ts";
import { isPassedOver } from "../log/features.ts";
import { pendingRetry } from "../log/queries.ts";
import { replayCompensation, replayEnding } from "./ending.ts";
import { Journal } from "./journal.ts";
import { type Host, Machine } from "./machine.ts";
import type { Turn, TurnOptions } from "./parts/code.ts";
import { anotherWorkflow, differentOperations } from "./mismatch.ts";
import {
  beginsTurn,
  idOfEvent,
  is,
  isInstant,
  isStart,
  type Operation,
  refOf,
  refOfEvent,
  type Settlement,
  type StartEvent,
  settles,
} from "./operation.ts";
import { toScript } from "./script.ts";
import {
  checkNotStuck,
  firstTurn,
  keepResult,
  recordedOutcome,
  recordTurn,
  replayStart,
  settleTurn,
  startMayBeOwed,
  takeEntry,
} from "./turns.ts";

export interface ReplayOptions {
  /** Writes to children that events before this `seq` call for are known to be done. */
  readonly effectsDone?: number;
}

/**
 * Runs the workflow's function against a history, and returns the machine as the log leaves it. It starts no body
 * and writes nothing. The code is handed the history's own values, so a history can be replayed only once.
 */
export async function replay(
  definition: WorkflowDefinition,
  history: History & Partial<Pick<Machine, "mailbox">>,
  host: Host,
  options: ReplayOptions = {},
): Promise<Machine> {
  const { runId, cursor } = history;
  const [start] = cursor;
  if (start?.type !== "run-started") throw corruptLog(runId, "it does not begin with run-started");
  if (start.data.workflow !== definition.name) throw anotherWorkflow(runId, start.data.workflow, definition.name);

  const logLength = start.seq + cursor.length;
  const journal = new Journal(logLength);
  const retry = pendingRetry(history);
  if (retry) {
    const { from, compensations } = retry.data;
    journal.add(host.now(), "run-retried", "", { inbox: retry.seq, from, compensations });
  }
  const { events, kept } = toScript(retry ? [...cursor, journal.last()] : cursor);
  const machine = new Machine({ runId, definition, start, kept, host, journal }, history.mailbox);
  await replayScript(machine, history, events, options);
  return machine;
}

/** As `replay`, into a machine whose journal is durable. */
export function replayAgain(machine: Machine, history: History, options: ReplayOptions): Promise<void> {
  const { events, kept } = toScript(history.cursor);
  machine.reset(kept);
  return replayScript(machine, history, events, options);
}

async function replayScript(
  machine: Machine,
  { cursor, inbox }: History,
  events: readonly CursorEvent[],
  { effectsDone = 0 }: ReplayOptions,
): Promise<void> {
  const { kept } = machine;
  machine.receive(inbox);
  for (const { data } of kept.settlements.values()) {
    if ("inbox" in data && data.inbox !== undefined) machine.mailbox.reserve(data.inbox);
  }
  for (const event of cursor) remember(machine, event);
  if (events.length === 1 && machine.startAt > machine.host.now()) return;
  await new Replay(machine, events, kept.retry && effectsDone <= kept.retry.seq ? 0 : effectsDone).run();
}

/** Brings a parked machine up to date with what another executor wrote. False if it takes a whole replay. */
export async function replayMore(
  machine: Machine,
  events: readonly CursorEvent[],
  effectsDone: number,
): Promise<boolean> {
  const [first] = events;
  const last = events.at(-1);
  if (!first || !last) return true;
  const rewritesState = (event: CursorEvent) => event.type.startsWith("run-") || event.type === "child-restarted";
  if (!beginsTurn(first) || machine.lifecycle.phase !== "running" || events.some(rewritesState)) return false;
  machine.journal.skipTo(last.seq + 1);
  for (const event of events) remember(machine, event);
  await new Replay(
    machine,
    events.filter((event) => !isPassedOver(event)),
    effectsDone,
  ).run();
  return true;
}

/** Memos and features outlive a retry, so they are read from the whole log. */
function remember(machine: Machine, event: CursorEvent): void {
  if (event.type === "feature-required") machine.features.noteRecorded(event.name);
  if (event.type !== "memo-recorded") return;
  machine.memos.remember({ scope: event.data.scope, name: event.name, text: JSON.stringify(event.data.value) });
}

const lostRef = (ref: OperationRef): OperationRef => ({ ...ref, kind: `lost ${ref.kind}` });

class Replay {
  readonly #machine: Machine;
  readonly #events: readonly CursorEvent[];
  readonly #effectsDone: number;

  constructor(machine: Machine, events: readonly CursorEvent[], effectsDone: number) {
    this.#machine = machine;
    this.#events = events;
    this.#effectsDone = effectsDone;
  }

  async run(): Promise<void> {
    const machine = this.#machine;
    const events = this.#events;
    for (let from = 0, to = 1; from < events.length; from = to++) {
      while (to < events.length && !beginsTurn(events[to] as CursorEvent)) to++;
      const cause = events[from] as CursorEvent;
      const rest = events.slice(from + 1, to);
      const turn = await this.#begin(cause, this.#turnOptions(cause, rest));
      if (machine.code.fault) throw machine.code.fault;
      const gains = this.#match(turn, rest, events[to] as Settlement | undefined);
      for (const event of rest) {
        const applying = this.#apply(event);
        if (applying) await applying;
      }
      if (gains && !machine.lifecycle.ending) recordTurn(machine, gains);
    }
    // A version 1 run was cancelled or timed out with no earlier event to say so, and its last calls were dropped.
    const wasCutShort = ["run-cancelled", "run-failed"].includes(events.at(-1)?.type ?? "");
    if (!machine.lifecycle.ending && !machine.mailbox.cancel && !wasCutShort) checkNotStuck(machine);
  }

  #turnOptions(cause: CursorEvent, rest: readonly CursorEvent[]): TurnOptions {
    let marked: Set<string> | undefined;
    for (const event of rest) if (event.type === "patch-marked") (marked ??= new Set()).add(event.name);
    const isLast = cause === this.#events.at(-1);
    const repeated = "kept" in cause.data ? cause.data.kept : undefined;
    const mayMark = isLast && (repeated === undefined || (this.#machine.kept.patches.get(repeated) ?? true));
    return { seq: cause.seq, isLive: isLast && cause.type === "run-started", marked, mayMark };
  }

  #begin(cause: CursorEvent, options: TurnOptions): Promise<Turn> {
    const machine = this.#machine;
    if (cause.type === "run-started") return firstTurn(machine, options);
    const settlement = cause as Settlement;
    if (machine.lifecycle.ending)
      throw corruptLog(machine.runId, `the turn at seq ${cause.seq} comes after the code's end`);
    const operation = machine.operations.open.get(idOfEvent(settlement));

    // now, random and uuid have no start event: the turns that settle them follow their own turn directly.
    const { instants } = machine.operations;
    if (machine.code.result || !operation || (instants.size > 0 && !isInstant(operation))) {
      const recorded = refOfEvent(settlement);
      const hasStart = !["now", "random", "uuid"].includes(recorded.kind);
      if (hasStart && !operation)
        throw corruptLog(machine.runId, `seq ${cause.seq} settles an operation that is not open`);
      throw differentOperations(machine, operation && !machine.code.result ? [] : [recorded], [...instants].map(refOf));
    }
    const outcome = recordedOutcome(machine, operation, settlement, cause.seq);
    if (outcome instanceof Promise) return outcome.then((decoded) => settleTurn(machine, operation, decoded, options));
    return settleTurn(machine, operation, outcome, options);
  }

  /** Compares a turn with its record. Returns what it gains, which only the log's last turn may. */
  #match(turn: Turn, rest: readonly CursorEvent[], next: Settlement | undefined) {
    const machine = this.#machine;
    const [only] = turn.issued;
    // Most turns start one step, and need no map.
    if (next && only && turn.issued.length + turn.lost.length + rest.length === 2 && is(only, "step")) {
      const [start] = rest;
      if (start?.type === "step-started" && start.name === only.name && start.data.n === only.n) {
        return void replayStart(machine, only, start, this.#effectsDone);
      }
    }
    const starts = new Map<string, StartEvent>();
    let losses: Map<string, EventOf<"race-lost">> | undefined;
    for (const event of rest) {
      if (isStart(event)) starts.set(idOfEvent(event), event);
      else if (event.type === "race-lost") (losses ??= new Map()).set(idOfEvent(event), event);
    }

    const issued: Operation[] = [];
    for (const operation of turn.issued) {
      const start = starts.get(operation.id);
      if (start) replayStart(machine, operation, start, this.#effectsDone);
      else if (isInstant(operation)) machine.operations.addInstant(operation);
      else issued.push(operation);
      starts.delete(operation.id);
    }
    const lost = turn.lost.filter((operation) => {
      const loss = losses?.get(operation.id);
      if (loss && loss.seq >= this.#effectsDone && is(operation, "child")) {
        machine.children.owe({ type: "cancel", child: operation });
      }
      return !losses?.delete(operation.id);
    });

    const isMissingSome = starts.size > 0 || (losses?.size ?? 0) > 0;
    if (isMissingSome || (next && issued.length + lost.length > 0)) {
      if (issued.length === 0) checkNotStuck(machine);
      const recorded = [...starts.values()].map(refOfEvent);
      const asked = [...issued, ...machine.operations.instants].map(refOf);
      if (recorded.length + issued.length > 0) throw differentOperations(machine, recorded, asked);
      throw differentOperations(
        machine,
        [...(losses?.values() ?? [])].map(refOfEvent).map(lostRef),
        lost.map(refOf).map(lostRef),
      );
    }
    if (next) return undefined;
    // A run that is ending, or is about to be cancelled, starts nothing more.
    const isEnding = rest.some((event) => event.type === "run-ending" || isFinal(event));
    if (!isEnding && !machine.mailbox.cancel) return { newMarks: turn.newMarks, issued, lost };
    for (const operation of issued) machine.close(operation, "dropped");
    // What the turn decided stands all the same: its patches, and the cancelling of a child that lost.
    return isEnding
      ? undefined
      : { newMarks: turn.newMarks, issued: [], lost: lost.filter(({ state }) => state === "lost") };
  }

  /** The events that begin no turn and are no part of one. */
  #apply(event: CursorEvent): Promise<void> | undefined {
    const machine = this.#machine;
    if (settles(event)) return void this.#applyLate(event as Settlement);
    switch (event.type) {
      case "step-failed": {
        const operation = machine.operations.open.get(idOfEvent(event));
        if (!operation || !is(operation, "step")) return undefined;
        operation.request.failedAttempts = event.data.attempt;
        return void machine.retryAt(operation, Date.parse(event.data.retryAt as string));
      }
      case "child-restarted": {
        const child = machine.operations.open.get(idOfEvent(event));
        return void (child && is(child, "child") && startMayBeOwed(machine, child, event.seq, this.#effectsDone));
      }
      case "event-rejected":
        return void takeEntry(machine, event.data.inbox, "event-received");
      case "run-ending":
        return replayEnding(machine, event, this.#effectsDone);
      case "run-retried":
        return void (event.data.compensations ? replayCompensation(machine, event) : this.#grantRetriesAgain());
      case "compensation-started":
      case "compensation-completed":
      case "compensation-failed":
      case "run-failed":
      case "run-cancelled":
        return void replayCompensation(machine, event);
      case "run-started":
      case "run-continued":
        throw corruptLog(machine.runId, `${event.type} at seq ${event.seq} stands in the middle of a generation`);
      default:
        return undefined;
    }
  }

  #applyLate(event: Settlement): void {
    const machine = this.#machine;
    const operation = machine.operations.takeUnheard(idOfEvent(event));
    if (!operation) return;
    if (operation.state === "open" && !machine.lifecycle.ending) {
      throw corruptLog(machine.runId, `seq ${event.seq} is marked late, though the code still waits for it`);
    }
    if (event.type === "step-completed") keepResult(operation, event);
    if ("inbox" in event.data && event.data.inbox !== undefined) machine.mailbox.take(event.data.inbox);
    if (operation.state === "open") machine.close(operation, "settled");
  }

  #grantRetriesAgain(): void {
    for (const operation of this.#machine.operations.open.values()) {
      if (!is(operation, "step")) continue;
      operation.request.failedAttempts = 0;
      this.#machine.retryNow(operation);
    }
  }
}
