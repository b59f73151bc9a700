import { workflow } from "dacapo";
import { z } from "zod";

// What JSON does to a value, what a schema brings back, and the three instants.

const plain = () => ({ z: 1, a: undefined, date: new Date(0), text: "nul \0 lone \ud800", list: [undefined] });

const rich = () => [
  undefined,
  10n ** 20n,
  Number.NEGATIVE_INFINITY,
  new URL("urn:isbn:1"),
  new Map([[new Date(0), new Set([1n])]]),
  new Uint8Array([1, 2]),
  Buffer.from([3]),
  new Uint8Array([4]).buffer,
];

function describe(value: unknown): unknown {
  if (value instanceof Map || value instanceof Set || Array.isArray(value)) return [...value].map(describe);
  if (value instanceof ArrayBuffer) return `ArrayBuffer ${new Uint8Array(value).join()}`;
  if (value instanceof Uint8Array) return `${value.constructor.name} ${value.join()}`;
  if (value instanceof Date || value instanceof URL) return `${value.constructor.name} ${value.toJSON()}`;
  return `${typeof value} ${String(value)}`;
}

export default () =>
  workflow(
    "values",
    async (ctx, input) => {
      const instants = [await ctx.now(), ...(await Promise.all([ctx.random(), ctx.uuid()]))];
      const json = await ctx.step("plain", plain);
      const nothing = await ctx.step("nothing", () => undefined);
      const revived = await ctx.step("rich", rich, { schema: z.array(z.unknown()) });
      return { input: describe(input), instants, json, order: Object.keys(json), nothing, revived: describe(revived) };
    },
    { input: z.date() },
  );
