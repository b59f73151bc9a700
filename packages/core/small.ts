const NONE: readonly never[] = [];

/**
 * A `Map` that allocates and hashes nothing until it holds two entries. A run has some thirty collections, and most
 * never hold more than one. An iteration may miss what is added during it. Values are never `undefined`.
 */
export class SmallMap<Key extends string | number | object, Value> {
  #key: Key | undefined;
  #value: Value | undefined;
  #many: Map<Key, Value> | undefined;

  get size(): number {
    return this.#many ? this.#many.size : this.#key === undefined ? 0 : 1;
  }

  get(key: Key): Value | undefined {
    return this.#many ? this.#many.get(key) : key === this.#key ? this.#value : undefined;
  }

  has(key: Key): boolean {
    return this.get(key) !== undefined;
  }

  set(key: Key, value: Value): void {
    if (this.#many) this.#many.set(key, value);
    else if (this.#key === undefined || this.#key === key) {
      this.#key = key;
      this.#value = value;
    } else {
      this.#many = new Map<Key, Value>().set(this.#key, this.#value as Value).set(key, value);
      this.#key = this.#value = undefined;
    }
  }

  delete(key: Key): boolean {
    if (this.#many) return this.#many.delete(key);
    if (key !== this.#key) return false;
    this.#key = this.#value = undefined;
    return true;
  }

  clear(): void {
    this.#many?.clear();
    this.#key = this.#value = undefined;
  }

  keys(): Iterable<Key> {
    return this.#many?.keys() ?? (this.#key === undefined ? NONE : [this.#key]);
  }

  values(): Iterable<Value> {
    return this.#many?.values() ?? (this.#key === undefined ? NONE : [this.#value as Value]);
  }

  entries(): Iterable<[Key, Value]> {
    return this.#many ?? (this.#key === undefined ? NONE : [[this.#key, this.#value as Value]]);
  }
}

/** The same of a `Set`. */
export class SmallSet<Member extends string | number | object> extends SmallMap<Member, Member> {
  add(member: Member): void {
    this.set(member, member);
  }

  [Symbol.iterator](): Iterator<Member> {
    return this.values()[Symbol.iterator]();
  }
}

export type ReadonlySmallMap<Key extends string, Value> = Omit<SmallMap<Key, Value>, "set" | "delete" | "clear">;

export type ReadonlySmallSet<Member extends string | object> = Pick<SmallSet<Member>, "size" | "has"> &
  Iterable<Member>;
