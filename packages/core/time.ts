import { refusal, show } from "./errors.ts";

/** Milliseconds, or text such as `"30s"`, `"1h30m"` or `"7 days"`. */
export type Duration = number | string;

/** A `Date`, epoch milliseconds, or ISO 8601 text with an offset. */
export type Instant = Date | number | string;

export interface Clock {
  /** Epoch milliseconds. */
  now(): number;
}

/** The end of the year 9999: later instants have no four-digit ISO form. */
export const INSTANT_MAX = 253_402_300_799_999;

/** `setTimeout` fires at once when it is given more. */
export const TIMER_MS_MAX: number = 2 ** 31 - 1;

const UNIT_MS = new Map<string, number>(
  (
    [
      [1, "ms msec msecs millis millisecond milliseconds"],
      [1000, "s sec secs second seconds"],
      [60_000, "m min mins minute minutes"],
      [3_600_000, "h hr hrs hour hours"],
      [86_400_000, "d day days"],
      [604_800_000, "w wk wks week weeks"],
    ] as const
  ).flatMap(([ms, names]) => names.split(" ").map((name) => [name, ms] as const)),
);

const CALENDAR_UNIT = /^(mo|mos|mon|months?|y|yrs?|years?)$/;
const DURATION_CHARS_MAX = 100;

/** Whole milliseconds. `what` names the argument in the error. */
export function parseDuration(duration: Duration, what = "duration"): number {
  const refuse = (why: string) => refusal("bad-request", `The ${what} ${show(duration)} ${why}.`);
  const ms = typeof duration === "string" ? parseDurationText(duration, refuse) : duration;
  if (typeof ms !== "number" || !Number.isFinite(ms) || ms < 0) {
    throw refuse(`is not a duration. Pass milliseconds (0 or more) or text such as "30s"`);
  }
  if (ms > INSTANT_MAX) throw refuse("is longer than 8,000 years. Check its unit");
  return Math.floor(ms);
}

function parseDurationText(text: string, refuse: (why: string) => Error): number {
  const malformed = () => refuse(`is not a duration. Write it like "30s", "1h30m" or "7 days" (ms, s, m, h, d, w)`);
  const lower = text.trim().toLowerCase();
  if (lower === "" || lower.length > DURATION_CHARS_MAX) throw malformed();

  const part = /(\d+(?:\.\d+)?)\s*([a-z]*)(?:,\s+|\s*)/y;
  let wholes = 0;
  let fractions = 0;
  let previousUnitMs = Number.POSITIVE_INFINITY;
  while (part.lastIndex < lower.length) {
    const [, amount, unit] = part.exec(lower) ?? [];
    if (amount === undefined || unit === undefined) throw malformed();
    if (unit === "") throw refuse(`is ambiguous: ${amount} has no unit. Write "${amount}s", "${amount}d" or the like`);
    if (CALENDAR_UNIT.test(unit)) {
      throw refuse("is ambiguous: months and years vary in length. Write it in days, or use an instant");
    }
    const unitMs = UNIT_MS.get(unit);
    if (unitMs === undefined || unitMs >= previousUnitMs) throw malformed();
    previousUnitMs = unitMs;
    const [whole, fraction = "0"] = amount.split(".");
    wholes += Number(whole) * unitMs;
    fractions += Number(`0.${fraction}`) * unitMs;
  }
  // Summed apart, the fractions are small enough for rounding to undo their binary error before the floor.
  return wholes + Math.floor(Number(fractions.toFixed(6)));
}

const ISO_WITH_OFFSET = /^(\d{4}-\d{2}-\d{2})[T ]\d{2}:\d{2}(?::\d{2}(?:\.\d{1,9})?)?(?:Z|[+-]\d{2}:?\d{2})$/i;

/** Epoch milliseconds. `what` names the argument in the error. */
export function parseInstant(instant: Instant, what = "instant"): number {
  const ms = typeof instant === "string" ? parseIso(instant.trim()) : instant instanceof Date ? +instant : instant;
  if (typeof ms === "number" && ms >= 0 && ms <= INSTANT_MAX) return Math.floor(ms);
  throw refusal(
    "bad-request",
    `The ${what} ${instant instanceof Date ? String(instant) : show(instant)} is not an instant from 1970 to 9999. ` +
      `Pass a Date, epoch milliseconds, or ISO text with an offset such as "2030-01-31T09:00:00Z".`,
  );
}

function parseIso(text: string): number {
  const day = ISO_WITH_OFFSET.exec(text)?.[1];
  // Date.parse rolls February 30 over into March.
  if (day === undefined || new Date(day).getUTCDate() !== Number(day.slice(8))) return Number.NaN;
  return Date.parse(text.toUpperCase());
}

export function after(instantMs: number, durationMs: number): number {
  return Math.min(instantMs + durationMs, INSTANT_MAX);
}

let lastMs = 0;
let lastIso = new Date(0).toISOString();

/** Remembers its last answer, because the events of one commit mostly share a millisecond. */
export function toIso(ms: number): string {
  if (ms !== lastMs) {
    lastIso = new Date(ms).toISOString();
    lastMs = ms;
  }
  return lastIso;
}
