import { clearTimeout, setTimeout } from "node:timers";
import { TIMER_MS_MAX } from "../../core/time.ts";

/** Calls `fire` after any length of real time. Returns the function that cancels it. */
export function afterMs(ms: number, fire: () => void): () => void {
  let timer: NodeJS.Timeout;
  const arm = (left: number) => {
    timer = setTimeout(left > TIMER_MS_MAX ? () => arm(left - TIMER_MS_MAX) : fire, Math.min(left, TIMER_MS_MAX));
  };
  arm(Math.max(0, ms));
  return () => clearTimeout(timer);
}

/** False if `work` is still pending after so much real time. */
export function endsWithin(ms: number, work: Promise<unknown>): Promise<boolean> {
  return new Promise((resolve) => {
    const cancel = afterMs(ms, () => resolve(false));
    const ended = () => (cancel(), resolve(true));
    work.then(ended, ended);
  });
}
