import { monotonicMs } from "./scope.ts";
import { afterMs } from "./timers.ts";

/** Remembers the earliest moment at which anyone asked to be woken. */
export class Alarm {
  #at = Infinity;
  #onChange: (() => void) | undefined;

  ringIn(ms: number): void {
    const at = ms <= 0 ? 0 : monotonicMs() + ms;
    if (at >= this.#at) return;
    this.#at = at;
    this.#onChange?.();
  }

  /** Calls `resume` at that moment, and then forgets it. Returns the function that cancels the call. */
  whenRung(resume: () => void): () => void {
    let cancelTimer: (() => void) | undefined;
    const disarm = () => {
      cancelTimer?.();
      this.#onChange = undefined;
    };
    const ring = () => {
      disarm();
      this.#at = Infinity;
      resume();
    };
    const arm = () => {
      cancelTimer?.();
      const ms = this.#at - monotonicMs();
      if (ms <= 0) ring();
      else cancelTimer = afterMs(Math.ceil(ms), ring);
    };
    this.#onChange = arm;
    arm();
    return disarm;
  }
}
