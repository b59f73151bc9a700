import { CronExpressionParser } from "cron-parser";
import { expect, test } from "vitest";
import { latestTick, nextTick } from "./ticks.ts";
import { checkTiming, type TimingOptions } from "./timing.ts";

function ticksAfter(options: TimingOptions, from: string, count: number): string[] {
  const timing = checkTiming(options);
  let at = Date.parse(from);
  return Array.from({ length: count }, () => new Date((at = nextTick(timing, at))).toISOString().slice(5, 16));
}

// Paris skips 02:00 to 03:00 on 31 March 2030 (at 01:00 UTC), and repeats that hour on 27 October (00:00 to 02:00 UTC).
test.each([
  ["30 2 * * *", "Europe/Paris", "2030-03-30T00:00Z", ["03-30T01:30", "03-31T01:00", "04-01T00:30"]],
  ["30 2,14 * * *", "Europe/Paris", "2030-03-30T12:00Z", ["03-30T13:30", "03-31T01:00", "03-31T12:30"]],
  ["30 2 * * *", "Europe/Paris", "2030-10-26T00:00Z", ["10-26T00:30", "10-27T00:30", "10-28T01:30"]],
  ["30 2 * * *", "Europe/Paris", "2030-10-27T01:10Z", ["10-28T01:30"]],
  ["30 * * * *", "Europe/Paris", "2030-10-27T00:00Z", ["10-27T00:30", "10-27T01:30", "10-27T02:30"]],
  ["30 0-23 * * *", "Europe/Paris", "2030-10-27T00:00Z", ["10-27T00:30", "10-27T01:30", "10-27T02:30"]],
  ["30 * * * *", "Europe/Paris", "2030-03-31T00:00Z", ["03-31T00:30", "03-31T01:30", "03-31T02:30"]],
  ["30 23 * * *", "America/Nuuk", "2030-03-30T00:00Z", ["03-30T01:30", "03-31T01:00", "04-01T00:30"]],
  ["15 2 * * *", "Australia/Lord_Howe", "2030-10-04T00:00Z", ["10-04T15:45", "10-05T15:30", "10-06T15:15"]],
  [" 0/20\t9 * * mon ", "UTC", "2030-01-07T09:00Z", ["01-07T09:20", "01-07T09:40", "01-14T09:00"]],
  ["@daily", "Asia/Kolkata", "2030-01-01T00:00Z", ["01-01T18:30"]],
])("%j in %s after %s", (cron, timezone, from, expected) => {
  expect(ticksAfter({ cron, timezone }, from, expected.length)).toEqual(expected);
});

test("every counts from the epoch", () => {
  expect(ticksAfter({ every: "15m" }, "2030-01-01T00:07Z", 2)).toEqual(["01-01T00:15", "01-01T00:30"]);
});

const EXPRESSIONS = [
  "0 9 * * MON",
  "*/7 5-6 * * *",
  "0 12 1,15 * FRI",
  "0 12 L * *",
  "5 8 29 2 *",
  "10 0 12 * * 7",
  "0 9 * * 1#2",
];

test.each(["UTC", "America/New_York", "Asia/Kathmandu"])("a second library finds the same ticks in %s", (timezone) => {
  const currentDate = "2030-02-20T00:00:00Z";
  for (const cron of EXPRESSIONS) {
    const theirs = CronExpressionParser.parse(cron, { tz: timezone, currentDate }).take(12);
    expect(ticksAfter({ cron, timezone }, currentDate, 12), cron).toEqual(
      theirs.map((date) => date.toISOString()?.slice(5, 16)),
    );
  }
});

test("the latest tick is found without walking through an outage", () => {
  const [from, now] = [Date.parse("2020-01-01T00:00Z"), Date.parse("2030-01-01T10:00:00.500Z")];
  const latest = (cron: string, after = from) => latestTick(checkTiming({ cron }), after, now);
  expect(latest("* * * * * *")).toBe(now - 500);
  expect(latest("* 9 * * *")).toBe(Date.parse("2030-01-01T09:59Z"));
  expect(latest("0 10 * * *", now - 500)).toBeUndefined();
});
