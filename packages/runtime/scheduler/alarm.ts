import * as Effect from "effect/Effect";
import { monotonicMs } from "../scope.ts";
import { afterMs } from "../timers.ts";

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

  /** Waits for that moment, and then forgets it. */
  readonly rung: Effect.Effect<void> = Effect.callback((resume) => {
    let cancelTimer: (() => void) | undefined;
    const disarm = () => {
      cancelTimer?.();
      this.#onChange = undefined;
    };
    const ring = () => {
      disarm();
      this.#at = Infinity;
      resume(Effect.void);
    };
    const arm = () => {
      cancelTimer?.();
      const ms = this.#at - monotonicMs();
      if (ms <= 0) ring();
      else cancelTimer = afterMs(Math.ceil(ms), ring);
    };
    this.#onChange = arm;
    arm();
    return Effect.sync(disarm);
  });
}
