import { Queue } from "../../queue.ts";
import type { Encoded } from "../../values/json.ts";
import type { Operation, Work } from "../operation.ts";

/** How an attempt at a body ended. */
export type Report = { readonly operation: Operation<Work>; readonly at: number } & (
  | { readonly result: Encoded }
  | { readonly error: unknown; readonly isRetryable: boolean }
);

/** Attempts at steps and compensations. Each is ready, then running, then reported, and at last recorded. */
export class Bodies {
  readonly #ready = new Set<Operation<Work>>();
  /** To start once the journal is durable. */
  readonly ready: ReadonlySet<Operation<Work>> = this.#ready;
  readonly #running = new Set<Operation<Work>>();
  /** Started, and not yet recorded. */
  readonly running: ReadonlySet<Operation<Work>> = this.#running;
  readonly #reports = new Queue<Report>();

  get isBusy(): boolean {
    return this.#ready.size + this.#running.size > 0;
  }

  makeReady(operation: Operation<Work>): void {
    this.#running.delete(operation);
    if (operation.state === "open") this.#ready.add(operation);
  }

  holdBack(operation: Operation<Work>): void {
    this.#ready.delete(operation);
  }

  start(operation: Operation<Work>): void {
    this.#ready.delete(operation);
    this.#running.add(operation);
  }

  report(report: Report): void {
    this.#reports.push(report);
  }

  nextReport(): Report | undefined {
    return this.#reports.peek();
  }

  takeReport(): Report {
    return this.#reports.shift() as Report;
  }

  finish(operation: Operation<Work>): void {
    this.#running.delete(operation);
  }
}
