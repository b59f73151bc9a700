import { refusal, show } from "./errors.ts";

/** Set on a store, as its `limits` option. */
export interface Limits {
  /** UTF-8 bytes of one input, result, output or payload, as JSON. Default 8 MiB. */
  readonly payloadBytes: number;
  /** Levels of arrays and objects in one value. Default 256. */
  readonly nesting: number;
  /** Events that one generation of a run may record. Default 1,000,000. */
  readonly historyEvents: number;
  /** Deliveries that a run may hold without consuming them. Default 100,000. */
  readonly unconsumedDeliveries: number;
  /** UTF-8 bytes of those deliveries together. Default 32 MiB, or four times `payloadBytes` if that is more. */
  readonly inboxBytes?: number;
  /** UTF-8 bytes that one generation of a run may write to its stream. Default 64 MiB. */
  readonly streamBytes?: number;
}

export const DEFAULT_LIMITS: Limits = {
  payloadBytes: 8 * 1024 * 1024,
  nesting: 256,
  historyEvents: 1_000_000,
  unconsumedDeliveries: 100_000,
};

const LIMIT_NAMES = [...Object.keys(DEFAULT_LIMITS), "inboxBytes", "streamBytes"];

// A store of another's making may give neither of these, so their defaults are applied where they are read.

export const inboxBytesOf = (limits: Limits): number =>
  limits.inboxBytes ?? Math.max(32 * 1024 * 1024, 4 * limits.payloadBytes);

export const streamBytesOf = (limits: Limits): number => limits.streamBytes ?? 64 * 1024 * 1024;

export function resolveLimits(given: Partial<Limits> = {}): Limits {
  const limits = { ...DEFAULT_LIMITS };
  for (const [name, value] of Object.entries(given)) {
    if (!LIMIT_NAMES.includes(name)) {
      throw refusal("bad-request", `There is no limit ${show(name)}. Use ${LIMIT_NAMES.join(", ")}.`);
    }
    if (value !== undefined) limits[name as keyof Limits] = checkCount(value, `limits.${name}`, 1);
  }
  return limits;
}

export function checkCount(value: unknown, what: string, least: number): number {
  if (typeof value === "number" && Number.isSafeInteger(value) && value >= least) return value;
  throw refusal("bad-request", `${what} is ${show(value)}. Pass a whole number, ${least} or more.`);
}

/** In UTF-16 units, so an id is at most 1,536 bytes of UTF-8 and fits every database's index. */
export const ID_CHARS_MAX = 512;

/** Run ids, keys, delivery ids and names: any text that every store can keep unchanged. */
export function checkId(value: unknown, what: string): string {
  if (typeof value !== "string" || value === "") {
    throw refusal("bad-request", `The ${what} is ${value === "" ? "empty" : show(value)}. Pass a non-empty string.`);
  }
  if (value.length > ID_CHARS_MAX) {
    throw refusal(
      "bad-request",
      `The ${what} is too long: ${value.length} characters, and the limit is ${ID_CHARS_MAX}. Shorten or hash it.`,
    );
  }
  if (value.includes("\0") || !value.isWellFormed()) {
    throw refusal("bad-request", `The ${what} ${show(value)} holds a NUL or a lone surrogate. Remove or encode it.`);
  }
  return value;
}
