import type { WorkflowContext } from "../core/context.ts";
import { checkOptions, checkSchema, defineEvent } from "../core/definition.ts";
import { isProblem, messageOf, quote, refusal, show } from "../core/errors.ts";
import { checkId, DEFAULT_LIMITS } from "../core/limits.ts";
import type { Revivals } from "../core/log/events.ts";
import { type Duration, after, parseDuration } from "../core/time.ts";
import { decodeValue, encodeValue } from "../core/values/codec.ts";
import type { Jsonified } from "../core/values/json-type.ts";
import { fromPlainJson } from "../core/values/plain-json.ts";
import { revive } from "../core/values/rich.ts";
import type { Schema, SchemaInput, SchemaOutput, StandardSchema } from "../core/values/schema-type.ts";
import { jsonSchemaOf } from "./json-schema.ts";
import { type Fields, fieldsOf, type WorkflowAnswer, type WorkflowMeta } from "./wire.ts";

export interface ApprovalOptions<Input = unknown> {
  /** What the reviewer is asked. */
  readonly title: string;
  /** What the reviewer is shown. Act on the result's `input`, which is this as it was shown, or their edit. */
  readonly input?: Input;
  /** Default: none. */
  readonly timeout?: Duration;
}

export interface ApprovalResult<Input = unknown> {
  readonly approved: boolean;
  readonly input: Input;
  /** Null if the request expired. */
  readonly by: string | null;
  readonly reason: string | null;
  readonly expired: boolean;
}

interface Recorded {
  readonly key: string;
  readonly input: unknown;
  readonly revive?: Revivals;
  readonly schema?: Fields;
}

/** Leaves room for what the names of the steps and the event add. */
const NAME_CHARS_MAX = 400;
/** The store's own limit applies where the step's result is recorded. */
const LIMITS = { ...DEFAULT_LIMITS, payloadBytes: 2 ** 28 };

function checkRequest(ctx: WorkflowContext, name: string, options: ApprovalOptions & { schema?: Schema }): void {
  if (typeof ctx?.step !== "function") {
    throw refusal(
      "bad-request",
      "requestApproval takes the workflow's ctx first: requestApproval(ctx, name, options).",
    );
  }
  if (checkId(name, "approval's name").length > NAME_CHARS_MAX) {
    throw refusal("bad-request", `The approval's name is over ${NAME_CHARS_MAX} characters long. Shorten it.`);
  }
  checkOptions(options, ["title", "input", "schema", "timeout"], `approval ${quote(name)}`);
  checkSchema(options.schema);
  if (typeof options.title !== "string" || options.title.trim() === "") {
    throw refusal("bad-request", `The title of approval ${quote(name)} is ${show(options.title)}. Say what is asked.`);
  }
}

/** Any other delivery is rejected, and leaves the wait open. */
const answerTo = (key: string): StandardSchema<WorkflowAnswer> => ({
  "~standard": {
    validate(value) {
      const { key: given, approved, by } = fieldsOf(value);
      const isAnswer = given === key && typeof approved === "boolean" && typeof by === "string";
      return isAnswer
        ? { value: value as WorkflowAnswer }
        : { issues: [{ message: "only decideApproval answers it" }] };
    },
  },
});

/** Parks the run until someone calls `decideApproval`, or the timeout passes. With a schema, they may edit the input. */
export function requestApproval<S extends Schema>(
  ctx: WorkflowContext,
  name: string,
  options: ApprovalOptions<SchemaInput<S>> & { readonly schema: S },
): Promise<ApprovalResult<SchemaOutput<S>>>;
export function requestApproval<Input = null>(
  ctx: WorkflowContext,
  name: string,
  options: ApprovalOptions<Input>,
): Promise<ApprovalResult<Jsonified<Input>>>;
export async function requestApproval(
  ctx: WorkflowContext,
  name: string,
  options: ApprovalOptions & { readonly schema?: Schema },
): Promise<ApprovalResult> {
  checkRequest(ctx, name, options);
  const { title, schema, timeout } = options;
  const timeoutMs = timeout === undefined ? undefined : parseDuration(timeout, `timeout of approval ${quote(name)},`);
  const event = `approval:${name}`;
  const subject = () => `input of approval ${quote(name)}`;

  // Recorded, so that the code goes on with what was shown, whatever a deploy makes of the arguments.
  const asked = (await ctx.step<unknown>(`${event}:ask`, async ({ idempotencyKey }): Promise<Recorded> => {
    const encoded = await encodeValue(options.input, schema, subject, LIMITS);
    const jsonSchema = schema && (await jsonSchemaOf(schema));
    return { key: idempotencyKey, input: JSON.parse(encoded.text), revive: encoded.revive, schema: jsonSchema };
  })) as Recorded;
  // Recorded with or without a timeout, so that a deploy may add or remove one.
  const askedAt = await ctx.now();
  const until = timeoutMs === undefined ? undefined : after(askedAt, timeoutMs);
  const parse = (value: () => unknown) => (schema ? ctx.step(`${event}:input`, value, { schema }) : value());

  let refused: string | undefined;
  for (let round = 0; ; round++) {
    const key = `${asked.key}/${round}`;
    const shown = { name, key, title, input: asked.input, schema: asked.schema, refused };
    const meta: WorkflowMeta = { kind: "approval", source: "workflow", ...shown };
    const answer = await ctx.waitForEvent(defineEvent(event, answerTo(key)), { until, meta });
    const { approved = false, by = null, reason = null, input: edit } = answer ?? {};
    const verdict = { approved, by, reason, expired: answer === undefined };
    if (edit === undefined) return { ...verdict, input: await parse(() => revive(asked.input, asked.revive)) };

    const problem = await ctx.step(`${event}:check`, async () => {
      try {
        return void (await decodeValue(await fromPlainJson(edit, schema), undefined, schema, () => "edit"));
      } catch (error) {
        if (!isProblem(error, "validation")) throw error;
        return messageOf(error);
      }
    });
    if (!problem) return { ...verdict, input: await parse(() => fromPlainJson(edit, schema)) };
    refused = problem;
  }
}
