import { Queue } from "../../queue.ts";
import type { Child, Operation } from "../operation.ts";

/** A write to another run. Each is idempotent, and is done only once the event that calls for it is durable. */
export type ChildEffect = { readonly child: Operation<Child> } & (
  | { readonly type: "start"; readonly mayBeDone: boolean }
  | { readonly type: "cancel" }
  | { readonly type: "retry"; readonly finalSeq: number }
);

/** A child that could not be started or retried. */
export interface Refusal {
  readonly child: Operation<Child>;
  readonly error: unknown;
}

/** The writes that are owed to children, and those that failed. */
export class Children {
  #effects: ChildEffect[] = [];
  readonly #refusals = new Queue<Refusal>();

  get effects(): readonly ChildEffect[] {
    return this.#effects;
  }

  get hasBusiness(): boolean {
    return this.#effects.length + this.#refusals.size > 0;
  }

  owe(effect: ChildEffect): void {
    this.#effects.push(effect);
  }

  keepOnlyCancels(): void {
    this.#effects = this.#effects.filter(({ type }) => type === "cancel");
  }

  /** The oldest `count` effects are done, or were refused. */
  done(count: number, refusals: ReadonlyMap<Operation<Child>, unknown>): void {
    this.#effects.splice(0, count);
    for (const [child, error] of refusals) this.#refusals.push({ child, error });
  }

  takeRefusal(): Refusal | undefined {
    return this.#refusals.shift();
  }
}
