import * as fc from "fast-check";
import { expect, it } from "vitest";
import { seeded } from "../../../../packages/dev/seed.ts";
import type { Row } from "../shared.ts";
import { scaleOf } from "./scale.ts";

const WEEK = 604_800_000;

const row = (kind: Row["kind"], startedAt: number, endedAt: number | null): Row => ({
  id: startedAt,
  kind,
  name: "",
  n: 0,
  state: endedAt === null ? "running" : "completed",
  startedAt,
  endedAt,
});

it("folds a week's sleep, so that the steps around it keep their widths", () => {
  const rows = [row("step", 0, 100), row("sleep", 100, WEEK + 100), row("step", WEEK + 100, WEEK + 500)];
  const scale = scaleOf(rows, 0, WEEK + 500, false);
  expect(scale.folds).toEqual([{ from: 1 / 6, to: 2 / 6, ms: WEEK }]);
  expect(scale.timeAt(0.5)).toBe(WEEK + 200);
});

it("never folds a step, however long, unless no worker is running it", () => {
  const rows = [row("step", 0, 100), row("step", 100, null)];
  expect(scaleOf(rows, 0, WEEK, true).folds).toEqual([]);
  expect(scaleOf(rows, 0, WEEK, false).folds).toHaveLength(1);
});

it("keeps every time within the width and in order, even from clocks that disagree", async () => {
  const time = fc.oneof(fc.integer({ min: -50, max: 5000 }), fc.integer({ min: 0, max: 2 * WEEK }));
  const rows = fc.array(fc.tuple(fc.constantFrom("step" as const, "wait" as const), time, fc.option(time)));
  const property = fc.property(rows, fc.nat(WEEK), fc.boolean(), time, time, (given, end, isWorking, a, b) => {
    const scale = scaleOf(
      given.map((each) => row(...each)),
      0,
      end,
      isWorking,
    );
    const positions = [0, scale.position(Math.min(a, b)), scale.position(Math.max(a, b)), 1];
    expect(positions.every((position, index) => position >= (positions[index - 1] ?? 0))).toBe(true);
  });
  await fc.assert(property, {
    ...seeded(),
    examples: [
      [
        [
          ["step", 0, 2237],
          ["step", 151_753_965, null],
          ["step", 205_782_850, 531_991_477],
        ],
        533_411_482,
        false,
        533_411_482,
        0,
      ],
    ],
  });
});
