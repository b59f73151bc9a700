import type { Change, Fields } from "./wire.ts";

// Stored values are never changed in place, so states, branches and snapshots can share them.

export function isPlain(value: unknown): value is Fields {
  if (typeof value !== "object" || value === null) return false;
  const prototype: unknown = Object.getPrototypeOf(value);
  return (prototype === Object.prototype || prototype === null) && typeof (value as Fields).toJSON !== "function";
}

/** JSON leaves such a field out. */
export const isAbsent = (value: unknown): boolean =>
  value === undefined || typeof value === "function" || typeof value === "symbol";

/** A deep copy of JSON that shares its strings, so its cost does not grow with their length. */
export function copy(stored: unknown): unknown {
  if (typeof stored !== "object" || stored === null) return stored;
  if (Array.isArray(stored)) return stored.map(copy);
  const copied: Record<string, unknown> = { ...stored };
  for (const key in copied) {
    const value = copied[key];
    if (typeof value === "object") copied[key] = copy(value);
  }
  return copied;
}

const keysOf = (live: Fields) => Object.keys(live).filter((key) => !isAbsent(live[key]));

/** True only if `live` would be stored as `stored` is. The walk follows `stored`, so a cycle cannot trap it. */
function isSame(stored: unknown, live: unknown): boolean {
  if (stored === live) return true;
  if (Array.isArray(stored)) return Array.isArray(live) && live.length === stored.length && startsWith(live, stored);
  if (!isPlain(stored) || !isPlain(live)) return live instanceof Date && live.toJSON() === stored && stored !== null;
  const [before, after] = [Object.keys(stored), keysOf(live)];
  return (
    before.length === after.length && before.every((key, at) => key === after[at] && isSame(stored[key], live[key]))
  );
}

const startsWith = (live: readonly unknown[], stored: readonly unknown[]) =>
  live.length >= stored.length && stored.every((item, index) => isSame(item, live[index]));

/** Collects one object's change, key by key. */
export class ChangeBuilder {
  readonly #set: [string, unknown][] = [];
  readonly #append: [string, readonly unknown[]][] = [];
  readonly #edit: [string, Change][] = [];
  readonly #delete: string[] = [];

  /** `stored` is undefined for a new key. */
  compare(key: string, stored: unknown, live: unknown): void {
    if (isAbsent(live)) {
      if (stored !== undefined) this.#delete.push(key);
    } else if (Array.isArray(stored) && Array.isArray(live) && startsWith(live, stored)) {
      this.append(key, live.slice(stored.length));
    } else if (isPlain(stored) && isPlain(live) && keepsKeyOrder(stored, live)) {
      const change = changeOfObject(stored, live);
      if (change) this.#edit.push([key, change]);
    } else if (!isSame(stored, live)) this.#set.push([key, live]);
  }

  append(key: string, items: readonly unknown[]): void {
    if (items.length > 0) this.#append.push([key, items]);
  }

  build(): Change | undefined {
    const change = {
      ...(this.#set.length > 0 && { set: Object.fromEntries(this.#set) }),
      ...(this.#append.length > 0 && { append: Object.fromEntries(this.#append) }),
      ...(this.#edit.length > 0 && { edit: Object.fromEntries(this.#edit) }),
      ...(this.#delete.length > 0 && { delete: this.#delete }),
    };
    return Object.keys(change).length > 0 ? change : undefined;
  }
}

/** An edit leaves old keys where they are and puts new ones last. */
function keepsKeyOrder(stored: Fields, live: Fields): boolean {
  const after = keysOf(live);
  const kept = Object.keys(stored).filter((key) => Object.hasOwn(live, key) && !isAbsent(live[key]));
  return kept.every((key, at) => key === after[at]);
}

function changeOfObject(stored: Fields, live: Fields): Change | undefined {
  const builder = new ChangeBuilder();
  const own = (fields: Fields, key: string) => (Object.hasOwn(fields, key) ? fields[key] : undefined);
  for (const key of new Set([...Object.keys(stored), ...Object.keys(live)])) {
    builder.compare(key, own(stored, key), own(live, key));
  }
  return builder.build();
}

export function applyChange(data: Map<string, unknown>, change: Change = {}): Map<string, unknown> {
  for (const key of change.delete ?? []) data.delete(key);
  for (const [key, value] of Object.entries(change.set ?? {})) data.set(key, value);
  for (const [key, items] of Object.entries(change.append ?? {})) {
    data.set(key, (data.get(key) as unknown[]).concat(items));
  }
  for (const [key, inner] of Object.entries(change.edit ?? {})) {
    data.set(key, Object.fromEntries(applyChange(toMap(data.get(key) as Fields), inner)));
  }
  return data;
}

export const toMap = (fields: Fields): Map<string, unknown> => new Map(Object.entries(fields));
