import type { StepOptions, WaitOptions } from "../context.ts";
import { checkFunction, checkOptions, checkSchema, type WorkflowDefinition } from "../definition.ts";
import { quote, refusal, show } from "../errors.ts";
import { checkId, type Limits } from "../limits.ts";
import { parseDuration, parseInstant } from "../time.ts";
import { captureValue } from "../values/codec.ts";
import { encodeJson } from "../values/json.ts";
import type { Schema } from "../values/schema-type.ts";
import type { Child, Wait, Work } from "./operation.ts";
import { NO_RETRIES, parseRetryPolicy, RETRY_OPTIONS } from "./retry-policy.ts";

// From a ctx call's arguments to a checked request. A bad argument throws before the call takes an identity.

const WORK_OPTIONS = [...RETRY_OPTIONS, "schema", "compensate", "memoKey"];
const STEP_OPTIONS = [...WORK_OPTIONS, "pipelined"];
const TRANSACTION_OPTIONS = [...WORK_OPTIONS, "using"];
const COMPENSATE_OPTIONS = ["run", ...RETRY_OPTIONS];

/** A library's option for a step or a wait: why the call cannot get anywhere under this code. For the deploy check. */
export const OBSTACLE: unique symbol = Symbol.for("dacapo.obstacle");

type WithObstacle = { readonly [OBSTACLE]?: string | undefined };

export type AnyStepOptions = StepOptions & WithObstacle & Pick<Work, "schema" | "using">;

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
    checkOptions(options, bodies.transaction ? TRANSACTION_OPTIONS : STEP_OPTIONS, of);
    if (options.using !== undefined) checkFunction(options.using, `The option using of ${of}`);
    policy = parseRetryPolicy(options, of);
    const { compensate, pipelined = false } = options;
    if (typeof pipelined !== "boolean") {
      throw refusal("bad-request", `The option pipelined of ${of} is ${show(pipelined)}. Pass true or false.`);
    }
    if (pipelined && compensate !== undefined) {
      throw refusal(
        "bad-request",
        `The ${of} is pipelined and has a compensation, but a crash can lose its start, and with it the compensation. Drop pipelined.`,
      );
    }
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
    using: options?.using,
    policy,
    obstacle: options?.[OBSTACLE],
    schema: checkSchema(options?.schema),
    memoKey: options?.memoKey === undefined ? undefined : checkId(options.memoKey, "memoKey"),
    isPipelined: options?.pipelined === true,
    undo,
    context: undefined,
    failedAttempts: 0,
    mayHaveRun: false,
  };
}

export function waitRequest(
  name: string,
  schema: Schema | undefined,
  options: WaitOptions & WithObstacle,
  limits: Limits,
): Wait {
  const of = `the wait for ${quote(name)}`;
  checkOptions(options, ["timeout", "until", "since", "meta"], of);
  const { timeout, until, since, meta } = options;
  if (timeout !== undefined && until !== undefined) {
    throw refusal("bad-request", `Both timeout and until were given for ${of}. Keep one.`);
  }
  return {
    kind: "wait",
    ms: timeout === undefined ? undefined : parseDuration(timeout, `timeout of ${of},`),
    until: until === undefined ? undefined : parseInstant(until, `deadline of ${of},`),
    since: since === undefined ? undefined : parseInstant(since, `option since of ${of},`),
    schema,
    obstacle: options[OBSTACLE],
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
