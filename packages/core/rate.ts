import { createHash } from "node:crypto";
import { checkOptions } from "./arguments.ts";
import { refusal, show } from "./errors.ts";
import { checkCount, checkId } from "./limits.ts";
import { type Duration, parseDuration } from "./time.ts";

export interface RateOptions {
  /** How many attempts may begin in each `per`. */
  readonly limit: number;
  readonly per: Duration;
  /** How many may begin at once after a quiet spell. Default 1: they are evenly spaced. */
  readonly burst?: number;
}

/** A limit on how often steps begin, shared by every workflow and process that uses its name on one store. */
export interface Rate {
  readonly name: string;
  /** The same limit, counted apart for this key, such as an account's id. */
  for(key: string): Rate;
}

export interface RateTerms {
  /** The store's name for the counter. */
  readonly counter: string;
  readonly limit: number;
  readonly perMs: number;
  readonly burst: number;
}

// Registered, so that two copies of the package recognise each other's rates.
const TERMS = Symbol.for("dacapo.rate");

/** Names a rate, for a step's `rate` option. */
export function defineRate(name: string, options: RateOptions): Rate {
  const of = `rate ${show(checkId(name, "rate name"))}`;
  checkOptions(options, ["limit", "per", "burst"], of);
  const limit = checkCount(options.limit, `The limit of ${of}`, 1);
  const burst = checkCount(options.burst ?? 1, `The burst of ${of}`, 1);
  const perMs = parseDuration(options.per, `per of ${of}`);
  if (perMs === 0) throw refusal("bad-request", `The per of ${of} is 0. Pass a length of time, such as "1s".`);

  const keyed = (keys: readonly string[]): Rate => {
    // Hashed, since a key may be long or private, and the store's names are neither.
    const counter = createHash("sha256")
      .update(JSON.stringify([name, ...keys]))
      .digest("hex");
    const terms: RateTerms = { counter, limit, perMs, burst };
    return Object.freeze({
      [TERMS]: terms,
      name,
      for: (key: string) => keyed([...keys, checkId(key, `key of ${of}`)]),
    });
  };
  return keyed([]);
}

export function checkRate(value: unknown): Rate {
  if (typeof value === "object" && value !== null && TERMS in value) return value as unknown as Rate;
  throw refusal("bad-request", `The rate is ${show(value)}. Pass what defineRate(name, { limit, per }) returned.`);
}

export const termsOf = (rate: Rate): RateTerms => (rate as unknown as { [TERMS]: RateTerms })[TERMS];
