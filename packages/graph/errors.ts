import { WorkflowError } from "../dacapo/index.ts";

/** A programming error, as opposed to a refusal. */
export function misuse(detail: string): WorkflowError {
  return new WorkflowError({ type: "urn:dacapo:error:bad-request", title: "Bad Request", status: 400, detail });
}

export function hasStatus(error: unknown, ...statuses: number[]): error is WorkflowError {
  return error instanceof WorkflowError && statuses.includes(error.problem.status);
}

const SHOWN_CHARS_MAX = 200;

/** Users' text for a terminal: no control character gets through. */
export function printable(text: string): string {
  return text.replace(/\p{Cc}/gu, (char) => `\\u${char.charCodeAt(0).toString(16).padStart(4, "0")}`);
}

/** Any value for a message, without running its code. */
export function show(value: unknown): string {
  if (typeof value === "string") {
    return printable(JSON.stringify(value.length > SHOWN_CHARS_MAX ? `${value.slice(0, SHOWN_CHARS_MAX)}…` : value));
  }
  if (typeof value === "function") return "a function";
  if (typeof value === "object" && value !== null) return Array.isArray(value) ? "an array" : "an object";
  return String(value);
}

export const messageOf = (thrown: unknown): string => (thrown instanceof Error ? thrown.message : show(thrown));

export function checkName(value: unknown, what: string, charsMax: number): string {
  const isText = typeof value === "string" && value.isWellFormed() && !/\p{Cc}/u.test(value);
  if (isText && value.length >= 1 && value.length <= charsMax) return value;
  throw misuse(`The ${what} is ${show(value)}. Pass 1 to ${charsMax} characters, none of them a control character.`);
}

export function checkCount(value: unknown, what: string): number {
  if (typeof value === "number" && Number.isSafeInteger(value) && value >= 1) return value;
  throw misuse(`${what} is ${show(value)}. Pass a whole number, 1 or more.`);
}

/** A misspelt option, such as a fence, would otherwise be dropped without a word. */
export function checkOptions(options: object, known: readonly string[], of: string): void {
  if (typeof options !== "object" || options === null) {
    throw misuse(`The options of ${of} are ${show(options)}. Pass an object with ${known.join(", ")}.`);
  }
  const unknown = Object.keys(options).find((option) => !known.includes(option));
  if (unknown !== undefined) throw misuse(`There is no option ${show(unknown)} for ${of}. Use ${known.join(", ")}.`);
}

export function checkMethods<Value>(value: Value, methods: readonly string[], what: string): Value {
  const missing = methods.find((method) => typeof (Object(value) as Record<string, unknown>)[method] !== "function");
  if (missing === undefined) return value;
  throw misuse(`The ${what} is ${show(value)} with no ${missing}(). Pass an object with ${methods.join(", ")}.`);
}
