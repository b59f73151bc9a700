import type { Operation, Work } from "../../core/machine/operation.ts";
import type { Decided } from "../../core/machine/attempts.ts";
import type { Rate } from "../../core/rate.ts";
import type { Entry } from "../flow/rate-gate.ts";
import { readInbox } from "../reading/load.ts";
import { Attempt, abortError } from "./attempt.ts";
import { runTransaction } from "./transaction.ts";
import type { Writer } from "./writer.ts";
import { SmallMap } from "../../core/small.ts";

const ignore = () => {};

/** The bodies that one driver has started, and those that wait at their rate. All are known by operation id. */
export class Attempts {
  readonly #writer: Writer;
  readonly #wake: () => void;
  readonly #running = new SmallMap<string, Attempt>();
  readonly #waiting = new SmallMap<string, AbortController>();
  /** How waits at a rate ended without a start. The machine is told between its turns. */
  readonly #turnedBack: { readonly id: string; readonly entry: Entry }[] = [];
  #lookForEnd: (() => void) | undefined;

  constructor(writer: Writer, wake: () => void) {
    this.#writer = writer;
    this.#wake = wake;
  }

  /** How many that the machine takes for running are at their rate, or were turned back there. */
  get notBegun(): number {
    return this.#waiting.size + this.#turnedBack.length;
  }

  start(operation: Operation<Work>): void {
    const { rate } = operation.request.policy;
    this.#writer.machine.bodies.start(operation);
    if (rate) void this.#enter(operation, rate, () => this.#begin(operation));
    else this.#begin(operation);
  }

  /** The journal must be empty. Returns the settlement, if the code is to hear of it now. */
  async transact(operation: Operation<Work>): Promise<Decided | undefined> {
    const { rate } = operation.request.policy;
    this.#writer.machine.bodies.start(operation);
    if (rate && !(await this.#enter(operation, rate, ignore))) return undefined;
    const stopWatching = this.#watchForEnd(operation);
    try {
      return await runTransaction(this.#writer, operation, (attempt) => this.#running.set(operation.id, attempt));
    } finally {
      stopWatching();
      this.#running.delete(operation.id);
    }
  }

  signal({ id }: Operation<Work>, why: string): void {
    this.#waiting.get(id)?.abort();
    this.#running.get(id)?.stop(abortError(why));
  }

  /** The claim has looked at the row. */
  onNews(): void {
    this.#lookForEnd?.();
  }

  startNoMore(): void {
    for (const controller of this.#waiting.values()) controller.abort();
  }

  abandon(why: string): void {
    this.startNoMore();
    if (this.#running.size === 0) return;
    const reason = abortError(why);
    for (const attempt of this.#running.values()) attempt.abandon(reason);
    this.#running.clear();
  }

  /** Gives the machine back the attempts that their rate did not let begin. */
  returnTurnedBack(): void {
    const { machine } = this.#writer;
    if (this.#turnedBack.length === 0) return;
    for (const { id, entry } of this.#turnedBack.splice(0)) {
      const operation = machine.bodies.running.get(id) as Operation<Work>;
      machine.bodies.makeReady(operation);
      if (typeof entry !== "string" && operation.state === "open") machine.retryAt(operation, entry.parkUntil);
    }
  }

  async #enter({ id }: Operation<Work>, rate: Rate, go: () => void): Promise<boolean> {
    const { claim, machine } = this.#writer;
    const controller = new AbortController();
    let hasBegun = false;
    const begin = () => {
      // It may have lost a race in a turn that is not recorded yet, and so not have been signalled.
      hasBegun = machine.operations.isOpen(id);
      if (hasBegun) go();
    };
    this.#waiting.set(id, controller);
    const entry = await claim.rates
      .enter(rate, { id, signal: controller.signal, begin })
      .catch((error: unknown): Entry => (this.#writer.fail(error), "aborted"));
    if (this.#waiting.get(id) === controller) this.#waiting.delete(id);
    if (hasBegun) return true;
    this.#turnedBack.push({ id, entry });
    this.#wake();
    return false;
  }

  #begin(operation: Operation<Work>): void {
    const { claim, machine } = this.#writer;
    const attempt = new Attempt(this.#writer, operation, (end) => {
      this.#running.delete(operation.id);
      machine.bodies.report({ operation, at: claim.now(), ...end });
      this.#wake();
    });
    this.#running.set(operation.id, attempt);
    void attempt.run(operation.request.body as NonNullable<Work["body"]>);
  }

  /** The machine stands still during a transaction, so it cannot be the one to notice a cancellation or the deadline. */
  #watchForEnd(operation: Operation<Work>): () => void {
    const { claim, machine } = this.#writer;
    const { deadline } = machine;
    let seen = machine.mailbox.length;
    const look = async () => {
      const from = seen;
      if (claim.row.inboxLength <= from) return;
      seen = claim.row.inboxLength;
      const entries = await claim.ask(() => readInbox(claim.store, claim.runId, from, 0, seen));
      const isCancelled = entries.some(({ type }) => type === "cancel-requested");
      if (isCancelled && this.#lookForEnd) this.signal(operation, "the run was cancelled");
    };
    // The driver meets the same error when it reads these entries itself.
    this.#lookForEnd = () => void look().catch(ignore);
    const timeOut = () => this.signal(operation, "the run failed");
    const cancelTimer = deadline === undefined ? undefined : claim.afterMs(deadline - claim.now(), timeOut);
    return () => {
      this.#lookForEnd = undefined;
      cancelTimer?.();
    };
  }
}
