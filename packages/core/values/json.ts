import { quote, refusal, type WorkflowError } from "../errors.ts";
import type { Limits } from "../limits.ts";
import type { Revivals } from "../log/events.ts";

/** A value as it is stored. */
export interface Encoded {
  readonly text: string;
  readonly revive?: Revivals | undefined;
}

export const isRecord = (value: unknown): value is Record<string, unknown> =>
  typeof value === "object" && value !== null && !Array.isArray(value);

export type Path = (string | number)[];

/** Names the value in errors, as in `result of step "charge"`. Lazy, because most values are fine. */
export type Subject = () => string;

export function formatPath(path: readonly PropertyKey[]): string {
  const part = (key: PropertyKey) =>
    typeof key !== "string" ? `[${String(key)}]` : /^[A-Za-z_$][\w$]{0,99}$/.test(key) ? `.${key}` : `[${quote(key)}]`;
  return `$${path.slice(0, 20).map(part).join("")}${path.length > 20 ? "…" : ""}`;
}

/** JSON text, or an error if JSON would silently destroy part of the value. */
export function encodeJson(value: unknown, subject: Subject, limits: Limits): string {
  if (value === undefined || value === null) return "null";
  if (typeof value === "boolean" || Number.isFinite(value)) return `${value as number | boolean}`;
  if (typeof value !== "string") new Inspection(subject, limits).visit(value, "");
  const text = (JSON.stringify(value) as string | undefined) ?? "null";
  // A UTF-16 unit takes at most three bytes, so most texts need no count.
  if (text.length * 3 > limits.payloadBytes && Buffer.byteLength(text) > limits.payloadBytes) {
    throw tooLarge(subject, limits);
  }
  return text;
}

export function tooLarge(subject: Subject, limits: Limits): WorkflowError {
  return refusal(
    "too-large",
    `The ${subject()} is larger than the limit of ${limits.payloadBytes} bytes. ` +
      "Store the data elsewhere and pass a reference, or raise the store's limits.payloadBytes.",
  );
}

/** Follows a walk through a value, and stops it at a cycle, at the nesting limit, or once it must be too large. */
export class Descent {
  readonly path: Path = [];
  readonly #ancestors: object[] = [];
  readonly #subject: Subject;
  readonly #limits: Limits;
  #members = 0;

  constructor(subject: Subject, limits: Limits) {
    this.#subject = subject;
    this.#limits = limits;
  }

  enter(container: object, members: number): void {
    if (this.#ancestors.includes(container))
      throw this.refuse("a cycle", "Store plain data without the back reference.");
    if (this.#ancestors.push(container) > this.#limits.nesting) {
      throw refusal(
        "too-large",
        `The ${this.#subject()} is nested deeper than the limit of ${this.#limits.nesting}, at ${formatPath(this.path)}. ` +
          "Flatten it, or raise the store's limits.nesting.",
      );
    }
    // Shared references can make a small value expand without bound.
    this.#members += members;
    if (this.#members > this.#limits.payloadBytes) throw tooLarge(this.#subject, this.#limits);
  }

  leave(): void {
    this.#ancestors.pop();
  }

  refuse(found: string, remedy: string): WorkflowError {
    const where = formatPath(this.path);
    return refusal(
      "validation",
      `The ${this.#subject()} holds ${found} at ${where}, which JSON cannot keep. ${remedy}`,
    );
  }
}

const USE_A_SCHEMA = "Convert it to plain JSON, or give a schema that describes it.";

class Inspection extends Descent {
  visit(given: unknown, key: string | number): void {
    let value = given;
    if (typeof value === "object" && value !== null) {
      this.#checkClass(value);
      if ("toJSON" in value && typeof value.toJSON === "function") {
        value = value.toJSON(String(key));
        if (typeof value === "object" && value !== null) this.#checkClass(value);
      }
    }
    if (typeof value === "bigint") throw this.refuse("a BigInt", USE_A_SCHEMA);
    if (typeof value === "number" && !Number.isFinite(value))
      throw this.refuse(`the non-finite number ${value}`, USE_A_SCHEMA);
    if (typeof value !== "object" || value === null) return;

    const keys = Array.isArray(value) ? undefined : Object.keys(value);
    const { length } = keys ?? (value as unknown[]);
    this.enter(value, length);
    for (let index = 0; index < length; index++) {
      const member = keys ? (keys[index] as string) : index;
      this.path.push(member);
      this.visit((value as Record<string | number, unknown>)[member], member);
      this.path.pop();
    }
    this.leave();
  }

  #checkClass(value: object): void {
    if (isPending(value)) {
      if (classTag(value) === "Promise") throw this.refuse("a promise", "Await it first.");
      throw this.refuse("a query or another thenable that has not run", "Await or execute it first.");
    }
    const prototype: unknown = Object.getPrototypeOf(value);
    if (prototype === Object.prototype || prototype === Array.prototype) return;
    const tag = classTag(value);
    if (ArrayBuffer.isView(value) || tag.endsWith("ArrayBuffer")) throw this.refuse(`bytes (${tag})`, USE_A_SCHEMA);
    if (tag === "Map" || tag === "Set") throw this.refuse(`a ${tag}`, USE_A_SCHEMA);
    if (tag === "Date" && Number.isNaN(+value)) throw this.refuse("an invalid Date", "Check where it was parsed.");
    if (/^(RegExp|Weak(Map|Set)|BigInt|Blob|File|(Async)?Generator|.* Iterator)$/.test(tag)) {
      throw this.refuse(`a ${tag}`, "Convert it to plain JSON.");
    }
  }
}

/** A promise, or a query builder: most run when they are awaited, and Kysely's when they are executed. */
export function isPending(value: { then?: unknown; execute?: unknown; toOperationNode?: unknown }): boolean {
  return typeof value.then === "function" || (typeof value.execute === "function" && "toOperationNode" in value);
}

/** Unlike `instanceof`, this also knows objects from another realm, such as a test runner's sandbox. */
export function classTag(value: object): string {
  return Object.prototype.toString.call(value).slice(8, -1);
}
