import type { Operation, Wait } from "../operation.ts";

/** The waits `from` to `to` of one name, inclusive. The first was opened in `turn`, and each next one `step` turns later. */
export type Stretch = [from: number, to: number, turn: number, step: number];

/**
 * Open waits of one name that differ in nothing but their `n`, as a loop over `Promise.race` leaves them behind. The
 * row lists them as stretches, so that a commit costs no more as they pile up.
 */
export class Crowd {
  readonly #members = new Map<number, Operation<Wait>>();
  readonly members: ReadonlyMap<number, Operation<Wait>> = this.#members;
  readonly #stretches: Stretch[] = [];
  readonly stretches: readonly Stretch[] = this.#stretches;

  add(wait: Operation<Wait>): void {
    const { n, turn } = wait;
    this.#members.set(n, wait);
    const last = this.#stretches.at(-1);
    if (last?.[1] === n - 1) {
      if (last[0] === last[1]) last[3] = turn - last[2];
      if (last[2] + last[3] * (n - last[0]) === turn) return void (last[1] = n);
    }
    this.#stretches.push([n, n, turn, 0]);
  }

  remove({ n }: Operation): boolean {
    if (!this.#members.delete(n)) return false;
    const at = this.#stretches.findLastIndex(([from, to]) => from <= n && n <= to);
    const [from, to, turn, step] = this.#stretches[at] as Stretch;
    const rest: Stretch[] = [
      [from, n - 1, turn, step],
      [n + 1, to, turn + step * (n + 1 - from), step],
    ];
    this.#stretches.splice(at, 1, ...rest.filter(([first, last]) => first <= last));
    return true;
  }
}
