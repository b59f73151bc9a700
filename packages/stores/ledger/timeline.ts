import { Heap } from "../../core/heap.ts";

export interface Timed<Key> {
  readonly key: Key;
  readonly at: number;
  readonly order: number;
}

export const isSooner = (a: Timed<unknown>, b: Timed<unknown>): boolean => (a.at - b.at || a.order - b.order) < 0;

/** Shared, so that entries of different timelines can be compared too. */
let entriesMade = 0;

/** Keys, each with a time: the soonest first, and of two with one time, the first to be given it. */
export class Timeline<Key> {
  readonly #entries = new Map<Key, Timed<Key>>();
  #heap = new Heap<Timed<Key>>(isSooner);

  get first(): Timed<Key> | undefined {
    return this.#heap.peek(this.#isCurrent);
  }

  /** Takes out the keys whose time is `upTo` or sooner, one at a time as they are asked for. */
  *drain(upTo: number): Iterable<Key> {
    for (let first = this.first; first && first.at <= upTo; first = this.first) {
      this.set(first.key, null);
      yield first.key;
    }
  }

  /** Null takes the key out. */
  set(key: Key, at: number | null): void {
    if ((this.#entries.get(key)?.at ?? null) === at) return;
    if (at === null) this.#entries.delete(key);
    else this.putBack({ key, at, order: entriesMade++ });
    if (this.#heap.size <= 2 * this.#entries.size + 32) return;
    this.#heap = new Heap<Timed<Key>>(isSooner);
    for (const entry of this.#entries.values()) this.#heap.push(entry);
  }

  /** Restores an entry to the place that it had. */
  putBack(entry: Timed<Key>): void {
    this.#entries.set(entry.key, entry);
    this.#heap.push(entry);
  }

  readonly #isCurrent = (entry: Timed<Key>): boolean => this.#entries.get(entry.key) === entry;
}
