import { isProblem, refusal } from "../../core/errors.ts";
import type { Operation, Work } from "../../core/machine/operation.ts";
import type { SqlTransaction } from "../../core/store/contract.ts";
import type { Encoded } from "../../core/values/json.ts";
import { monotonicMs } from "../process/scope.ts";
import { Attempt, type AttemptEnd, abortError } from "./attempt.ts";
import type { Writer } from "./writer.ts";

export type Failure = Exclude<AttemptEnd, { result: Encoded }>;

/** Carries the body's own failure out through the store's rollback. */
export class Rollback extends Error {
  readonly failure: Failure;

  constructor(failure: Failure) {
    super("The transaction's body failed.", { cause: failure.error });
    this.failure = failure;
  }
}

/** The pass is leaving, so the body's work is rolled back and nothing is recorded. */
export class Abandoned extends Error {}

/** A promise that knows whether anyone awaits it, and whose rejection is never an unhandled one. */
class Answer<Value> extends Promise<Value> {
  static override readonly [Symbol.species] = Promise;
  isHeard = false;

  constructor(result: Promise<Value>) {
    super((resolve) => resolve(result));
    super.then(undefined, () => {});
  }

  // oxlint-disable-next-line unicorn/no-thenable
  override then<Kept = Value, Caught = never>(
    onValue?: ((value: Value) => Kept | PromiseLike<Kept>) | null,
    onError?: ((error: unknown) => Caught | PromiseLike<Caught>) | null,
  ): Promise<Kept | Caught> {
    this.isHeard = true;
    return super.then(onValue, onError);
  }
}

/** One run of a transaction's body. It can be abandoned from the start, while there is no connection yet. */
export class Body {
  readonly attempt: Attempt;
  readonly #cut = new AbortController();
  /** Undefined once it is abandoned. */
  readonly #ended: Promise<AttemptEnd | undefined>;
  #isRunning = false;
  #isOver = false;
  #beganAt: number | undefined;

  constructor(writer: Writer, operation: Operation<Work>, onAbandon: () => void) {
    let finish: (end?: AttemptEnd) => void;
    this.#ended = new Promise((resolve) => (finish = resolve));
    this.attempt = new Attempt(writer, operation, (end) => {
      if (this.#isRunning && "error" in end) this.#cut.abort(new Rollback(end));
      finish(end);
    });
    this.attempt.onAbandon = () => {
      if (!this.#isOver) onAbandon();
      this.#cut.abort(new Abandoned());
      finish();
    };
  }

  /** Aborted, with a `Rollback` or an `Abandoned`, when the body is no longer waited for. */
  get signal(): AbortSignal {
    return this.#cut.signal;
  }

  get ranForMs(): number {
    return this.#beganAt === undefined ? 0 : monotonicMs() - this.#beganAt;
  }

  /** With the store's own transaction. */
  async runOn(tx: SqlTransaction): Promise<Encoded> {
    let outage: unknown;
    let last: Promise<unknown> | undefined;
    const failed: [Answer<unknown>, unknown][] = [];
    const query: SqlTransaction["query"] = (text, params, options) => {
      const result = tx.query<never>(text, params, options).then((found) => {
        if (options?.rowMode !== "array" || found.rows.every(Array.isArray)) return found;
        throw refusal("unsupported", "This store's tx.query has no rowMode. Give each column a name of its own.");
      });
      const answer = new Answer(result);
      const settled = result.catch((error: unknown) => {
        if (isProblem(error, "store-unavailable")) outage ??= error;
        failed.push([answer, error]);
      });
      last = Promise.all([last, settled]).then(() => {});
      return answer;
    };
    // A statement that the body did not await comes under its timeout too, and its failure is the body's.
    void this.#run({ query }, async () => {
      await last;
      for (const [answer, error] of failed) if (!answer.isHeard) throw error;
    });
    const end = await this.#ended;
    // A lost connection or a deadlock is not the step's failure, even if the body caught it.
    if (outage) throw outage;
    return this.#resultOf(end);
  }

  /** With the application's. Once that has ended, a query builder would commit each late statement by itself. */
  async runUsing(trx: unknown): Promise<Encoded> {
    if (this.#isOver) throw new Abandoned();
    await this.#run(trx, () => undefined);
    return this.#resultOf(await this.#ended);
  }

  /** Its transaction has ended. A source that did not await its work may have left the body running. */
  close(): void {
    this.#isOver = true;
    if (this.#isRunning && !this.signal.aborted) this.attempt.abandon(abortError("its transaction ended"));
  }

  async #run(handle: unknown, pending: () => Promise<unknown> | undefined): Promise<void> {
    if (this.signal.aborted) return;
    await this.attempt.run(async () => {
      this.#isRunning = true;
      this.#beganAt = monotonicMs();
      try {
        const value = await this.attempt.operation.request.transaction?.(handle as never);
        await pending();
        return value;
      } finally {
        this.#isRunning = false;
      }
    });
  }

  #resultOf(end: AttemptEnd | undefined): Encoded {
    if (!end || this.signal.aborted || this.#isOver) throw this.signal.reason ?? new Abandoned();
    if ("error" in end) throw new Rollback(end);
    return end.result;
  }
}
