import { refusal, show } from "./errors.ts";

export function checkFunction(value: unknown, what: string): void {
  if (typeof value === "function") return;
  const remedy = value instanceof Promise ? "Wrap the call, as in () => work()." : "Pass a function.";
  throw refusal("bad-request", `${what} is ${value instanceof Promise ? "a promise" : show(value)}. ${remedy}`);
}

/** A misspelt option, such as `retry`, would otherwise be dropped without a word. */
export function checkOptions(options: object, known: readonly string[], of: string): void {
  if (typeof options !== "object" || options === null) {
    throw refusal("bad-request", `The options of ${of} are ${show(options)}. Pass an object.`);
  }
  for (const option of Object.keys(options)) {
    if (!known.includes(option)) {
      throw refusal("bad-request", `There is no option ${show(option)} for ${of}. Use ${known.join(", ")}.`);
    }
  }
}
