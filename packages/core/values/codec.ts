import type * as EffectSchemaModule from "effect/Schema";
import { messageOf, refusal, WorkflowError } from "../errors.ts";
import type { Limits } from "../limits.ts";
import type { Revivals } from "../log/events.ts";
import { applicationSchema } from "./application-effect.ts";
import { type Encoded, encodeJson, formatPath, type Subject } from "./json.ts";
import { encodeRich, revive } from "./rich.ts";
import { isEffectSchema, type Schema, type StandardIssue, type StandardSchema } from "./schema-type.ts";
import { snapshot } from "./snapshot.ts";

const ISSUES_SHOWN_MAX = 5;
const ISSUE_CHARS_MAX = 1000;

/** Turns a user's value into what is stored. Under a schema, it also checks that the stored form can be read back. */
export async function encodeValue(
  value: unknown,
  schema: Schema | undefined,
  subject: Subject,
  limits: Limits,
): Promise<Encoded> {
  return schema ? captureValue(value, schema, subject, limits)() : { text: encodeJson(value, subject, limits) };
}

/** Fixes the value as it is now, and leaves its schema and its errors to the function that it returns. */
export function captureValue(
  value: unknown,
  schema: Schema | undefined,
  subject: Subject,
  limits: Limits,
): () => Promise<Encoded> {
  const checked = async (encoded: Encoded) => {
    if (schema) await decodeValue(JSON.parse(encoded.text), encoded.revive, schema, subject);
    return encoded;
  };
  try {
    if (schema && isEffectSchema(schema)) {
      const copy = snapshot(value);
      return async () => checked({ text: encodeJson(await encodeWithEffect(copy, schema, subject), subject, limits) });
    }
    const encoded = schema ? encodeRich(value, subject, limits) : { text: encodeJson(value, subject, limits) };
    return () => checked(encoded);
  } catch (error) {
    return () => Promise.reject(error);
  }
}

/** What workflow code sees of a stored value. Rejects with a `validation` error if the schema refuses it. */
export async function decodeValue(
  stored: unknown,
  revivals: Revivals | undefined,
  schema: Schema | undefined,
  subject: Subject,
): Promise<unknown> {
  if (schema === undefined) return stored;
  try {
    if (isEffectSchema(schema)) return await (await effectCodec(schema)).decode(stored);
    const standard = (schema as StandardSchema)["~standard"];
    let result = await standard.validate(revive(stored, revivals));
    // A sender without the schema stores a missing value as null.
    if (result.issues && stored === null) {
      const absent = await standard.validate(undefined);
      if (!absent.issues) result = absent;
    }
    if (result.issues) throw new Error(describeIssues(result.issues));
    return result.value;
  } catch (error) {
    throw error instanceof WorkflowError ? error : invalid(subject, error);
  }
}

async function encodeWithEffect(value: unknown, schema: Schema, subject: Subject): Promise<unknown> {
  const codec = await effectCodec(schema);
  try {
    return await codec.encode(value);
  } catch (error) {
    // Webhooks and the command line hold the JSON form already.
    return codec.decode(value).then(
      () => value,
      () => Promise.reject(invalid(subject, error)),
    );
  }
}

function invalid(subject: Subject, error: unknown): WorkflowError {
  const why = messageOf(error)
    .replace(/\s*\n\s*/g, " ")
    .slice(0, ISSUE_CHARS_MAX);
  return refusal("validation", `The ${subject()} does not match its schema: ${why}. Correct the value or the schema.`);
}

function describeIssues(issues: readonly StandardIssue[]): string {
  const describe = ({ message, path = [] }: StandardIssue) =>
    `${message} at ${formatPath(path.map((part) => (typeof part === "object" ? part.key : part)))}`;
  return issues.slice(0, ISSUES_SHOWN_MAX).map(describe).join("; ");
}

type Convert = (value: unknown) => Promise<unknown>;

const effectCodecs = new WeakMap<Schema, { encode: Convert; decode: Convert }>();

async function effectCodec(schema: Schema): Promise<{ encode: Convert; decode: Convert }> {
  let codec = effectCodecs.get(schema);
  if (!codec) {
    const S = await applicationSchema();
    const json = S.toCodecJson(schema as EffectSchemaModule.Codec<unknown>);
    codec = { encode: S.encodeUnknownPromise(json), decode: S.decodeUnknownPromise(json) };
    effectCodecs.set(schema, codec);
  }
  return codec;
}

/** The JSON members for a stored value, as in `"result":…,"revive":…`. Spliced, so no value is encoded twice. */
export function valueMembers(member: string, { text, revive: revivals }: Encoded): string {
  return revivals ? `"${member}":${text},"revive":${JSON.stringify(revivals)}` : `"${member}":${text}`;
}
