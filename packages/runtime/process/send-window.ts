import { Queue } from "../../core/queue.ts";
import { afterMs } from "./timers.ts";

const PLACES = 256;
const CHARS_A_PLACE = 16 * 1024;
/** Calls that are this slow, as behind a locked run, give their places up. */
const STUCK_MS = 1000;

/**
 * Lets a burst of deliveries into a store a few hundred at a time, in order. A store serves its calls about as they
 * come, so a lease's renewal would otherwise wait behind the whole burst.
 */
class SendWindow {
  readonly #waiting = new Queue<{ readonly places: number; readonly go: () => void }>();
  /** Replaced when the calls in it give their places up. */
  #taken = { places: 0 };
  #cancelTimer: (() => void) | undefined;

  send<Value>(chars: number, call: () => Promise<Value>): Promise<Value> {
    const places = Math.ceil(Math.max(chars, 1) / CHARS_A_PLACE);
    return new Promise((resolve, reject) => {
      const go = () => {
        const taken = this.#taken;
        taken.places += places;
        void (async () => call())()
          .then(resolve, reject)
          .then(() => ((taken.places -= places), this.#letIn()));
      };
      this.#waiting.push({ places, go });
      this.#letIn();
    });
  }

  #letIn(): void {
    for (let next = this.#waiting.peek(); next; next = this.#waiting.peek()) {
      if (this.#taken.places > 0 && this.#taken.places + next.places > PLACES) {
        this.#cancelTimer ??= afterMs(STUCK_MS, () => ((this.#taken = { places: 0 }), this.#letIn()));
        return;
      }
      this.#cancelTimer?.();
      this.#cancelTimer = undefined;
      this.#waiting.shift()?.go();
    }
  }
}

const windows = new WeakMap<object, SendWindow>();

export function inSendWindow<Value>(store: object, chars: number, call: () => Promise<Value>): Promise<Value> {
  let window = windows.get(store);
  if (!window) windows.set(store, (window = new SendWindow()));
  return window.send(chars, call);
}
