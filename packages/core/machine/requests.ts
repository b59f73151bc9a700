import type { StepOptions, WaitOptions } from "../context.ts";
import { checkFunction, checkOptions, checkSchema, type WorkflowDefinition } from "../definition.ts";
import { quote, refusal } from "../errors.ts";
import { checkId, type Limits } from "../limits.ts";
import { parseDuration, parseInstant } from "../time.ts";
import { captureValue } from "../values/codec.ts";
import { encodeJson } from "../values/json.ts";
import type { Schema } from "../values/schema-type.ts";
import type { Child, Wait, Work } from "./operation.ts";
import { NO_RETRIES, parseRetryPolicy, RETRY_OPTIONS } from "./retry-policy.ts";

// From a ctx call's arguments to a checked request. A bad argument throws before the call takes an identity.

const STEP_OPTIONS = [...RETRY_OPTIONS, "schema", "compensate", "memoKey"];
const COMPENSATE_OPTIONS = ["run", ...RETRY_OPTIONS];

export type AnyStepOptions = StepOptions & { readonly schema?: Schema };

export function stepRequest(
  name: string,
  bodies: Pick<Work, "body" | "transaction">,
  options: AnyStepOptions | undefined,
): Work {
  checkId(name, "step name");
  const run = bodies.body ?? bodies.transaction;
  if (typeof run !== "function") checkFunction(run, `The body of step ${quote(name)}`);
  let policy = NO_RETRIES;
  let undo: Work["undo"];
  if (options !== undefined) {
    const of = `step ${quote(name)}`;
    checkOptions(options, STEP_OPTIONS, of);
    policy = parseRetryPolicy(options, of);
    const { compensate } = options;
    if (typeof compensate === "function") undo = { run: compensate, policy };
    else if (compensate !== undefined) {
      checkOptions(compensate, COMPENSATE_OPTIONS, `the compensation of ${of}`);
      checkFunction(compensate.run, `compensate.run of ${of}`);
      undo = { run: compensate.run, policy: parseRetryPolicy(compensate, `the compensation of ${of}`) };
    }
  }
  return {
    kind: "step",
    body: bodies.body,
    transaction: bodies.transaction,
    policy,
    schema: checkSchema(options?.schema),
    memoKey: options?.memoKey === undefined ? undefined : checkId(options.memoKey, "memoKey"),
    undo,
    failedAttempts: 0,
  };
}

export function waitRequest(name: string, schema: Schema | undefined, options: WaitOptions, limits: Limits): Wait {
  const of = `the wait for ${quote(name)}`;
  checkOptions(options, ["timeout", "until", "meta"], of);
  const { timeout, until, meta } = options;
  if (timeout !== undefined && until !== undefined) {
    throw refusal("bad-request", `Both timeout and until were given for ${of}. Keep one.`);
  }
  return {
    kind: "wait",
    ms: timeout === undefined ? undefined : parseDuration(timeout, `timeout of ${of},`),
    until: until === undefined ? undefined : parseInstant(until, `deadline of ${of},`),
    schema,
    meta: meta === undefined ? undefined : { text: encodeJson(meta, () => `meta of ${of}`, limits) },
    listing: "unlisted",
  };
}

export function childRequest(
  definition: WorkflowDefinition,
  input: unknown,
  options: { readonly runId?: string },
  limits: Limits,
): Child {
  checkOptions(options, ["runId"], `child ${quote(definition.name)}`);
  return {
    kind: "child",
    definition,
    input: captureValue(input, definition.options.input, () => `input of ${quote(definition.name)}`, limits),
    runId: options.runId === undefined ? undefined : checkId(options.runId, "child's run id"),
    nonce: "",
  };
}
