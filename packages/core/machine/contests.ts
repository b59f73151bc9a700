import type { History } from "../log/events.ts";
import type { Machine } from "./machine.ts";
import { is, type Operation, type Wait } from "./operation.ts";
import type { Turn } from "./parts/code.ts";
import type { Origin } from "./parts/contest.ts";
import { type ReplayOptions, replayAgain } from "./replay.ts";
import { checkNotStuck, recordTurn } from "./turns.ts";

// parts/contest.ts says what a contested turn is.

/** Bounds what is kept from the store for the sake of a contest, in code that does nothing but ask for instants. */
const EVENTS_TAKEN_BACK_MAX = 10_000;

export function mayTakeBack({ contest: { origin }, journal }: Machine): boolean {
  return origin !== undefined && origin.seq >= journal.durable && journal.length - origin.seq <= EVENTS_TAKEN_BACK_MAX;
}

/** The waits that lost in this turn and may have been answered. Senders refuse the rivals of a wait that has its event. */
export function contestedIn({ mailbox }: Machine, { lost, cause }: Turn): Operation<Wait>[] {
  const isRivalOfCause = (wait: Operation) =>
    cause && is(cause, "wait") && wait.rivals?.some((race) => cause.rivals?.includes(race));
  const mayBeAnswered = (wait: Operation<Wait>) =>
    wait.request.listing === "listed" || wait.request.listing === "withdrawing" || mailbox.answerTo(wait);
  return lost.filter((each) => is(each, "wait")).filter((wait) => mayBeAnswered(wait) && !isRivalOfCause(wait));
}

/** Once the contested waits are off the row and the inbox is read. False if one was answered: see `overturn`. */
export function uphold(machine: Machine): boolean {
  const { contest, mailbox, journal } = machine;
  if (contest.waits.some((wait) => mailbox.answerTo(wait))) {
    journal.retract((contest.origin as Origin).seq);
    return false;
  }
  recordTurn(machine, contest.turn as Turn);
  contest.close();
  checkNotStuck(machine);
  return true;
}

/** The code has seen a settlement that is not to be, so it is run again. `history` has all that the journal kept. */
export async function overturn(machine: Machine, history: History, options: ReplayOptions): Promise<void> {
  const { bodies, contest, mailbox } = machine;
  const answered = contest.waits.find((wait) => mailbox.answerTo(wait));
  await replayAgain(machine, history, options);
  machine.bodies.adopt(bodies, contest.origin?.report, (id) => machine.operations.find(id));
  machine.contest.favour(answered?.id);
}
