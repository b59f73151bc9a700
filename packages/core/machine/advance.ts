import type { Draft } from "../log/encode.ts";
import { recordError } from "../values/recorded-error.ts";
import { applyArrival, failChild } from "./arrivals.ts";
import { applyReport, type Decided } from "./attempts.ts";
import {
  beginEnding,
  endingOfCode,
  endingOfFullHistory,
  endingOfTimeout,
  recordEnding,
  startCompensation,
} from "./ending.ts";
import type { Machine } from "./machine.ts";
import type { Turn } from "./parts/code.ts";
import type { Arrival } from "./parts/mailbox.ts";
import { contestedIn, mayTakeBack } from "./contests.ts";
import { failuresAmong } from "./parts/compensations.ts";
import { is, isInstant, type Operation, type Settlement, type Timer, type Wait, type Work } from "./operation.ts";
import { checkNotStuck, firstTurn, recordedOutcome, recordTurn, settleTurn, undoneOutcome } from "./turns.ts";

/**
 * - `idle`: nothing more can be settled with what is known.
 * - `commit`: the journal is full. Commit it and advance again.
 * - `barrier`: commit, read the inbox up to the length that the commit reports, call `passBarrier`, and advance again.
 * - `contest`: commit nothing. Take the contested waits off the row, read the inbox, then uphold or overturn the turn.
 */
export type Need = "idle" | "commit" | "barrier" | "contest";

/** Settles, in the order in which they happened, all the operations that can be, and journals each decision. */
export async function advance(machine: Machine): Promise<Need> {
  const { code, journal, lifecycle } = machine;
  for (;;) {
    if (code.fault) throw code.fault;
    if (machine.contest.turn) return "contest";
    // Nothing may stand between a settlement and the instants that follow it, since they are taken back together.
    if (machine.memos.fresh.length > 0 && machine.operations.instants.size === 0) {
      machine.recordFeatures();
      for (const { scope, name, text } of machine.memos.takeFresh()) {
        machine.record("memo-recorded", name, { scope, value: { text } });
      }
    }
    if (journal.isFull && (machine.operations.instants.size === 0 || !mayTakeBack(machine))) return "commit";

    const { cancel } = machine.mailbox;
    if (cancel && lifecycle.ending?.status !== "cancelled") {
      beginEnding(machine, { status: "cancelled", reason: cancel.data.reason });
    } else if (lifecycle.phase === "scheduled") {
      if (machine.startAt > machine.host.now()) return "idle";
      recordTurn(machine, await firstTurn(machine, liveTurn(machine.start.seq, true)));
      checkNotStuck(machine);
      continue;
    } else if (lifecycle.phase === "running" && code.result) {
      const ending = await endingOfCode(machine, code.result);
      beginEnding(machine, ending.status === "continued" && isSpinning(machine) ? endingOfTimeout(machine) : ending);
    } else if (
      lifecycle.phase === "running" &&
      journal.length - machine.start.seq >= machine.host.limits.historyEvents
    ) {
      beginEnding(machine, endingOfFullHistory(machine));
    }

    const pending = lifecycle.phase === "running" ? decide(machine) : windDown(machine);
    const next = pending instanceof Promise ? await pending : pending;
    if (next === "idle") machine.waits.listAgain();
    if (typeof next === "string") return next;
    if (next) await takeTurn(machine, next);
  }
}

/** Generations that settle nothing would otherwise never meet the deadline. */
function isSpinning({ code, start, deadline = Infinity }: Machine): boolean {
  return code.turns === 0 && Date.parse(start.at) > deadline;
}

const liveTurn = (seq: number, mayMark: Turn["mayMark"]) => ({ seq, isLive: true, marked: undefined, mayMark });

export async function takeTurn(machine: Machine, { operation, seq, outcome, kept, report }: Decided): Promise<void> {
  const { contest } = machine;
  const mayMark = kept === undefined || (machine.kept.patches.get(kept) ?? true);
  const settled = outcome instanceof Promise ? await outcome : outcome;
  // Two answers that each close the other's wait would overturn each other for ever.
  const isFinal = kept !== undefined || operation.id === contest.favoured;
  if (!isInstant(operation)) contest.setOrigin(isFinal ? undefined : { seq, report });
  const turn = await settleTurn(machine, operation, settled, liveTurn(seq, mayMark));
  const contested = turn.lost.length > 0 && mayTakeBack(machine) ? contestedIn(machine, turn) : [];
  if (contested.length > 0) return contest.open(turn, contested);
  recordTurn(machine, turn);
  checkNotStuck(machine);
}

