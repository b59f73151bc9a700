import { messageOf, NonRetryableError } from "../errors.ts";
import { DEFAULT_LIMITS, type Limits } from "../limits.ts";
import type { RecordedError } from "../log/events.ts";
import { encodeJson } from "./json.ts";

// Recording a failure must never fail, so here alone what does not fit is cut or left out.
const TEXT_CHARS_MAX = 16_384;
const ERRORS_MAX = 24;
const FIELDS_MAX = 32;
const FIELD_LIMITS: Limits = { ...DEFAULT_LIMITS, payloadBytes: 16_384, nesting: 16 };
const FIELD_CHARS_IN_ALL_MAX = 131_072;

const STANDARD_FIELDS = new Set(["name", "message", "stack", "cause"]);

function attempt<Value>(read: () => Value): Value | undefined {
  try {
    return read();
  } catch {
    return undefined;
  }
}

export const shorten = (text: string): string =>
  text.length > TEXT_CHARS_MAX ? `${text.slice(0, TEXT_CHARS_MAX)}…` : text;

/** The errors inside an `AggregateError`, as from `Promise.any`. Other errors' `errors` are ordinary fields. */
function aggregated(error: object): readonly unknown[] | undefined {
  const errors = attempt(() => (error as { errors?: unknown }).errors);
  return Array.isArray(errors) && !Object.keys(error).includes("errors") ? errors : undefined;
}

export function recordError(thrown: unknown): RecordedError {
  const seen = new Set<unknown>();
  let fieldChars = 0;

  const fieldsOf = (error: object): RecordedError["fields"] => {
    const fields = Object.keys(error)
      .filter((key) => !STANDARD_FIELDS.has(key))
      .slice(0, FIELDS_MAX)
      .flatMap((key): [string, unknown][] => {
        const value = attempt(() => (error as Record<string, unknown>)[key]);
        if (value === undefined || typeof value === "function") return [];
        const plain = typeof value === "bigint" ? String(value) : value;
        const text = attempt(() => encodeJson(plain, () => key, FIELD_LIMITS));
        if (text === undefined || (fieldChars += key.length + text.length) > FIELD_CHARS_IN_ALL_MAX) return [];
        return [[key, JSON.parse(text)]];
      });
    return fields.length > 0 ? Object.fromEntries(fields) : undefined;
  };

  const record = (error: unknown): RecordedError => {
    seen.add(error);
    const message = shorten(attempt(() => messageOf(error)) ?? "");
    if (typeof error !== "object" || error === null) return { name: "Error", message };
    const [name, stack, cause] = ["name", "stack", "cause"].map((key) =>
      attempt(() => Reflect.get(error, key) as unknown),
    );
    const fields = attempt(() => fieldsOf(error));
    const nested = (inner: unknown) => (seen.has(inner) || seen.size >= ERRORS_MAX ? [] : [record(inner)]);
    const [recordedCause] = cause === undefined ? [] : nested(cause);
    const errors = attempt(() => aggregated(error)?.flatMap(nested));
    return {
      name: typeof name === "string" ? shorten(name) : "Error",
      message,
      ...(typeof stack === "string" && { stack: shorten(stack) }),
      ...(fields && { fields }),
      ...(recordedCause && { cause: recordedCause }),
      ...(errors && { errors }),
    };
  };

  return record(thrown);
}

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
    add(attempt(() => (error as Error).cause));
    attempt(() => aggregated(error)?.forEach(add));
  }
  return [...chain];
}
