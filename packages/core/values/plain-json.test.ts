import * as v from "valibot";
import { expect, it } from "vitest";
import { z } from "zod";
import { decodePayload, fromPlainJson } from "./plain-json.ts";

const ISO = "2030-01-02T03:04:05.000Z";
const DATE = new Date(ISO);

it.each([
  ["a date", z.date(), ISO, DATE],
  [
    "a date beside text that looks like one",
    z.object({ a: z.date(), b: z.string() }),
    { a: ISO, b: ISO },
    { a: DATE, b: ISO },
  ],
  ["dates in a list", v.array(v.object({ at: v.date() })), [{ at: ISO }], [{ at: DATE }]],
  ["a date in a union", z.union([z.object({ at: z.date() }), z.object({ n: z.number() })]), { at: ISO }, { at: DATE }],
  ["a BigInt and a Set", z.tuple([z.bigint(), z.set(z.number())]), ["12", [1]], [12n, new Set([1])]],
  [
    "a Map and a URL",
    z.tuple([z.map(z.string(), z.number()), z.instanceof(URL)]),
    [[["a", 1]], "urn:a"],
    [new Map([["a", 1]]), new URL("urn:a")],
  ],
  ["a day that does not exist", z.date(), "2030-02-30", "2030-02-30"],
  ["a time with no offset", z.date(), "2030-01-02T03:04:05", "2030-01-02T03:04:05"],
  ["text where a number belongs", z.number(), "12", "12"],
])("reads %s", async (_, schema, json, value) => {
  expect(await fromPlainJson(json, schema)).toEqual(value);
});

it("names only what is still wrong with a payload", async () => {
  const schema = z.object({ at: z.date(), cents: z.number() });
  const decode = (cents: unknown) => decodePayload({ at: ISO, cents }, undefined, schema, () => "payload");
  expect(await decode(5)).toEqual({ at: DATE, cents: 5 });
  await expect(decode("5")).rejects.toThrow(/schema: [^;]+ at \$\.cents\. /);
});
