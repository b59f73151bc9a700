import { Heap } from "../../heap.ts";
import type { Operation, Timer } from "../operation.ts";

const isSet = (timer: Timer) => timer.operation.timer === timer;

/** Deadlines and next attempts. Those of one instant fire in the order in which they were set. */
export class Timers {
  readonly #heap = new Heap<Timer>((a, b) => (a.at - b.at || a.order - b.order) < 0);
  #order = 0;

  set(operation: Operation, at: number, inboxKnown = 0): void {
    this.#heap.push((operation.timer = { operation, at, order: this.#order++, inboxKnown }));
  }

  clear(operation: Operation): void {
    operation.timer = undefined;
  }

  next(): Timer | undefined {
    return this.#heap.peek(isSet);
  }
}
