/** A semaphore that serves its callers in order. */
export class Slots {
  readonly #waiting = new Set<() => void>();
  #free: number;

  constructor(count: number) {
    this.#free = count;
  }

  tryTake(): boolean {
    if (this.#free === 0) return false;
    this.#free--;
    return true;
  }

  /** False if no slot came free in time. */
  async take(withinMs?: number): Promise<boolean> {
    if (this.tryTake()) return true;
    return new Promise((resolve) => {
      const settle = (taken: boolean) => {
        this.#waiting.delete(grant);
        clearTimeout(timer);
        resolve(taken);
      };
      const grant = () => settle(true);
      const timer = withinMs === undefined ? undefined : setTimeout(settle, withinMs, false);
      this.#waiting.add(grant);
    });
  }

  async use<Result>(work: () => Promise<Result>): Promise<Result> {
    await this.take();
    return work().finally(() => this.give());
  }

  give(): void {
    const [next] = this.#waiting;
    if (next) next();
    else this.#free++;
  }
}
