import * as fc from "fast-check";
import { expect, it } from "vitest";
import { seeded } from "../../dev/seed.ts";
import { DEFAULT_LIMITS } from "../limits.ts";
import { jsonLimitCheck } from "./json-text.ts";

const depthOf = (value: unknown): number =>
  typeof value === "object" && value !== null ? 1 + Math.max(0, ...Object.values(value).map(depthOf)) : 0;

const escapeAll = (text: string) =>
  text.replace(/[^\0-\x7f]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`);

it("passes every value within the limits, however it is spelt and cut up, and none that is one level too deep", () =>
  fc.assert(
    fc.asyncProperty(fc.jsonValue({ stringUnit: "binary" }), fc.nat(2), fc.nat(), async (value, indent, cut) => {
      const text = escapeAll(JSON.stringify(value, undefined, indent));
      const payloadBytes = Buffer.byteLength(JSON.stringify(value));
      const feed = (nesting: number) => {
        const check = jsonLimitCheck({ ...DEFAULT_LIMITS, payloadBytes, nesting }, "It");
        check(text.slice(0, cut % text.length));
        check(text.slice(cut % text.length));
      };
      feed(depthOf(value));
      expect(() => feed(depthOf(value) - 1)).toThrow("nested too deeply");
    }),
    seeded(),
  ));

it.each(['"', " ", "\0", "1,"])("ends an endless stream that begins with %j", (start) => {
  const check = jsonLimitCheck({ ...DEFAULT_LIMITS, payloadBytes: 100 }, "It");
  expect(() => {
    for (let parts = 0; parts < 2000; parts++) check(start);
  }).toThrow("larger than the limit of 100 bytes");
});
