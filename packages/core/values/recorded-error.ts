import { messageOf, NonRetryableError } from "../errors.ts";
import type { RecordedError } from "../log/events.ts";
import { aggregated, attempt, FieldCopier, memberOf, shownCause } from "./error-fields.ts";

const TEXT_CHARS_MAX = 16_384;
const ERRORS_MAX = 24;

export const shorten = (text: string): string =>
  text.length > TEXT_CHARS_MAX ? `${text.slice(0, TEXT_CHARS_MAX)}…` : text;

/** Never throws: what cannot be read or does not fit is left out. */
export function recordError(thrown: unknown): RecordedError {
  const seen = new Set<unknown>();
  const copier = new FieldCopier();

  const record = (error: unknown): RecordedError => {
    seen.add(error);
    if (typeof error !== "object" || error === null) return { name: "Error", message: shorten(messageOf(error)) };
    const [name, message, stack] = ["name", "message", "stack"].map((key) => memberOf(error, key));
    const fields = attempt(() => copier.fieldsOf(error));
    const cause = attempt(() => shownCause(error));
    const nested = (inner: unknown) => (seen.has(inner) || seen.size >= ERRORS_MAX ? [] : [record(inner)]);
    const [recordedCause] = cause === undefined ? [] : nested(cause);
    const errors = attempt(() => aggregated(error)?.flatMap(nested));
    // An object with no message is described by what is kept of it, so that the message gives nothing else away.
    const describe = () => messageOf(isDescribedByFields(error) ? { name, ...fields } : error);
    return {
      name: typeof name === "string" ? shorten(name) : "Error",
      message: shorten(typeof message === "string" ? message : (attempt(describe) ?? "")),
      ...(typeof stack === "string" && { stack: shorten(stack) }),
      ...(fields && { fields }),
      ...(recordedCause && { cause: recordedCause }),
      ...(errors && { errors }),
    };
  };

  return record(thrown);
}

const isDescribedByFields = (thrown: object) =>
  !Array.isArray(thrown) && typeof memberOf(thrown, "toJSON") !== "function";

/** A fresh `Error` with what was recorded. The original's class is not restored: go by `name` and the fields. */
export function reviveError(recorded: RecordedError): Error {
  const options = recorded.cause && { cause: reviveError(recorded.cause) };
  const error = recorded.errors
    ? new AggregateError(recorded.errors.map(reviveError), recorded.message, options)
    : new (recorded.name === "NonRetryableError" ? NonRetryableError : Error)(recorded.message, options);
  const define = (key: string, value: unknown, enumerable: boolean) =>
    Object.defineProperty(error, key, { value, enumerable, writable: true, configurable: true });
  define("name", recorded.name, false);
  define("stack", recorded.stack ?? `${recorded.name}: ${recorded.message}`, false);
  for (const [key, value] of Object.entries(structuredClone(recorded.fields) ?? {})) define(key, value, true);
  return error;
}

/** The error, then its causes and aggregated errors, outermost first. */
export function causeChain(thrown: unknown): object[] {
  const chain = new Set<object>();
  const add = (error: unknown) =>
    typeof error === "object" && error !== null && chain.size < ERRORS_MAX && chain.add(error);
  add(thrown);
  for (const error of chain) {
    add(memberOf(error, "cause"));
    attempt(() => aggregated(error)?.forEach(add));
  }
  return [...chain];
}
