import type { ProblemDetails } from "./errors.ts";
import type { Revivals } from "./log/events.ts";
import { decodeValue } from "./values/codec.ts";
import type { Schema, StandardSchema } from "./values/schema-type.ts";
import type { RunFailure } from "./context.ts";

/** The input of an `onFailure` run, as it is stored. `revive` belongs to the failed run's input. */
export interface StoredFailure {
  readonly runId: string;
  readonly input: unknown;
  readonly revive?: Revivals | undefined;
  readonly error: ProblemDetails;
}

/** Gives the handler the failed run's input with its types, or as it is stored if that is what the schema refused. */
export function failureSchema(schema: Schema | undefined): StandardSchema {
  const validate = async (stored: unknown): Promise<{ value: RunFailure }> => {
    const { runId, input, revive, error } = stored as StoredFailure;
    const decoded = await decodeValue(structuredClone(input), revive, schema, () => "input").catch(() => input);
    return { value: { runId, input: decoded, error } };
  };
  return { "~standard": { validate } };
}
