import { setTimeout as sleep } from "node:timers/promises";
import { quote, refusal } from "../../core/errors.ts";
import { closedError } from "../shared/lifecycle.ts";
import { Slots } from "./slots.ts";
import type { Answer, AnswerTo, Write } from "../../core/store/writes.ts";

/** The answer for a run that another transaction holds. Nothing was written. */
export const LOCKED: unique symbol = Symbol("locked");

/** Any call that needs one run's lock. */
interface OnRun {
  readonly request: { readonly runId: string };
}

export type Attempt<Call = Write, Result = Answer> = (write: Call) => Promise<Result | typeof LOCKED>;

export interface Attempts<Call = Write, Result = Answer> {
  /** In a group commit, which passes over locked runs. */
  readonly together: Attempt<Call, Result>;
  /** On a connection of its own, queueing for the lock for a short while. */
  readonly alone: Attempt<Call, Result>;
  /** True for a write whose lock a group cannot pass over. */
  readonly delaysGroup?: (write: Call) => boolean;
  /** How many connections may be queueing at once. */
  readonly aloneMax: number;
  readonly timeoutMs: number;
  readonly closing: AbortSignal;
  readonly where: string;
}

const PAUSE_MS_MAX = 200;

/** Makes a write wait for its own run, without holding up a group commit or using up the connections. */
export function waitingOutLocks(attempts: Attempts): <W extends Write>(write: W) => Promise<AnswerTo<W>> {
  return callWaitingOutLocks(attempts) as <W extends Write>(write: W) => Promise<AnswerTo<W>>;
}

export function callWaitingOutLocks<Call extends OnRun, Result>(
  attempts: Attempts<Call, Result>,
): (call: Call) => Promise<Result> {
  const { together, alone, timeoutMs, closing, where } = attempts;
  const lanes = new Slots(attempts.aloneMax);

  async function retry(write: Call): Promise<Result> {
    const deadline = performance.now() + timeoutMs;
    for (let pauseMs = 1; performance.now() < deadline; pauseMs = Math.min(2 * pauseMs, PAUSE_MS_MAX)) {
      if (closing.aborted) throw closedError();
      const staysAlone = attempts.delaysGroup?.(write);
      const hasLane = staysAlone ? await lanes.take(PAUSE_MS_MAX) : lanes.tryTake();
      let answer: Result | typeof LOCKED = LOCKED;
      if (hasLane) answer = await alone(write).finally(() => lanes.give());
      else if (!staysAlone) answer = await sleep(pauseMs).then(() => together(write));
      if (answer !== LOCKED) return answer;
    }
    throw refusal(
      "store-unavailable",
      `${where} has had the run ${quote(write.request.runId)} locked by an open transaction for ${timeoutMs} ms. ` +
        "End that transaction; inside it, pass it as tx to startRun and deliverEvent.",
    );
  }

  return (write) => together(write).then((answer) => (answer === LOCKED ? retry(write) : answer));
}
