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

  /** The oldest wanted item that is far enough. Whatever follows one that is far enough must be so too. */
  search(isFarEnough: (item: Item) => boolean, isWanted: (item: Item) => boolean): Item | undefined {
    const items = this.#items;
    let low = this.#head;
    for (let high = items.length; low < high; ) {
      const middle = (low + high) >>> 1;
      if (isFarEnough(items[middle] as Item)) high = middle;
      else low = middle + 1;
    }
    while (low < items.length && !isWanted(items[low] as Item)) low++;
    return items[low];
  }

  shift(): Item | undefined {
    const item = this.#items[this.#head++];
    if (this.#head >= this.size) [this.#items, this.#head] = [this.#items.slice(this.#head), 0];
    return item;
  }
}
