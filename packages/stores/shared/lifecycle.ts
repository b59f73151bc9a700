import { refusal, type WorkflowError } from "../../core/errors.ts";

export function closedError(): WorkflowError {
  return refusal("store-refused", "This store has been closed. Close it only after its last use.");
}

/** Runs `start` at the first call and shares its result. After a failure, the next call runs it again. */
export function untilItWorks<Value>(start: () => Promise<Value>): () => Promise<Value> {
  let started: Promise<Value> | undefined;
  return () =>
    (started ??= start().catch((error: unknown) => {
      started = undefined;
      throw error;
    }));
}

/** Admits calls until it is closed, and lets those under way finish. */
export class Gate {
  readonly #closer = new AbortController();
  readonly closing: AbortSignal = this.#closer.signal;
  #isClosed = false;
  #inside = 0;
  #onEmpty: (() => void) | undefined;

  async admit<Result>(call: () => Promise<Result>): Promise<Result> {
    this.enter();
    try {
      return await call();
    } finally {
      this.leave();
    }
  }

  /** The halves of `admit`, for a call that is too frequent for one more promise. */
  enter(): void {
    if (this.#isClosed) throw closedError();
    this.#inside++;
  }

  leave(): void {
    if (--this.#inside === 0) this.#onEmpty?.();
  }

  /** A copy of a plain object, whose functions at any depth go through `admit`. */
  guard<Calls extends object>(calls: Calls): Calls {
    const guarded = (member: unknown) => {
      if (typeof member === "function") return (...args: unknown[]) => this.admit(() => member.apply(calls, args));
      return typeof member === "object" && member !== null ? this.guard(member) : member;
    };
    return Object.fromEntries(Object.entries(calls).map(([name, member]) => [name, guarded(member)])) as Calls;
  }

  async close(): Promise<void> {
    this.#isClosed = true;
    this.#closer.abort();
    if (this.#inside > 0) await new Promise<void>((resolve) => (this.#onEmpty = resolve));
  }
}

type Watch<News> = (hear: (news: News) => void) => (() => void) | undefined;

/** Subscribers, who share one `watch` on other processes for as long as there are any. */
export class Listeners<News> {
  readonly #listeners = new Set<(news: News) => void>();
  readonly #closing: AbortSignal;
  readonly #watch: Watch<News>;
  #stopWatching: (() => void) | undefined;

  constructor(closing: AbortSignal, watch: Watch<News>) {
    this.#closing = closing;
    this.#watch = watch;
    closing.addEventListener("abort", () => this.#listeners.forEach((listener) => this.#remove(listener)));
  }

  add(listener: (news: News) => void): () => void {
    if (this.#closing.aborted) return () => {};
    this.#listeners.add(listener);
    this.#stopWatching ??= this.#watch((news) => this.tell(news));
    return () => this.#remove(listener);
  }

  tell(news: News): void {
    for (const listener of this.#listeners) listener(news);
  }

  #remove(listener: (news: News) => void): void {
    this.#listeners.delete(listener);
    if (this.#listeners.size > 0) return;
    this.#stopWatching?.();
    this.#stopWatching = undefined;
  }
}
