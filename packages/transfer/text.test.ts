import * as fc from "fast-check";
import { describe, expect, it } from "vitest";
import { WorkflowError } from "../core/errors.ts";
import type { Bytes } from "../core/values/text.ts";
import { seeded } from "../dev/seed.ts";
import { runsIn } from "./history-file.ts";
import { jsonValues } from "./text.ts";

async function valuesOf(bytes: Bytes): Promise<unknown[]> {
  const values: unknown[] = [];
  for await (const { value } of jsonValues(bytes, '"f"')) values.push(value);
  return values;
}

const ENCODINGS = {
  "UTF-8": (text: string) => Buffer.from(text),
  "UTF-16LE": (text: string) => Buffer.from(text, "utf16le"),
  "UTF-16BE": (text: string) => Buffer.from(text, "utf16le").swap16(),
};

describe("files as people save them", () => {
  it("give the same values in any encoding, line ending and layout, however the bytes arrive", () =>
    fc.assert(
      fc.asyncProperty(
        fc.record({
          values: fc.array(
            fc.record({ text: fc.string({ unit: "binary" }), list: fc.array(fc.nat()) }, { noNullPrototype: true }),
          ),
          encode: fc.constantFrom(...Object.values(ENCODINGS)),
          mark: fc.constantFrom("", "\uFEFF"),
          newline: fc.constantFrom("\n", "\r\n", "\r"),
          gap: fc.constantFrom("\n", "\n\n", " \t\n \n"),
          ends: fc.boolean(),
          indent: fc.constantFrom(0, 2),
          size: fc.integer({ min: 1, max: 40 }),
        }),
        async ({ values, encode, mark, newline, gap, ends, indent, size }) => {
          const text = values.map((value) => JSON.stringify(value, undefined, indent)).join(gap) + (ends ? gap : "");
          const bytes = encode(mark + text.replaceAll("\n", newline));
          const chunks = Array.from({ length: Math.ceil(bytes.length / size) }, (_, at) =>
            bytes.subarray(at * size, (at + 1) * size),
          );
          expect(await valuesOf(chunks)).toEqual(values);
        },
      ),
      seeded(),
    ));

  it.each([
    ["a torn last line", Buffer.from('{"a":1}\r\n\r\n{"a":'), 'Line 3 of "f" is not JSON'],
    ["a torn first line", Buffer.from('{"a":\n{"a":1}'), 'The value at line 1 of "f" is not JSON'],
    ["Windows-1252", Buffer.from('{"a":"caf\xe9"}', "latin1"), '"f" is not UTF-8 or UTF-16 text'],
  ])("%s is refused by name", async (_, bytes, message) => {
    await expect(valuesOf([bytes])).rejects.toThrow(message);
  });

  it("any bytes give runs or a typed error", () =>
    fc.assert(
      fc.asyncProperty(fc.oneof(fc.uint8Array(), fc.json().map(ENCODINGS["UTF-8"])), async (bytes) => {
        try {
          for await (const { runId } of runsIn([bytes], "f", "id")) expect(runId).toBeTypeOf("string");
        } catch (error) {
          expect(error).toBeInstanceOf(WorkflowError);
        }
      }),
      seeded(),
    ));
});
