import { checkSchema } from "../definition.ts";
import { refusal } from "../errors.ts";
import { DEFAULT_LIMITS } from "../limits.ts";
import type { Revivals } from "../log/events.ts";
import { decodeValue, encodeValue } from "./codec.ts";
import type { Json } from "./json-type.ts";
import type { Schema, SchemaInput, SchemaOutput } from "./schema-type.ts";

/** Both directions validate, and reject with a 422. */
export interface SchemaCodec<Input = unknown, Output = unknown> {
  encode(value: Input): Promise<Json>;
  decode(stored: unknown): Promise<Output>;
}

/** What a step's `schema` option does, for a memo or for one part of a result. `what` names the value in errors. */
export function schemaCodec<S extends Schema>(schema: S, what = "value"): SchemaCodec<SchemaInput<S>, SchemaOutput<S>> {
  checkSchema(schema ?? null);
  const subject = () => what;
  // The store's own limit applies where the JSON is recorded.
  const limits = { ...DEFAULT_LIMITS, payloadBytes: 2 ** 28 };
  return {
    async encode(value) {
      const { text, revive } = await encodeValue(value, schema, subject, limits);
      return { value: JSON.parse(text) as Json, ...(revive && { revive }) };
    },
    async decode(stored) {
      if (typeof stored !== "object" || stored === null || !("value" in stored)) {
        throw refusal("validation", `The stored ${what} was not written by this codec. Pass what encode() gave.`);
      }
      const { value, revive } = stored as { value: unknown; revive?: Revivals };
      return (await decodeValue(structuredClone(value), revive, schema, subject)) as SchemaOutput<S>;
    },
  };
}
