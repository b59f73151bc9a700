export type Json = null | boolean | number | string | readonly Json[] | { readonly [key: string]: Json };

type Dropped = undefined | symbol | ((...args: never[]) => unknown);
type Refused = bigint | ReadonlyMap<unknown, unknown> | ReadonlySet<unknown> | ArrayBufferLike | ArrayBufferView;

type JsonObject<Value> = {
  -readonly [Key in keyof Value as Key extends symbol
    ? never
    : unknown extends Value[Key]
      ? Key
      : [Value[Key]] extends [Dropped]
        ? [Value[Key]] extends [never]
          ? Key
          : never
        : Key]: JsonField<Value[Key]>;
};

type JsonField<Value> = unknown extends Value ? Value : Value extends Dropped ? undefined : Jsonified<Value>;

/** The type of a value after JSON: a `Date` is a string, methods are gone, and a top-level `undefined` is `null`. */
export type Jsonified<Value> = unknown extends Value
  ? Value
  : Value extends string | number | boolean | null
    ? Value
    : Value extends Refused
      ? never
      : Value extends { toJSON(): infer Shown }
        ? Jsonified<Shown>
        : Value extends Dropped | void
          ? null
          : // Recursive JSON types stop here; mapping them would never end.
            Value extends Json
            ? Value
            : Value extends readonly unknown[]
              ? { -readonly [Index in keyof Value]: Jsonified<Value[Index]> }
              : JsonObject<Value>;
