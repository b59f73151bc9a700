import { checkFunction, checkOptions } from "./arguments.ts";
import type { DebounceOptions, WorkflowOptions } from "./context.ts";
import { refusal, show } from "./errors.ts";
import { checkCount, checkId } from "./limits.ts";
import { checkTiming, TIMING_OPTIONS } from "./schedule/timing.ts";
import type { ConcurrencyLimit } from "./store/contract.ts";
import { type Duration, parseDuration } from "./time.ts";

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
