import { expect, it } from "vitest";
import { parseDuration, parseInstant } from "./time.ts";

it.each([
  [0, 0],
  [1.9, 1],
  ["250ms", 250],
  ["1.005s", 1005],
  ["1h30m", 5_400_000],
  [" 7 DAYS ", 604_800_000],
  ["1 week, 2 hours", 612_000_000],
])("reads the duration %j", (duration, ms) => {
  expect(parseDuration(duration)).toBe(ms);
});

it.each([
  ["7", "has no unit"],
  ["1 month", "months and years vary"],
  ["30m1h", "not a duration"],
  ["-5s", "not a duration"],
  ["", "not a duration"],
  [-1, "0 or more"],
  [Number.NaN, "not a duration"],
  [1e20, "8,000 years"],
])("refuses the duration %j", (duration, why) => {
  expect(() => parseDuration(duration)).toThrow(why);
});

it("reads an instant only if it is one moment everywhere", () => {
  expect(["1970-01-01T01:00:01+01:00", new Date(1000), 1000].map((instant) => parseInstant(instant))).toEqual([
    1000, 1000, 1000,
  ]);
  for (const bad of ["2030-01-01", "2030-01-01T09:00:00", "2030-02-30T00:00:00Z", new Date(Number.NaN), -1]) {
    expect(() => parseInstant(bad)).toThrow("is not an instant");
  }
});
