/** Runs the work given for one name in order, and that for different names side by side. */
export class OneAtATime {
  readonly #last = new Map<string, Promise<unknown>>();

  take<Result>(name: string, work: () => Promise<Result>): Promise<Result> {
    const result = (this.#last.get(name) ?? Promise.resolve()).then(work);
    const leave = () => this.#last.get(name) === done && this.#last.delete(name);
    const done: Promise<unknown> = result.then(leave, leave);
    this.#last.set(name, done);
    return result;
  }
}

/** Like `Promise.all` over a map, with at most `width` calls under way. */
export async function eachAtOnce<Item>(
  items: Iterable<Item>,
  width: number,
  work: (item: Item) => Promise<unknown>,
): Promise<void> {
  const remaining = [...items].values();
  const lane = async () => {
    for (const item of remaining) await work(item);
  };
  await Promise.all(Array.from({ length: width }, lane));
}
