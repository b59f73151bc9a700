import type { Clock } from "../../core/time.ts";
import { afterMs } from "./timers.ts";

/** Registered, so that the test kit of one copy of the package can drive another's runtime. */
export const VIRTUAL: unique symbol = Symbol.for("dacapo.virtual");

/** What the test kit's clock does in place of the process, so that a simulated run waits for nothing real. */
export interface Virtual {
  /** Returns the function that cancels it. */
  setTimer(at: number, fire: () => void): () => void;
  /** Keeps a pass waiting until `at`, or until the signal aborts, while time goes on. */
  hold(at: number, signal: AbortSignal | undefined): Promise<void>;
  /** Calls `poll` whenever an inbox may have grown. Returns the function that ends this. */
  onPoll(poll: () => void): () => void;
  readonly random: () => number;
  readonly uuid: () => string;
}

export interface VirtualClock extends Clock {
  readonly [VIRTUAL]: Virtual;
}

export const virtualOf = (clock: Clock | undefined): Virtual | undefined =>
  (clock as Partial<VirtualClock> | undefined)?.[VIRTUAL];

/** `afterMs`, in virtual time if the clock keeps that. */
export function afterMsBy(clock: Clock | undefined, ms: number, fire: () => void): () => void {
  const virtual = virtualOf(clock);
  return clock && virtual ? virtual.setTimer(clock.now() + ms, fire) : afterMs(ms, fire);
}

/** Resolves after so long, in virtual time if the clock keeps that, or as soon as the signal aborts. */
export function pauseBy(clock: Clock | undefined, ms: number, signal?: AbortSignal): Promise<void> {
  const virtual = virtualOf(clock);
  if (clock && virtual) return virtual.hold(clock.now() + ms, signal);
  return new Promise((resolve) => {
    if (signal?.aborted) return resolve();
    const end = () => {
      cancel();
      signal?.removeEventListener("abort", end);
      resolve();
    };
    const cancel = afterMs(ms, end);
    signal?.addEventListener("abort", end);
  });
}
