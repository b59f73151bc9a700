import { isEffectSchema } from "../core/definition.ts";
import { messageOf } from "../core/errors.ts";
import { applicationSchema } from "../core/values/application-effect.ts";
import type { Schema } from "../core/values/schema-type.ts";
import type { Fields } from "./wire.ts";

export type SchemaVerdict = { readonly fits: true } | { readonly problem: string } | { readonly uncheckable: string };

/** `format` is not checked. */
export async function checkAgainstJsonSchema(jsonSchema: Fields, value: unknown): Promise<SchemaVerdict> {
  const [JsonSchema, Schema, { fromJsonSchemaDocument }] = await Promise.all([
    import("effect/JsonSchema"),
    import("effect/Schema"),
    import("effect/SchemaRepresentation"),
  ]);
  let decode: (value: unknown) => unknown;
  try {
    const isRecent = "$defs" in jsonSchema || String(jsonSchema.$schema).includes("2020-12");
    const document = (isRecent ? JsonSchema.fromSchemaDraft2020_12 : JsonSchema.fromSchemaDraft07)({ ...jsonSchema });
    const imported = fromJsonSchemaDocument(document, { patterns: "apply" });
    decode = Schema.decodeUnknownSync(imported as typeof Schema.Unknown, { onExcessProperty: "error" });
  } catch (error) {
    return { uncheckable: messageOf(error) };
  }
  try {
    decode(value);
    return { fits: true };
  } catch (error) {
    return { problem: messageOf(error).replace(/\s*\n\s*/g, " ") };
  }
}

interface WithJsonSchema {
  readonly "~standard": { readonly jsonSchema?: { input(options: { target: string }): Fields } };
}

/** What the schema takes as JSON. `{}`, which allows everything, for a schema that cannot say. */
export async function jsonSchemaOf(schema: Schema): Promise<Fields> {
  const effect = isEffectSchema(schema) ? await applicationSchema() : undefined;
  try {
    const standard = effect ? effect.toStandardJSONSchemaV1(schema as never) : schema;
    return (standard as WithJsonSchema)["~standard"].jsonSchema?.input({ target: "draft-2020-12" }) ?? {};
  } catch {
    return {};
  }
}
