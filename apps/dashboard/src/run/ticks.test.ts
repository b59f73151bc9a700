import * as fc from "fast-check";
import { expect, it } from "vitest";
import { seeded } from "../../../../packages/dev/seed.ts";
import type { Row } from "../shared.ts";
import { scaleOf } from "./scale.ts";
import { ticksOf } from "./ticks.ts";

const DAY = 86_400_000;

/** Steps and sleeps in turn, of these lengths. */
function labelsOf(lengths: readonly number[]): string[] {
  let end = 0;
  const rows = lengths.map((ms, id): Row => {
    const kind = id % 2 === 0 ? "step" : "sleep";
    return { id, kind, name: "", n: 0, state: "completed", startedAt: end, endedAt: (end += ms) };
  });
  return ticksOf(scaleOf(rows, 0, end, false), 0).map(({ label }) => label);
}

it("adds units where times after a long sleep would read alike, and drops ticks that are one instant", () => {
  expect(labelsOf([0, 3 * DAY, 1000])).toEqual(["0", "3d", "3d 400ms", "3d 700ms", "3d 1s"]);
  expect(labelsOf([1])).toEqual(["0", "1ms"]);
});

it("never repeats a label", () =>
  fc.assert(
    fc.asyncProperty(fc.array(fc.oneof(fc.nat(5), fc.nat(20_000), fc.nat(30 * DAY))), async (lengths) => {
      const labels = labelsOf(lengths);
      expect(labels).toEqual([...new Set(labels)]);
    }),
    seeded(),
  ));