export function passBarrier({ mailbox, waits }: Machine): void {
  mailbox.markRead();
  waits.confirmWithdrawals();
}

/** `undefined` means that something changed without a turn. */
type Decision = Decided | Need | undefined | Promise<Decided | undefined>;

function decide(machine: Machine): Decision {
  const { instants } = machine.operations;
  if (instants.size > 0) for (const instant of instants) return decideInstant(machine, instant);
  const repeat = machine.operations.nextRepeat();
  if (repeat) return repeatKept(machine, repeat.operation, repeat.settlement);

  const first = machine.contest.favoured === undefined ? undoSome(machine) : applyFavoured(machine);
  if (first) return first;

  const now = machine.host.now();
  const arrival = machine.mailbox.nextMatch();
  const report = machine.bodies.nextReport();
  const timer = machine.timers.next();
  const timerAt = timer && timer.at <= now ? timer.at : Number.POSITIVE_INFINITY;
  const deadline =
    machine.deadline !== undefined && machine.deadline <= now ? machine.deadline : Number.POSITIVE_INFINITY;
  const reportAt = report?.at ?? Number.POSITIVE_INFINITY;

  const beatsTimer = (entry: Arrival) =>
    entry.at < timerAt || (entry.at === timerAt && entry.index < (timer as Timer).inboxKnown);
  if (arrival && beatsTimer(arrival) && arrival.at <= reportAt && arrival.at < deadline) {
    const operation = machine.mailbox.takerOf(arrival);
    const isAnswer = is(operation, "wait") && arrival === machine.mailbox.answerTo(operation);
    return (!isAnswer && giveWay(machine, operation)) || applyArrival(machine, arrival, operation);
  }
  if (report && reportAt <= timerAt && reportAt <= deadline) {
    return giveWay(machine, report.operation) ?? applyReport(machine, machine.bodies.takeReport());
  }
  if (timerAt < deadline) return fire(machine, timer as Timer, now);
  if (deadline !== Number.POSITIVE_INFINITY) {
    if (deadline > machine.mailbox.readUpTo && machine.mailbox.listening.size > 0) return barrierUpTo(machine, now);
    return void beginEnding(machine, endingOfTimeout(machine));
  }
  return hearRefusal(machine);
}

function applyFavoured(machine: Machine): Decision {
  const wait = machine.operations.open.get(machine.contest.favoured as string);
  const answer = wait && machine.mailbox.answerTo(wait);
  if (answer) return applyArrival(machine, answer, wait);
  machine.contest.favour(undefined);
  return undoSome(machine);
}

/** Goes on with what `ctx.compensate` asked for. A step that lost a race is heard out before it is undone. */
function undoSome(machine: Machine): Decision {
  const { compensations, bodies } = machine;
  const next = compensations.next();
  if (next?.state === "dropped" && !bodies.running.has(next.request.undoes as string)) startCompensation(machine, next);
  const call = compensations.nextEndedCall();
  const first = call && giveWay(machine, call);
  if (!call || first) return first;
  const failed = failuresAmong(call.request.compensations);
  const seq = machine.record("compensate-ended", "", { n: call.n, failed });
  return { operation: call, seq, outcome: undoneOutcome(machine, call, failed) };
}

function hearRefusal(machine: Machine): Decision {
  const refused = machine.children.takeRefusal();
  if (!refused) return "idle";
  return refused.child.state === "open" ? failChild(machine, refused.child, recordError(refused.error)) : undefined;
}

function decideInstant(machine: Machine, operation: Operation): Decided {
  const kind = operation.request.kind as "now" | "random" | "uuid";
  const kept = machine.kept.settlements.get(operation.id);
  if (kept) return repeatKept(machine, operation, kept);
  const value = machine.host[kind]();
  const seq = machine.record(kind, "", { n: operation.n, value: { text: JSON.stringify(value) } });
  return { operation, seq, outcome: { value } };
}

