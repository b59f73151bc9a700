import { SmallMap } from "../../small.ts";

export interface Memo {
  readonly scope: string;
  readonly name: string;
  readonly text: string;
}

export const memoKeyOf = (scope: string, name: string): string => `${scope}\0${name}`;

/** The memos that are durable, and those that bodies have computed and the journal has yet to take. */
export class MemoTable {
  readonly #durable = new SmallMap<string, string>();
  readonly #fresh: Memo[] = [];
  readonly fresh: readonly Memo[] = this.#fresh;

  get(scope: string, name: string): string | undefined {
    return this.#durable.get(memoKeyOf(scope, name));
  }

  remember({ scope, name, text }: Memo): void {
    if (this.get(scope, name) === undefined) this.#durable.set(memoKeyOf(scope, name), text);
  }

  addFresh(memo: Memo): void {
    this.#fresh.push(memo);
  }

  takeFresh(): Memo[] {
    return this.#fresh.splice(0);
  }
}
