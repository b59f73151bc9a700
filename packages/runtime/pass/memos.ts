import type { Machine } from "../../core/machine/machine.ts";
import { type Memo, memoKeyOf } from "../../core/machine/parts/memos.ts";
import { SmallMap } from "../../core/small.ts";

interface Queued {
  readonly memo: Memo;
  readonly committed: PromiseWithResolvers<string>;
}

/** The memos of one pass, from their computation to their commit. */
export class Memos {
  readonly #machine: Machine;
  readonly #computing = new SmallMap<string, { readonly by: object; readonly text: Promise<string> }>();
  readonly #queued = new SmallMap<string, Queued>();
  #isUsed = false;
  #closedBy: Error | undefined;

  constructor(machine: Machine) {
    this.#machine = machine;
  }

  get isUsed(): boolean {
    return this.#isUsed;
  }

  committed(scope: string, name: string): string | undefined {
    return this.#machine.memos.get(scope, name);
  }

  /** The memo's text once it is durable. Callers that ask at the same time share one computation. */
  obtain(scope: string, name: string, by: object, compute: () => Promise<string>): Promise<string> {
    this.#isUsed = true;
    const key = memoKeyOf(scope, name);
    const known = this.#known(scope, name) ?? this.#computing.get(key)?.text;
    if (known) return known;
    const text = compute()
      .finally(() => this.#computing.get(key)?.by === by && this.#computing.delete(key))
      .then((computed) => this.#known(scope, name) ?? this.#queue({ scope, name, text: computed }));
    this.#computing.set(key, { by, text });
    return text;
  }

  /** An attempt that timed out may hang for ever, so the next one must not wait for its computations. */
  disown(by: object): void {
    for (const [key, computing] of this.#computing.entries()) if (computing.by === by) this.#computing.delete(key);
  }

  /** How many queued memos the journal has taken. */
  get journalled(): number {
    return this.#queued.size - this.#machine.memos.fresh.length;
  }

  /** The oldest `count` queued memos are durable. */
  confirm(count: number): void {
    let left = count;
    for (const [key, { memo, committed }] of this.#queued.entries()) {
      if (left-- === 0) return;
      this.#queued.delete(key);
      this.#machine.memos.remember(memo);
      committed.resolve(memo.text);
    }
  }

  close(reason: Error): void {
    this.#closedBy = reason;
    this.#machine.memos.takeFresh();
    for (const { committed } of this.#queued.values()) committed.reject(reason);
    this.#queued.clear();
  }

  #known(scope: string, name: string): Promise<string> | undefined {
    const text = this.committed(scope, name);
    return text === undefined ? this.#queued.get(memoKeyOf(scope, name))?.committed.promise : Promise.resolve(text);
  }

  #queue(memo: Memo): Promise<string> {
    if (this.#closedBy) return Promise.reject(this.#closedBy);
    const committed = {} as PromiseWithResolvers<string>;
    committed.promise = new Promise((resolve, reject) => Object.assign(committed, { resolve, reject }));
    this.#queued.set(memoKeyOf(memo.scope, memo.name), { memo, committed });
    this.#machine.memos.addFresh(memo);
    this.#machine.host.wake();
    return committed.promise;
  }
}
