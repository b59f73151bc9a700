import * as fc from "fast-check";
import { describe, expect, it } from "vitest";
import { isProblem } from "../../core/errors.ts";
import { INSTANT_MAX, parseDuration, parseInstant } from "../../core/time.ts";
import { seeded } from "../../dev/seed.ts";
import { anySplice, cases, spliced, timeout } from "./fixtures/damage.ts";

const UNITS = [
  [604_800_000, "w wk wks week weeks"],
  [86_400_000, "d day days"],
  [3_600_000, "h hr hrs hour hours"],
  [60_000, "m min mins minute minutes"],
  [1000, "s sec secs second seconds"],
  [1, "ms msec msecs millis millisecond milliseconds"],
] as const;

const parts = UNITS.map(([, names]) =>
  fc.option(
    fc
      .tuple(
        fc.nat(9999),
        fc.constantFrom("", "", ".5", ".005", ".29"),
        fc.constantFrom("", " "),
        fc.constantFrom(...names.split(" ")),
      )
      .map((pieces) => pieces.join("")),
    { freq: 2 },
  ),
);

const wellFormed = fc
  .tuple(fc.tuple(...parts), fc.constantFrom("", " ", ", "))
  .map(([given, gap]) => given.filter((part) => part !== null).join(gap))
  .filter((text) => text !== "" && text.length <= 100)
  .chain((text) => fc.mixedCase(fc.constant(text)));

/** In exact arithmetic. NaN if the text has anything besides amounts with known units. */
function meaningOf(text: string): number {
  const scale = 10n ** 100n;
  let total = 0n;
  const rest = text.toLowerCase().replace(/(\d+)(?:\.(\d+))?\s*([a-z]+),?/g, (all, whole, fraction = "", name) => {
    const [ms] = UNITS.find(([, names]) => names.split(" ").includes(name)) ?? [];
    total += (BigInt(whole + fraction) * BigInt(ms ?? 0) * scale) / 10n ** BigInt(fraction.length);
    return ms === undefined ? all : "";
  });
  return rest.trim() === "" ? Number(total / scale) : Number.NaN;
}

function unlessRefused(parse: () => number): number | undefined {
  try {
    return parse();
  } catch (error) {
    if (isProblem(error, "bad-request")) return undefined;
    throw error;
  }
}

describe("durations", { timeout }, () => {
  it("gives well-formed text its exact value", async () => {
    const property = fc.property(wellFormed, (text) => parseDuration(text) === meaningOf(text));
    await fc.assert(property, seeded({ numRuns: cases(1000) }));
  });

  it("refuses damaged text, or gives it the value that it now has", async () => {
    const property = fc.property(wellFormed, anySplice, (whole, splice) => {
      const text = spliced(whole, splice);
      const ms = unlessRefused(() => parseDuration(text));
      return ms === undefined || ms === meaningOf(text);
    });
    await fc.assert(property, seeded({ numRuns: cases(2000) }));
  });

  it.each([parseDuration, parseInstant])("refuses any other value, or gives whole milliseconds (%#)", async (parse) => {
    const anything = fc.anything({ withBigInt: true, withDate: true, withNullPrototype: true, withBoxedValues: true });
    const property = fc.property(anything, (value) => {
      const ms = unlessRefused(() => parse(value as string));
      return ms === undefined || (Number.isInteger(ms) && ms >= 0 && ms <= INSTANT_MAX);
    });
    await fc.assert(property, seeded({ numRuns: cases(1000) }));
  });

  it("is exact for a long duration with fractions", () => {
    expect(parseDuration("65836.29 days 1000.29 hours 1000s")).toBe(5_691_857_500_000);
  });

  it.each(["1", "1.", "1s ", " ", "1s,"])("refuses a megabyte of %j", (piece) => {
    expect(unlessRefused(() => parseDuration(`${piece.repeat(2 ** 20)}x`))).toBeUndefined();
  });
});
