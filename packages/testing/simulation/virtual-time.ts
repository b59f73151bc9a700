import { clearTimeout, setImmediate, setTimeout } from "node:timers";
import { Heap } from "../../core/heap.ts";
import { deriveUuid } from "../../core/ids.ts";
import { VIRTUAL, type VirtualClock } from "../../runtime/process/virtual.ts";
import { draw } from "./schedule.ts";

// Taken at load, so that a test runner's fake timers do not stop the kit.
const real = { setImmediate, setTimeout, clearTimeout };

/** The least real time that a running body is given before the clock moves on without it. */
const PATIENCE_MS = 250;
const TIMEOUT_MAX_MS = 2 ** 31 - 1;
/** Rounds of the event loop without a sign of life, after which the engine is taken to be at rest. */
const QUIET_ROUNDS = 2;

interface Timer {
  readonly at: number;
  readonly order: number;
  fire: (() => void) | undefined;
}

export interface Driver {
  /** Called when all is at rest. Starts whatever is due, and says whether there was any. */
  startDueWork(): Promise<boolean>;
  /** Time goes no further by itself. */
  readonly until: number;
}

/** A clock that stands still while anything can move, and then jumps to the next timer. */
export class VirtualTime implements VirtualClock {
  readonly [VIRTUAL]: VirtualClock[typeof VIRTUAL];
  readonly #timers = new Heap<Timer>((a, b) => (a.at - b.at || a.order - b.order) < 0);
  readonly #busy = { call: 0, body: 0, pass: 0, hold: 0 };
  readonly #pollers = new Set<() => void>();
  #isPollDue = false;
  #now: number;
  #order = 0;
  #stirs = 0;
  #onStir: (() => void) | undefined;

  constructor(now: number, seed: number) {
    this.#now = now;
    let draws = 0;
    this[VIRTUAL] = {
      setTimer: (at, fire) => this.setTimer(at, fire),
      hold: (at, signal) => this.hold(at, { signal }),
      onPoll: (poll) => (this.#pollers.add(poll), () => void this.#pollers.delete(poll)),
      random: () => draw(seed, "random", draws++),
      uuid: () => deriveUuid(seed, "uuid", draws++),
    };
  }

  now(): number {
    return this.#now;
  }

  /** A pass has begun and not ended. */
  get hasPasses(): boolean {
    return this.#busy.pass > 0;
  }

  /** Timers of one instant fire by `order`, which by default is the order in which they were set. */
  setTimer(at: number, fire: () => void, order: number = this.nextOrder()): () => void {
    const timer: Timer = { at: Math.max(at, this.#now), order, fire };
    this.#timers.push(timer);
    this.stir();
    return () => void (timer.fire = undefined);
  }

  /** Has busy passes look at their inboxes, once all is at rest. */
  pollSoon(): void {
    if (this.#isPollDue || this.#pollers.size === 0) return;
    this.#isPollDue = true;
    this.setTimer(this.#now, () => {
      this.#isPollDue = false;
      for (const poll of this.#pollers) poll();
    });
  }

  nextOrder(): number {
    return this.#order++;
  }

  /** Keeps a pass waiting until `at`, or until `signal` aborts. */
  hold(at: number, { signal, order }: { signal?: AbortSignal; order?: number } = {}): Promise<void> {
    if (signal?.aborted) return Promise.resolve();
    const done = this.begin("hold");
    return new Promise((resolve) => {
      const release = () => {
        cancel();
        done();
        signal?.removeEventListener("abort", release);
        resolve();
      };
      const cancel = this.setTimer(at, release, order);
      signal?.addEventListener("abort", release);
    });
  }

  /** Returns the function that ends it, which may be called more than once. */
  begin(what: "call" | "body" | "pass" | "hold"): () => void {
    let isOver = false;
    this.#busy[what]++;
    this.stir();
    return () => {
      if (isOver) return;
      isOver = true;
      this.#busy[what]--;
      this.stir();
    };
  }

  async during<Value>(what: "call" | "pass", work: () => Promise<Value>): Promise<Value> {
    const done = this.begin(what);
    try {
      return await work();
    } finally {
      done();
    }
  }

  /** For a body that was told to stop and may never do so. */
  afterPatience(giveUp: () => void): () => void {
    const timeout = real.setTimeout(giveUp, PATIENCE_MS);
    return () => real.clearTimeout(timeout);
  }

  stir(): void {
    this.#stirs++;
    this.#onStir?.();
  }

  /** Resolves when nothing more can happen by `driver.until`. The clock is left at the last thing that did. */
  async run(driver: Driver): Promise<void> {
    for (;;) {
      await this.quiet();
      const next = this.#next();
      const { call, body, pass, hold } = this.#busy;
      if (call + body > 0 || (pass > 0 && hold === 0)) {
        // Something real is under way, so time passes no faster than it really does.
        const canWait = next !== undefined && body > 0;
        const wasStirred = await this.#stirred(canWait ? Math.max(next.at - this.#now, PATIENCE_MS) : TIMEOUT_MAX_MS);
        if (!wasStirred && canWait) this.#fire(next.at);
      } else if (next && next.at <= this.#now) this.#fire(next.at);
      else if (!(await driver.startDueWork())) {
        // The driver may have set a timer.
        const at = this.#next()?.at;
        if (at === undefined || at > driver.until) return;
        this.#fire(at);
      }
    }
  }

  moveTo(instant: number): void {
    this.#now = Math.max(this.#now, instant);
  }

  #next(): Timer | undefined {
    return this.#timers.peek(({ fire }) => fire !== undefined);
  }

  #fire(instant: number): void {
    this.moveTo(instant);
    for (;;) {
      const timer = this.#next();
      if (!timer || timer.at > this.#now) return;
      this.#timers.pop();
      timer.fire?.();
    }
  }

  /** Resolves once nothing moves by itself. */
  async quiet(): Promise<void> {
    for (let rounds = 0; rounds < QUIET_ROUNDS; ) {
      const before = this.#stirs;
      await new Promise((resolve) => real.setImmediate(resolve));
      rounds = this.#stirs === before ? rounds + 1 : 0;
    }
  }

  #stirred(withinMs: number): Promise<boolean> {
    return new Promise((resolve) => {
      const end = (wasStirred: boolean) => {
        real.clearTimeout(timeout);
        this.#onStir = undefined;
        resolve(wasStirred);
      };
      const timeout = real.setTimeout(end, Math.min(withinMs, TIMEOUT_MAX_MS), false);
      this.#onStir = () => end(true);
    });
  }
}
