import { checkFunction, checkOptions } from "./arguments.ts";
import type { WorkflowContext } from "./context.ts";
import { type ProblemDetails, refusal, show } from "./errors.ts";
import { checkCount, checkId } from "./limits.ts";
import { checkTiming, type ScheduleOptions, TIMING_OPTIONS } from "./schedule/timing.ts";
import type { ConcurrencyLimit, Tags } from "./store/contract.ts";
import { type Duration, parseDuration } from "./time.ts";
import type { Schema } from "./values/schema-type.ts";

/** `Input` is what the workflow's function is given, and `Sent` what callers pass. */
export interface WorkflowOptions<Input = unknown, Sent = never> {
  /** The budget of the whole run, counted from its start. A run past it is cancelled and ends `failed`. */
  readonly timeout?: Duration;
  /** Validates the input, and brings its types back on every replay. */
  readonly input?: Schema;
  /** How long a completed or cancelled run is kept. Default: for ever. */
  readonly retention?: Duration;
  /** Keeps the run's key after completion or cancellation, until the run is deleted. */
  readonly holdKey?: boolean;
  /** Names the run's group, such as its tenant. Groups take turns. */
  readonly group?: (input: Input) => string | undefined;
  /** How many runs workers may hold at once, across processes. Runs with no group are one group. */
  readonly concurrency?: ConcurrencyLimit;
  /** A whole number. Higher goes first. Default 0. */
  readonly priority?: number | ((input: Input) => number);
  /** Folds the starts that come close together into one run, which gets the last input. */
  readonly debounce?: DebounceOptions<Input>;
  /** Starts a run at these times, while a `Scheduler` has this workflow. */
  readonly schedule?: ScheduleOptions<Sent>;
  /** What `listRuns` can find the run by. */
  readonly tags?: (input: Input) => Tags;
  /** Workflow code that runs once for each failure, in a run of the workflow `NAME:onFailure`. */
  readonly onFailure?: (ctx: WorkflowContext, failure: RunFailure<Input>) => Promise<unknown>;
}

export interface DebounceOptions<Input = unknown> {
  /** Starts are folded together if this is the same for them. */
  readonly by: (input: Input) => string;
  /** The run begins this long after the last start. */
  readonly period: Duration;
  /** It begins no later than this after the first start. Default: no limit. */
  readonly max?: Duration;
}

export interface RunFailure<Input = unknown> {
  /** The run that failed. */
  readonly runId: string;
  readonly input: Input;
  readonly error: ProblemDetails;
}

const FUNCTIONS = ["group", "tags", "onFailure"] as const;
const OTHERS = ["timeout", "input", "retention", "holdKey", "concurrency", "priority", "debounce", "schedule"];

export const failureHandlerName = (workflow: string): string => `${workflow}:onFailure`;

export function checkWorkflowOptions(name: string, options: WorkflowOptions<never, unknown>): void {
  const of = `workflow ${show(name)}`;
  checkOptions(options, [...OTHERS, ...FUNCTIONS], of);
  const { timeout, retention, concurrency, priority, debounce, schedule } = options;
  if (timeout !== undefined) parseDuration(timeout, "workflow timeout");
  if (retention !== undefined) parseDuration(retention, "retention");
  for (const option of FUNCTIONS) {
    if (options[option] !== undefined) checkFunction(options[option], `The ${option} option of ${of}`);
  }
  if (options.onFailure) checkId(failureHandlerName(name), "name of the onFailure workflow");
  if (concurrency !== undefined) checkConcurrency(concurrency, of);
  if (priority !== undefined && typeof priority !== "function") checkPriority(priority, `The priority of ${of}`);
  if (debounce !== undefined) checkDebounce(debounce, of);
  if (schedule !== undefined) {
    checkOptions(schedule, [...TIMING_OPTIONS, "input"], `the schedule of ${of}`);
    checkTiming(schedule);
  }
}

function checkConcurrency(concurrency: ConcurrencyLimit, of: string): void {
  const remedy = "Pass { total: 5 }, { perGroup: 5 } or both.";
  if (typeof concurrency !== "object" || concurrency === null) {
    throw refusal("bad-request", `The concurrency of ${of} is ${show(concurrency)}. ${remedy}`);
  }
  checkOptions(concurrency, ["perGroup", "total"], `the concurrency of ${of}`);
  const limits = Object.entries(concurrency).filter(([, limit]) => limit !== undefined);
  if (limits.length === 0) throw refusal("bad-request", `The concurrency of ${of} sets no limit. ${remedy}`);
  for (const [which, limit] of limits) checkCount(limit, `concurrency.${which} of ${of}`, 1);
}

function checkDebounce(debounce: DebounceOptions<never>, of: string): void {
  checkOptions(debounce, ["by", "period", "max"], `the debounce of ${of}`);
  checkFunction(debounce.by, `debounce.by of ${of}`);
  for (const which of debounce.max === undefined ? (["period"] as const) : (["period", "max"] as const)) {
    if (parseDuration(debounce[which] as Duration, `debounce ${which}`) > 0) continue;
    throw refusal("bad-request", `debounce.${which} of ${of} is 0, so nothing would be folded. Pass a longer time.`);
  }
}

const PRIORITY_MAX = 2 ** 31 - 1;

/** `what` begins the sentence of the error. */
export function checkPriority(priority: unknown, what: string): number {
  if (typeof priority === "number" && Number.isInteger(priority) && Math.abs(priority) <= PRIORITY_MAX) return priority;
  throw refusal("bad-request", `${what} is ${show(priority)}. Use a whole number within ±${PRIORITY_MAX}.`);
}
