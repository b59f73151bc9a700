import * as S from "effect/Schema";
import * as fc from "fast-check";
import { drizzle } from "drizzle-orm/node-postgres";
import { integer, pgTable } from "drizzle-orm/pg-core";
import { Kysely, PostgresDialect } from "kysely";
import { expect, it } from "vitest";
import { z } from "zod";
import { seeded } from "../../dev/seed.ts";
import { DEFAULT_LIMITS } from "../limits.ts";
import { decodeValue, encodeValue } from "./codec.ts";
import { recordError, reviveError } from "./recorded-error.ts";

const subject = () => "value";
const encode = (value: unknown, schema?: z.ZodType) => encodeValue(value, schema, subject, DEFAULT_LIMITS);

it("stores plain values as well-formed JSON text without a NUL", async () => {
  const keeps = async (value: unknown) => {
    const { text } = await encode(value);
    expect(text).toBe(JSON.stringify(value));
    expect(text.isWellFormed() && !text.includes("\0")).toBe(true);
  };
  await fc.assert(
    fc.asyncProperty(fc.jsonValue({ stringUnit: fc.constantFrom("\0", "\ud800", "é", "\n") }), keeps),
    seeded(),
  );
});

it("brings rich values back under a schema", async () => {
  const leaf = fc.oneof(
    fc.bigInt(),
    fc.date({ noInvalidDate: true }),
    fc.uint8Array(),
    fc.constantFrom(Number.NaN, Infinity, "s"),
  );
  const { value } = fc.letrec((tie) => ({
    value: fc.oneof(
      { maxDepth: 3 },
      leaf,
      fc.array(tie("value")),
      fc.array(tie("value")).map((items) => new Set(items)),
      fc.array(fc.tuple(fc.bigInt(), tie("value"))).map((entries) => new Map(entries)),
      fc.dictionary(fc.constantFrom("a", "__proto__", "0"), tie("value"), { noNullPrototype: true }),
    ),
  }));
  const returns = async (original: unknown) => {
    const { text, revive } = await encode(original, z.unknown());
    expect(await decodeValue(JSON.parse(text), revive, z.unknown(), subject)).toEqual(original);
  };
  await fc.assert(fc.asyncProperty(value, returns), seeded());
});

it("names the path of a cycle, and stops a small value that expands without bound", async () => {
  const loop: unknown[] = [];
  loop.push({ "odd key": loop });
  await expect(encode(loop)).rejects.toThrow('a cycle at $[0]["odd key"]');
  let bomb: unknown = 1;
  for (let level = 0; level < 60; level++) bomb = [bomb, bomb];
  const small = { ...DEFAULT_LIMITS, payloadBytes: 10_000 };
  await expect(encodeValue(bomb, undefined, subject, small)).rejects.toThrow("larger than the limit");
});

it("refuses a query that has not run, with its path, under a schema too", async () => {
  const kysely = new Kysely<{ orders: { id: number } }>({
    dialect: new PostgresDialect({ pool: () => Promise.reject(new Error("No query may run.")) }),
  });
  const queries = [
    kysely.selectFrom("orders").selectAll(),
    drizzle
      .mock()
      .select()
      .from(pgTable("orders", { id: integer() })),
    Object.create(
      Object.fromEntries([
        ["then", () => {}],
        ["toJSON", () => "select 1"],
      ]),
    ),
    Object.fromEntries([["then", () => {}]]),
  ];
  for (const rows of queries) {
    for (const schema of [undefined, z.unknown()]) {
      await expect(encode({ rows }, schema)).rejects.toThrow("thenable that has not run at $.rows");
    }
  }
  expect((await encode(JSON.parse('{"then":"later"}'))).text).toBe('{"then":"later"}');
});

it("records whatever is thrown", () => {
  const hostile = Object.defineProperty(new Error("outer"), "field", {
    enumerable: true,
    get() {
      throw new Error("getter");
    },
  });
  hostile.cause = hostile;
  const messages = [hostile, undefined, 5n, Symbol("s"), { code: 1 }].map(
    (thrown) => reviveError(recordError(thrown)).message,
  );
  expect(messages).toEqual(["outer", "undefined", "5", "Symbol(s)", '{"code":1}']);
});

it("encodes a value under an Effect Schema as it was at the call", async () => {
  class Owner extends S.Class<Owner>("Owner")({ id: S.String }) {}
  const schema = S.Struct({
    owner: Owner,
    at: S.Date,
    bytes: S.Uint8Array,
    tags: S.ReadonlySet(S.String),
    totals: S.ReadonlyMap(S.String, S.Array(S.Number)),
  });
  const make = () => ({
    owner: new Owner({ id: "o" }),
    at: new Date(0),
    bytes: Uint8Array.of(1),
    tags: new Set(["a"]),
    totals: new Map([["eur", [1]]]),
  });
  const value = make();
  const encoding = encodeValue(value, schema, () => "value", DEFAULT_LIMITS);
  value.at.setTime(1);
  value.bytes[0] = 2;
  value.tags.add("b");
  value.totals.get("eur")?.push(2);
  expect(await decodeValue(JSON.parse((await encoding).text), undefined, schema, () => "value")).toEqual(make());
});
