import { Heap } from "../../heap.ts";
import { is, type Operation, type Settlement, type Work } from "../operation.ts";
import { type ReadonlySmallMap, type ReadonlySmallSet, SmallMap, SmallSet } from "../../small.ts";

/** An open operation, and its settlement from before a retry. */
export interface Repeat {
  readonly operation: Operation;
  readonly settlement: Settlement;
  readonly firstSeq: number;
}

/** The ctx calls that have yet to settle. */
export class Operations {
  readonly #open = new SmallMap<string, Operation>();
  readonly open: ReadonlySmallMap<string, Operation> = this.#open;
  readonly #instants = new SmallSet<Operation>();
  /** Open calls of `now`, `random` and `uuid`, oldest first. */
  readonly instants: ReadonlySmallSet<Operation> = this.#instants;
  /** Steps that lost a race or outlived the code, and whose result may still be recorded. */
  readonly #unheard = new SmallMap<string, Operation<Work>>();
  readonly #repeats = new Heap<Repeat>((a, b) => a.firstSeq < b.firstSeq);
  readonly #counts = new SmallMap<string, number>();

  nextCount(kind: string, name: string): number {
    const key = `${kind}:${name}`;
    const n = this.#counts.get(key) ?? 0;
    this.#counts.set(key, n + 1);
    return n;
  }

  add(operation: Operation): void {
    operation.state = "open";
    this.#open.set(operation.id, operation);
    operation.scope?.add(operation);
  }

  addInstant(operation: Operation): void {
    if (operation.state === "open") this.#instants.add(operation);
  }

  addRepeat(repeat: Repeat): void {
    this.#repeats.push(repeat);
  }

  nextRepeat(): Repeat | undefined {
    return this.#repeats.peek(({ operation }) => operation.state === "open");
  }

  isOpen(id: string): boolean {
    return this.#open.has(id);
  }

  close(operation: Operation, state: Exclude<Operation["state"], "open">): void {
    operation.state = state;
    this.#open.delete(operation.id);
    operation.scope?.remove(operation);
    if (!is(operation, "step")) this.#instants.delete(operation);
    else if (state !== "settled") this.#unheard.set(operation.id, operation);
  }

  /** Open, or still able to have a late result. */
  find(id: string): Operation | undefined {
    return this.#unheard.get(id) ?? this.#open.get(id);
  }

  /** The operation that a late settlement names. Nothing more can be recorded for it afterwards. */
  takeUnheard(id: string): Operation | undefined {
    const operation = this.find(id);
    this.#unheard.delete(id);
    return operation;
  }
}
