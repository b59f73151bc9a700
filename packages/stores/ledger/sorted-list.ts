/** Small enough that a splice is cheap, and large enough that there are few to count through. */
const BLOCK_SIZE = 256;

/** The first index whose item is not `isBefore`. */
function bisect<Item>(items: readonly Item[], isBefore: (item: Item) => boolean): number {
  let [low, high] = [0, items.length];
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (isBefore(items[middle] as Item)) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** Items that stand together in a list. It is good until the list changes. */
export interface Range<Item> {
  readonly size: number;
  backwards(): Iterable<Item>;
  readonly first: Item | undefined;
}

/** Distinct items in order, in blocks that are never empty. */
export class SortedList<Item> {
  readonly #compare: (a: Item, b: Item) => number;
  readonly #blocks: Item[][] = [];

  constructor(compare: (a: Item, b: Item) => number, items: readonly Item[]) {
    this.#compare = compare;
    const sorted = items.toSorted(compare);
    for (let from = 0; from < sorted.length; from += BLOCK_SIZE)
      this.#blocks.push(sorted.slice(from, from + BLOCK_SIZE));
  }

  add(item: Item): void {
    const [at, index] = this.#seek((other) => this.#compare(other, item) < 0);
    const block = (this.#blocks[at] ??= []);
    block.splice(index, 0, item);
    if (block.length > 2 * BLOCK_SIZE) this.#blocks.splice(at + 1, 0, block.splice(BLOCK_SIZE));
  }

  /** The list must have an item that compares equal. */
  delete(item: Item): void {
    const [at, index] = this.#seek((other) => this.#compare(other, item) < 0);
    this.#blocks[at]?.splice(index, 1);
    if (this.#blocks[at]?.length === 0) this.#blocks.splice(at, 1);
  }

  /** From the first item that is not `isBeforeStart`, up to the first that is not `isBeforeEnd`. */
  range(isBeforeStart: (item: Item) => boolean, isBeforeEnd: (item: Item) => boolean): Range<Item> {
    const blocks = this.#blocks;
    const [[firstAt, start], [lastAt, end]] = [this.#seek(isBeforeStart), this.#seek(isBeforeEnd)];
    let size = lastAt < firstAt ? 0 : end - start;
    for (let at = firstAt; at < lastAt; at++) size += (blocks[at] as Item[]).length;
    return {
      size: Math.max(0, size),
      first: size > 0 ? blocks[firstAt]?.[start] : undefined,
      *backwards() {
        for (let [at, index, left] = [lastAt, end, size]; left > 0; left--) {
          if (index === 0) index = (blocks[--at] as Item[]).length;
          yield blocks[at]?.[--index] as Item;
        }
      },
    };
  }

  #seek(isBefore: (item: Item) => boolean): [block: number, index: number] {
    const found = bisect(this.#blocks, (block) => isBefore(block.at(-1) as Item));
    const at = Math.max(0, Math.min(found, this.#blocks.length - 1));
    return [at, bisect(this.#blocks[at] ?? [], isBefore)];
  }
}
