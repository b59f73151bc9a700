/** The part of Standard Schema v1 that dacapo uses. Zod, Valibot and ArkType implement it. */
export interface StandardSchema<Input = unknown, Output = Input> {
  readonly "~standard": {
    readonly validate: (value: unknown) => StandardResult<Output> | Promise<StandardResult<Output>>;
    readonly types?: { readonly input: Input; readonly output: Output } | undefined;
  };
}

export type StandardResult<Output> =
  { readonly value: Output; readonly issues?: undefined } | { readonly issues: readonly StandardIssue[] };

export interface StandardIssue {
  readonly message: string;
  readonly path?: readonly (PropertyKey | { readonly key: PropertyKey })[] | undefined;
}

/** An Effect Schema, by its shape, so that Effect's types stay out of the plain API. */
export interface EffectSchema<Type = unknown> {
  readonly Type: Type;
  readonly ast: unknown;
}

/** An Effect Schema or any Standard Schema. */
export type Schema = EffectSchema | StandardSchema;

/** What a writer passes for this schema. */
export type SchemaInput<S> =
  S extends EffectSchema<infer Type> ? Type : S extends StandardSchema<infer Input, unknown> ? Input : never;

/** What a reader gets from this schema. */
export type SchemaOutput<S> =
  S extends EffectSchema<infer Type> ? Type : S extends StandardSchema<unknown, infer Output> ? Output : never;

export function isEffectSchema(schema: Schema): boolean {
  return "~effect/Schema/Schema" in schema;
}
