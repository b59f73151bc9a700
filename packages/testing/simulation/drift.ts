import type { Clock } from "../../core/time.ts";
import { draw, type Schedule } from "./schedule.ts";

const HOUR_MS = 3_600_000;

/** What a real replay would do. */
export const DRIFTS = "% gives another value on replay";

/** From the first value, and a count that is new for each reading. */
type Drift = (first: number, reading: number, seed: number) => number;

const RANDOM_DRIFTS: Record<string, Drift> = {
  [DRIFTS]: (_, reading, seed) => draw(seed, "drift", reading),
  "% gives 0 on replay": () => 0,
  "% gives almost 1 on replay": () => 1 - 2 ** -53,
};

const TIME_DRIFTS: Record<string, Drift> = {
  [DRIFTS]: (first, reading) => first + reading,
  "% is half a day later on replay": (first) => first + 12 * HOUR_MS + 1001,
  "% is three days later on replay": (first) => first + 78 * HOUR_MS + 1_800_500,
  "% is years later on replay": (first, reading) => first + reading * 30_000 * HOUR_MS,
};

/**
 * What `Math.random()` and `Date.now()` give to workflow code. A replay gets the first values again, unless a fault
 * says otherwise for that line. So the lines that are left in the smallest schedule are the ones to blame.
 */
export class Drifts {
  readonly #firstValues = new Map<string, number>();
  readonly #byCall = new Map<string, Drift | undefined>();
  readonly #schedule: Schedule;
  readonly #clock: Clock;
  readonly #seed: number;
  #readings = 0;

  constructor(schedule: Schedule, clock: Clock, seed: number) {
    this.#schedule = schedule;
    this.#clock = clock;
    this.#seed = seed;
  }

  /** `occasion` tells this reading from the others that the same line makes in one run. */
  random(call: string, occasion: string): number {
    return this.#read(call, occasion, RANDOM_DRIFTS, draw(this.#seed, call, occasion));
  }

  now(call: string, occasion: string): number {
    return this.#read(call, occasion, TIME_DRIFTS, this.#clock.now());
  }

  #read(call: string, occasion: string, drifts: Record<string, Drift>, fresh: number): number {
    if (!this.#byCall.has(call)) {
      this.#byCall.set(call, drifts[this.#schedule.choose("ambient", call, Object.keys(drifts)) ?? ""]);
    }
    const key = `${call}\0${occasion}`;
    const first = this.#firstValues.get(key);
    if (first !== undefined) return this.#byCall.get(call)?.(first, ++this.#readings, this.#seed) ?? first;
    this.#firstValues.set(key, fresh);
    return fresh;
  }
}