/** Records again a settlement that a retry set aside, so that the new order of turns is in the log too. */
function recordKept(machine: Machine, operation: Operation, settlement: Settlement, late?: true): number {
  const { result, value, revive, ...others } = settlement.data as Record<string, unknown>;
  const encoded = (stored: unknown) => (stored === undefined ? undefined : { text: JSON.stringify(stored), revive });
  const draft = { ...others, late, kept: settlement.seq, result: encoded(result), value: encoded(value) };
  return machine.record(settlement.type, operation.name, draft as unknown as Draft<Settlement["type"]>);
}

function repeatKept(machine: Machine, operation: Operation, settlement: Settlement): Decided {
  const seq = recordKept(machine, operation, settlement);
  return { operation, seq, kept: settlement.seq, outcome: recordedOutcome(machine, operation, settlement, seq) };
}

function fire(machine: Machine, { operation, at }: Timer, now: number): Decision {
  const { name, n, request } = operation;
  if (request.kind === "step" || request.kind === "compensation")
    return void machine.retryNow(operation as Operation<Work>);
  // An arrival from before the deadline must win, so the inbox has to be known up to that instant.
  const hasRivalArrivals = request.kind === "wait" || machine.mailbox.listening.size > 1;
  if (at > machine.mailbox.readUpTo && hasRivalArrivals) return barrierUpTo(machine, now);
  const first = giveWay(machine, operation);
  if (first) return first;
  const seq =
    request.kind === "wait" ? machine.record("event-timed-out", name, { n }) : machine.record("sleep-ended", "", { n });
  return { operation, seq, outcome: { value: undefined } };
}

function barrierUpTo(machine: Machine, now: number): Need {
  machine.mailbox.beginBarrier(now);
  machine.waits.markChanged();
  return "barrier";
}

/**
 * Settling `operation` closes it and the other arms of its races. A wait among them may have been answered by id, and
 * that sender was told that it won. So such an answer goes first; and rivals are taken off the row before they lose,
 * after which no new answer can be accepted for them.
 */
function giveWay(machine: Machine, operation: Operation): Decision {
  if (operation.state !== "open" || (!operation.rivals && !is(operation, "wait"))) return undefined;
  const closing = [operation, ...(operation.rivals?.flat() ?? [])].filter(isOpenWait);
  for (const wait of closing) {
    const answer = machine.mailbox.answerTo(wait);
    if (answer) return applyArrival(machine, answer, wait);
  }
  const withdrawing = closing.filter((rival) => rival !== operation && machine.waits.withdraw(rival));
  return withdrawing.length > 0 ? "barrier" : undefined;
}

const isOpenWait = (operation: Operation): operation is Operation<Wait> =>
  operation.state === "open" && is(operation, "wait");

/** What is left once the code has ended: started steps, then children that are being cancelled, then compensations. */
function windDown(machine: Machine): Decision {
  const { bodies, mailbox, lifecycle } = machine;
  const now = machine.host.now();
  const next = machine.compensations.next();
  // Only attempts have timers by now.
  const timer = machine.timers.next();
  const hasWork = bodies.isBusy || next !== undefined || timer !== undefined;
  // A cold pass asks again for a retry that a warm one knows is done. That must not show in the log.
  if (!hasWork && machine.children.effects.every(({ type }) => type === "retry")) return "idle";
  recordEnding(machine);

  // A step or child with a result from before a retry must not run again, or be waited for, because the code ended.
  const repeat = machine.operations.nextRepeat();
  if (repeat) {
    const { data } = repeat.settlement;
    if ("inbox" in data && data.inbox !== undefined) machine.mailbox.take(data.inbox);
    recordKept(machine, repeat.operation, repeat.settlement, true);
    return void machine.close(repeat.operation, "settled");
  }
  if (bodies.nextReport()) return applyReport(machine, bodies.takeReport());
  if (lifecycle.phase === "finishing" && hasWork && (machine.deadline ?? Infinity) <= now) {
    return void beginEnding(machine, endingOfTimeout(machine));
  }
  if (timer && timer.at <= now) return void machine.retryNow(timer.operation as Operation<Work>);
  if (bodies.isBusy || !next) return "idle";

  if (lifecycle.phase === "undoing" && mailbox.listening.size > 0) {
    const arrival = mailbox.nextMatch();
    return arrival ? applyArrival(machine, arrival, mailbox.takerOf(arrival)) : hearRefusal(machine);
  }
  if (next.state !== "open") startCompensation(machine, next);
  return "idle";
}
