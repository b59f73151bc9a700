import type { Clock } from "../../core/time.ts";

/** The store's clock, as well as its answers tell it. Deadlines are the store's, whatever this machine's clock says. */
export class StoreTime {
  readonly #shared: Clock | undefined;
  #skewMs = 0;
  #skewMsMax = 0;
  #latest = 0;

  /** `shared` is the clock that the store was given, if it was. */
  constructor(shared: Clock | undefined) {
    this.#shared = shared;
  }

  /** The store said `now` in an answer that has just come, `tookMs` after it was asked. */
  observe(now: number, tookMs: number): void {
    const least = now - Date.now();
    // While the answer fits the skew that we assume, it stands. Otherwise we lag a little, so no timer fires early.
    if (this.#skewMs < least || this.#skewMs > least + tookMs + 1) this.#skewMs = least;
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
