import * as S from "effect/Schema";
import { expect, test } from "vitest";
import { z } from "zod";
import { schemaCodec } from "./schema-codec.ts";
import type { Schema } from "./schema-type.ts";

test.each<[string, Schema]>([
  ["Zod", z.object({ at: z.date(), cents: z.bigint() })],
  ["Effect", S.Struct({ at: S.Date, cents: S.BigInt })],
])("a value under a %s schema goes through JSON, and is validated both ways", async (_, schema) => {
  const codec = schemaCodec(schema, "payment");
  const payment = { at: new Date(5), cents: 7n };
  expect(await codec.decode(JSON.parse(JSON.stringify(await codec.encode(payment))))).toEqual(payment);
  await expect(codec.encode({ at: 1 })).rejects.toThrow("The payment does not match its schema");
  await expect(codec.decode({ value: {} })).rejects.toThrow("The payment does not match its schema");
  await expect(codec.decode("text")).rejects.toThrow("not written by this codec");
});
