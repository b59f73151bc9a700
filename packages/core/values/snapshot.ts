/** A copy that later changes to the value do not reach. Instances of the user's classes are shared, not copied. */
export function snapshot(value: unknown, copies: Map<object, unknown> = new Map()): unknown {
  if (typeof value !== "object" || value === null) return value;
  if (copies.has(value)) return copies.get(value);
  const inner = (member: unknown) => snapshot(member, copies);
  const begin = <Copy>(copy: Copy) => (copies.set(value, copy), copy);

  if (value instanceof Date) return new Date(value);
  if (value instanceof Uint8Array) return Uint8Array.prototype.slice.call(value);
  if (value instanceof Map) {
    const copy = begin(new Map());
    for (const [key, member] of value) copy.set(inner(key), inner(member));
    return copy;
  }
  if (value instanceof Set) {
    const copy = begin(new Set());
    for (const member of value) copy.add(inner(member));
    return copy;
  }
  const prototype: unknown = Object.getPrototypeOf(value);
  if (!Array.isArray(value) && prototype !== Object.prototype && prototype !== null) return value;
  const copy = begin(Array.isArray(value) ? [...(value as unknown[])] : { ...value }) as Record<string, unknown>;
  for (const key of Object.keys(copy)) copy[key] = inner(copy[key]);
  return copy;
}
