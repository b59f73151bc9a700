/** First in, first out. An array's own `shift` moves every item once the array is long. */
export class Queue<Item> {
  #items: Item[] = [];
  #head = 0;

  get size(): number {
    return this.#items.length - this.#head;
  }

  push(item: Item): void {
    this.#items.push(item);
  }

  /** The oldest item that is still wanted. Older ones are dropped. */
  peek(isWanted?: (item: Item) => boolean): Item | undefined {
    while (isWanted && this.size > 0 && !isWanted(this.#items[this.#head] as Item)) this.shift();
    return this.#items[this.#head];
  }

  shift(): Item | undefined {
    const item = this.#items[this.#head++];
    if (this.#head >= this.size) [this.#items, this.#head] = [this.#items.slice(this.#head), 0];
    return item;
  }
}
