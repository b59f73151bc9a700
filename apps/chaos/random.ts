import { createHash } from "node:crypto";

export interface Random {
  /** A whole number from `least` to `most`, both included. */
  between(least: number, most: number): number;
  pick<Item>(items: readonly Item[]): Item;
  shuffled<Item>(items: readonly Item[]): Item[];
}

/** The same numbers for the same seed and purpose, in any process. */
export function randomFor(seed: number, purpose: string): Random {
  let drawn = 0;
  const draw = () => createHash("sha256").update(`${seed} ${purpose} ${drawn++}`).digest().readUInt32BE();
  return {
    between: (least, most) => least + (draw() % (most - least + 1)),
    pick: <Item>(items: readonly Item[]) => items[draw() % items.length] as Item,
    shuffled: (items) =>
      items
        .map((item) => ({ item, rank: draw() }))
        .sort((a, b) => a.rank - b.rank)
        .map(({ item }) => item),
  };
}
