/** A set of whole numbers, which are added in rising order, as half-open ranges. */
export class Ranges {
  #ranges: [number, number][] = [];
  readonly #removed: number[] = [];

  add(member: number): void {
    const last = this.#ranges.at(-1);
    if (last?.[1] === member) last[1]++;
    else this.#ranges.push([member, member + 1]);
  }

  remove(member: number): void {
    this.#removed.push(member);
  }

  list(): [number, number][] {
    const removed = this.#removed.sort((a, b) => b - a);
    const left: [number, number][] = [];
    for (let [from, to] of this.#ranges) {
      while ((removed.at(-1) ?? to) < to) {
        const gap = removed.pop() as number;
        if (gap > from) left.push([from, gap]);
        from = gap + 1;
      }
      if (from < to) left.push([from, to]);
    }
    this.#ranges = left;
    return left.map(([from, to]) => [from, to]);
  }
}
