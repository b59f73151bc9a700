import { misuse, show } from "../errors.ts";
import { isPlain } from "../storing/changes.ts";
import { defineFields } from "./events.ts";

// A memo is stored as JSON, which names no class. So its class comes from the code that reads it.

/** By visit and memo: the class of what this process memoized there. The oldest are forgotten. */
const learned = new Map<string, object>();
const LEARNED_MAX = 10_000;
const warnedOf = new WeakSet<object>();

/** True for an object that JSON keeps the fields of, and not the class. */
function losesClass(value: unknown): value is object {
  const isObject = Object.prototype.toString.call(value) === "[object Object]";
  return isObject && !isPlain(value) && typeof (value as { toJSON?: unknown }).toJSON !== "function";
}

export function learnClass(visitId: string, memo: string, value: unknown): void {
  if (!losesClass(value)) return;
  const prototype = Object.getPrototypeOf(value) as object;
  learned.set(`${visitId}\0${memo}`, prototype);
  if (learned.size > LEARNED_MAX) learned.delete(learned.keys().next().value as string);
  if (warnedOf.has(prototype)) return;
  warnedOf.add(prototype);
  const name = String(value.constructor?.name);
  process.emitWarning(
    `The memo ${show(memo)} holds a ${name}, and recallMemo was given no class. In another process it gives plain ` +
      `data, for which instanceof is false. Write recallMemo(${show(memo)}, ${name}).`,
    { code: "DACAPO_MEMO_CLASS" },
  );
}

export const learnedClass = (visitId: string, memo: string): object | undefined => learned.get(`${visitId}\0${memo}`);

export function prototypeFor(memo: string, given: unknown): object | undefined {
  if (given === undefined) return undefined;
  if (typeof given === "function" && typeof given.prototype === "object") return given.prototype as object;
  throw misuse(`The class of the memo ${show(memo)} is ${show(given)}. Pass the class itself.`);
}

/** The constructor is not run: it may take other parameters, or have effects. */
export const withPrototype = (value: unknown, prototype: object | undefined): unknown =>
  prototype && isPlain(value) ? defineFields(Object.create(prototype) as object, value) : value;
