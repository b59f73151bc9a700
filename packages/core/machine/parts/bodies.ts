import { Queue } from "../../queue.ts";
import type { Encoded } from "../../values/json.ts";
import type { Operation, Work } from "../operation.ts";
import { type ReadonlySmallMap, type ReadonlySmallSet, SmallMap, SmallSet } from "../../small.ts";

/** How an attempt at a body ended. */
export type Report = { readonly operation: Operation<Work>; readonly at: number } & (
  | { readonly result: Encoded }
  | { readonly error: unknown; readonly isRetryable: boolean }
);

/** Attempts at steps and compensations. Each is ready, then running, then reported, and at last recorded. */
export class Bodies {
  readonly #ready = new SmallSet<Operation<Work>>();
  /** To start once the journal is durable. */
  readonly ready: ReadonlySmallSet<Operation<Work>> = this.#ready;
  readonly #running = new SmallMap<string, Operation<Work>>();
  /** Started, and not yet recorded. By id. */
  readonly running: ReadonlySmallMap<string, Operation<Work>> = this.#running;
  readonly #reports = new Queue<Report>();

  get isBusy(): boolean {
    return this.#ready.size + this.#running.size > 0;
  }

  makeReady(operation: Operation<Work>): void {
    this.#running.delete(operation.id);
    if (operation.state === "open") this.#ready.add(operation);
  }

  holdBack(operation: Operation<Work>): void {
    this.#ready.delete(operation);
  }

  start(operation: Operation<Work>): void {
    this.#ready.delete(operation);
    this.#running.set(operation.id, operation);
  }

  report(report: Report): void {
    this.#reports.push(report);
  }

  nextReport(): Report | undefined {
    const report = this.#reports.peek();
    // The attempt may have begun before the machine was replayed again.
    const operation = report && this.#running.get(report.operation.id);
    return !operation || operation === report.operation ? report : { ...report, operation };
  }

  takeReport(): Report {
    const report = this.nextReport() as Report;
    this.#reports.shift();
    return report;
  }

  /** Takes over the attempts of the machine as it was before it was replayed again, and first of all `undone`. */
  adopt(before: Bodies, undone: Report | undefined, find: (id: string) => Operation | undefined): void {
    const reports = undone ? [undone] : [];
    for (const id of [...before.#running.keys(), ...reports.map(({ operation }) => operation.id)]) {
      this.start(find(id) as Operation<Work>);
    }
    for (const bodies of [before, this]) while (bodies.nextReport()) reports.push(bodies.takeReport());
    for (const report of reports) this.report(report);
  }

  finish(operation: Operation<Work>): void {
    this.#running.delete(operation.id);
  }
}
