import { NonRetryableError, WorkflowError } from "../../dacapo/index.ts";
import { isRecord, toJsonText } from "../json.ts";

const BACKOFF_MS_MAX = 3_600_000;
const RETRY_AFTER_MS_MAX = 30 * 86_400_000;
const CAUSES_MAX = 3;

/** Unlike the SDK, which holds a process while it waits, this honours delays of over a minute too. */
function retryAfterMs(error: Record<string, unknown>): number | undefined {
  const given = error.responseHeaders ?? (isRecord(error.cause) ? error.cause.responseHeaders : undefined);
  if (!isRecord(given)) return undefined;
  const headers = new Map(Object.entries(given).map(([name, value]) => [name.toLowerCase(), String(value).trim()]));
  const amount = (name: string) => (/^\d+(\.\d+)?$/.test(headers.get(name) ?? "") ? Number(headers.get(name)) : NaN);
  const instant = (name: string) => (/[a-z]/i.test(headers.get(name) ?? "") ? Date.parse(`${headers.get(name)}`) : NaN);
  const untilDate = instant("retry-after") - (instant("date") || Date.now());
  const ms = [amount("retry-after-ms"), amount("retry-after") * 1000, untilDate].find((each) => each >= 0);
  return ms === undefined ? undefined : Math.min(Math.ceil(ms), RETRY_AFTER_MS_MAX);
}

/** The SDK's errors carry the whole request and the response's headers, which do not belong in a log. */
function trimmed(thrown: unknown, Class: ErrorConstructor | typeof NonRetryableError, causesLeft: number): Error {
  if (!isRecord(thrown)) return new Class(String(thrown));
  const { name, message, stack, cause, statusCode, code, responseBody } = thrown;
  const error = new Class(
    typeof message === "string" ? message : toJsonText(thrown),
    cause === undefined || causesLeft === 0 ? undefined : { cause: trimmed(cause, Error, causesLeft - 1) },
  );
  return Object.assign(error, { name: name ?? "Error", stack: stack ?? error.stack, statusCode, code, responseBody });
}

/** An answer that arrived and cannot be used. The next one may well be fine. */
export const brokenAnswer = (why: string): Error =>
  Object.assign(new Error(why), { name: "BrokenAnswerError", isRetryable: true });

const UNUSABLE_OUTPUT: unknown[] = ["AI_NoObjectGeneratedError", "AI_NoOutputGeneratedError"];

function isRetryable(thrown: unknown, isCutOff: boolean): boolean {
  const { isRetryable: isMarked, name, statusCode } = isRecord(thrown) ? thrown : ({} as Record<string, unknown>);
  if (isMarked === true || UNUSABLE_OUTPUT.includes(name)) return true;
  const isRequestsFault = typeof statusCode === "number" && statusCode >= 400 && statusCode < 500;
  return isCutOff && !isRequestsFault && !(thrown instanceof WorkflowError);
}

/** What a turn's step throws. `isCutOff` says that the error ended a stream which had begun. */
export function turnFailure(thrown: unknown, isCutOff: boolean): Error {
  if (!isRetryable(thrown, isCutOff)) return trimmed(thrown, NonRetryableError, CAUSES_MAX);
  const pause = isRecord(thrown) ? retryAfterMs(thrown) : undefined;
  return Object.assign(trimmed(thrown, Error, CAUSES_MAX), { isRetryable: true, retryAfterMs: pause });
}

/** The pause after a failed `attempt`, which counts from 1. */
export function pauseMs(error: unknown, attempt: number, firstMs: number): number {
  if (isRecord(error) && typeof error.retryAfterMs === "number") return error.retryAfterMs;
  return Math.max(firstMs, Math.min(firstMs * 2 ** Math.min(attempt - 1, 40), BACKOFF_MS_MAX));
}
