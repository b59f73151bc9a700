import { misuse } from "../errors.ts";

/** What the nodes yield, as they yield it. Nothing runs until it is iterated or its `state` is awaited. */
export interface WorkflowStream<State> extends AsyncIterableIterator<unknown, State | undefined, undefined> {
  /** What `run()` would have returned or thrown. */
  readonly state: Promise<State>;
}

/** Where a segment's output goes. */
export interface Sink {
  /** Resolves when the consumer asks for more. Rejects if it has left. */
  push(item: unknown): Promise<void>;
  /** Throws if the consumer has left. */
  check(): void;
}

const ignore = () => {};

/** Calls `start` when it is first awaited. */
function lazily<Value>(source: Promise<Value>, start: () => void): Promise<Value> {
  class Lazy extends Promise<Value> {
    static override readonly [Symbol.species] = Promise;

    override then<A = Value, B = never>(
      onValue?: ((value: Value) => A | PromiseLike<A>) | null,
      onError?: ((error: unknown) => B | PromiseLike<B>) | null,
    ): Promise<A | B> {
      start();
      return source.then(onValue, onError);
    }
  }
  return new Lazy(ignore);
}

export class EventStream<State> implements WorkflowStream<State> {
  readonly state: Promise<State>;
  readonly #execute: (sink: Sink) => Promise<State>;
  readonly #result = Promise.withResolvers<State>();
  readonly #items: { readonly item: unknown; readonly release: () => void }[] = [];
  #changed = Promise.withResolvers<void>();
  #releaseLast: () => void = ignore;
  #phase: "idle" | "running" | "settled" | "over" = "idle";
  /** Someone awaits the state, and may never iterate. Items are then queued rather than holding up their nodes. */
  #isEager = false;
  #left: Error | undefined;

  constructor(execute: (sink: Sink) => Promise<State>) {
    this.#execute = execute;
    this.#result.promise.catch(ignore);
    this.state = lazily(this.#result.promise, () => {
      this.#isEager = true;
      this.#releaseAll();
      this.#start();
    });
  }

  [Symbol.asyncIterator](): this {
    return this;
  }

  async next(): Promise<IteratorResult<unknown, State | undefined>> {
    this.#start();
    this.#releaseLast();
    while (this.#phase !== "over" && !this.#left) {
      const head = this.#items.shift();
      if (head) {
        this.#releaseLast();
        this.#releaseLast = head.release;
        return { done: false, value: head.item };
      }
      if (this.#phase === "settled") {
        this.#phase = "over";
        return { done: true, value: await this.#result.promise };
      }
      await this.#changed.promise;
    }
    return { done: true, value: undefined };
  }

  /** Leaving early fails the run at its next yield or node. This resolves once that is recorded. */
  async return(): Promise<IteratorResult<unknown, State | undefined>> {
    this.#left ??= misuse("The consumer of events() left before the run ended. Call run() to recover the run.");
    if (this.#phase === "idle") {
      this.#phase = "over";
      this.#result.reject(misuse("The stream was closed before it began, so nothing ran."));
    }
    this.#releaseAll();
    this.#notify();
    return { done: true, value: await this.#result.promise.catch(() => undefined) };
  }

  #start(): void {
    if (this.#phase !== "idle") return;
    this.#phase = "running";
    const check = () => {
      if (this.#left) throw this.#left;
    };
    const push = async (item: unknown) => {
      check();
      const { promise, resolve } = Promise.withResolvers<void>();
      this.#items.push({ item, release: resolve });
      this.#notify();
      if (!this.#isEager) await promise;
      check();
    };
    const running = (async () => this.#execute({ push, check }))();
    void running.then(this.#result.resolve, this.#result.reject).then(() => {
      this.#phase = "settled";
      this.#notify();
    });
  }

  #releaseAll(): void {
    this.#releaseLast();
    for (const { release } of this.#items) release();
  }

  #notify(): void {
    this.#changed.resolve();
    this.#changed = Promise.withResolvers();
  }
}
