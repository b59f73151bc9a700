import { isDeepStrictEqual } from "node:util";

export const isRecord = (value: unknown): value is Record<string, unknown> =>
  typeof value === "object" && value !== null && !Array.isArray(value);

function plain(this: Record<string, unknown>, key: string, value: unknown): unknown {
  // A Buffer has been through its toJSON by now.
  const original = this[key];
  if (original instanceof Uint8Array) return Buffer.from(original).toString("base64");
  if (original instanceof ArrayBuffer) return Buffer.from(original).toString("base64");
  if (value instanceof Map || value instanceof Set) return [...value];
  return typeof value === "bigint" ? String(value) : value;
}

/** JSON for a model to read. Unlike a step's result it never has to come back, so nothing is refused. */
export const toJsonText = (value: unknown): string => JSON.stringify(value, plain) ?? "null";

export const toJson = <Value>(value: Value): Value => JSON.parse(toJsonText(value)) as Value;

export const isSameJson = (a: unknown, b: unknown): boolean => isDeepStrictEqual(toJson(a), toJson(b));

/** Tool names come from the model, and "constructor" is no tool. */
export const own = <Value>(record: Readonly<Record<string, Value>> | undefined, key: string): Value | undefined =>
  record !== undefined && Object.hasOwn(record, key) ? record[key] : undefined;

export const shorten = (text: string, charsMax: number): string =>
  (text.length > charsMax ? `${text.slice(0, charsMax)}…` : text).toWellFormed();

export const quote = (text: string): string => JSON.stringify(shorten(text, 100));
