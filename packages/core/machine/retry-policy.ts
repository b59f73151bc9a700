import type { RetryOptions } from "../context.ts";
import { refusal, show } from "../errors.ts";
import { checkCount } from "../limits.ts";
import { checkRate } from "../rate.ts";
import { INSTANT_MAX, parseDuration } from "../time.ts";
import type { RetryPolicy } from "./operation.ts";

export const RETRY_OPTIONS: readonly string[] = [
  "retries",
  "retryDelay",
  "backoff",
  "maxRetryDelay",
  "timeout",
  "rate",
];

export const NO_RETRIES: RetryPolicy = {
  retries: 0,
  delay: 0,
  backoff: 1,
  maxDelayMs: INSTANT_MAX,
  timeoutMs: undefined,
  rate: undefined,
};

/** `of` names the step in errors. */
export function parseRetryPolicy(options: RetryOptions, of: string): RetryPolicy {
  const { retries = 0, retryDelay = 0, backoff = 1, maxRetryDelay = INSTANT_MAX, timeout } = options;
  if (typeof backoff !== "number" || !(backoff >= 1 && Number.isFinite(backoff))) {
    throw refusal("bad-request", `The backoff of ${of} is ${show(backoff)}. Pass a factor of 1 or more, such as 2.`);
  }
  return {
    retries: retries === Number.POSITIVE_INFINITY ? retries : checkCount(retries, `retries of ${of}`, 0),
    delay: typeof retryDelay === "function" ? retryDelay : parseDuration(retryDelay, `retryDelay of ${of},`),
    backoff,
    maxDelayMs: parseDuration(maxRetryDelay, `maxRetryDelay of ${of},`),
    timeoutMs: timeout === undefined ? undefined : parseDuration(timeout, `timeout of ${of},`),
    rate: options.rate === undefined ? undefined : checkRate(options.rate),
  };
}

/** The pause after the failure of `attempt`. Throws if the user's `retryDelay` function does. */
export function retryDelayMs(policy: RetryPolicy, attempt: number, error: unknown): number {
  const { delay, backoff, maxDelayMs } = policy;
  if (typeof delay === "function") return Math.min(parseDuration(delay({ error, attempt }), "retryDelay"), maxDelayMs);
  return delay === 0 ? 0 : Math.floor(Math.min(delay * backoff ** (attempt - 1), maxDelayMs));
}
