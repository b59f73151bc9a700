import type { EventStore } from "../../core/store/contract.ts";
import type { Clock } from "../../core/time.ts";

/** The last skew that any claim has found. It spares the others the lag of a slow answer, which would crowd a rate. */
const skewsByStore = new WeakMap<object, { ms: number }>();

/** The store's clock, as well as its answers tell it. Deadlines are the store's, whatever this machine's clock says. */
export class StoreTime {
  readonly #shared: Clock | undefined;
  readonly #lastSkew: { ms: number };
  #skewMs: number;
  #skewMsMax = 0;
  #latest = 0;

  /** A store that was given a clock shares it. */
  constructor(store: Pick<EventStore, "clock">) {
    let lastSkew = skewsByStore.get(store);
    if (!lastSkew) skewsByStore.set(store, (lastSkew = { ms: 0 }));
    this.#shared = store.clock;
    this.#lastSkew = lastSkew;
    this.#skewMs = lastSkew.ms;
  }

  /** The store said `now` in an answer that has just come, `tookMs` after it was asked. */
  observe(now: number, tookMs: number): void {
    const least = now - Date.now();
    // While the answer fits a skew that we assume, it stands. Otherwise we lag a little, so no timer fires early.
    const ifFits = (skewMs: number) => (skewMs > least + tookMs + 1 ? least : skewMs);
    this.#lastSkew.ms = this.#skewMs = Math.max(least, ifFits(this.#skewMs), ifFits(this.#lastSkew.ms));
    this.#skewMsMax = least + Math.ceil(tookMs);
  }

  /**
   * The store has stamped an entry with `at`. After a slow answer we may lag so far that the entry would seem to have
   * beaten a deadline. An imported entry's stamp is another clock's, so it counts only within that lag.
   */
  observeStamp(at: number): void {
    this.#skewMs = Math.max(this.#skewMs, Math.min(at - Date.now(), this.#skewMsMax));
  }

  /** It never goes back. */
  storeNow(): number {
    if (this.#shared) return Math.floor(this.#shared.now());
    return (this.#latest = Math.max(this.#latest, Date.now() + this.#skewMs));
  }
}
