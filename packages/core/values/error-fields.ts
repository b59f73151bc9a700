import { clientView, isCredential, isPlumbing, withoutCredentials } from "./client-errors.ts";
import { classTag, isPending, isRecord } from "./json.ts";

// Recording a failure must never fail, so here alone what does not fit is cut or left out.
const FIELDS_MAX = 32;
const FIELD_CHARS_MAX = 16_384;
const CHARS_IN_ALL_MAX = 131_072;
const NESTING_MAX = 16;
/** What is left out costs no characters, so the work has a bound of its own. */
const VISITS_MAX = 100_000;
const SHORT_TEXT_CHARS = 200;

const RECORDED_APART = new Set(["name", "message", "stack", "cause"]);
/** `DOMException` and many clients keep these behind getters of the class. */
const INHERITED = ["code", "status", "statusCode"];

type Entry = readonly [key: string, value: unknown];

export function attempt<Value>(read: () => Value): Value | undefined {
  try {
    return read();
  } catch {
    return undefined;
  }
}

export const memberOf = (holder: object, key: string): unknown => attempt(() => Reflect.get(holder, key) as unknown);

const isObject = (value: unknown): value is object => typeof value === "object" && value !== null;
export const isError = (value: unknown): value is Error =>
  isObject(value) && (value instanceof Error || /^(Error|DOMException)$/.test(classTag(value)));
const isBrief = (value: unknown) => (typeof value === "string" ? value.length <= SHORT_TEXT_CHARS : !isObject(value));
const entriesOf = (holder: object, keys = Object.keys(holder)) =>
  keys.map((key): Entry => [key, memberOf(holder, key)]);

/** The errors inside an `AggregateError`, as from `Promise.any`. Other errors' `errors` are ordinary fields. */
export function aggregated(error: object): readonly unknown[] | undefined {
  const errors = memberOf(error, "errors");
  return Array.isArray(errors) && !Object.keys(error).includes("errors") ? errors : undefined;
}

/** What `JSON.stringify` would be shown of the error, if its owner has a say in that. */
export function ownersView(error: object): Record<string, unknown> | undefined {
  const toJson = memberOf(error, "toJSON");
  if (typeof toJson !== "function") return undefined;
  const shown = attempt((): unknown => toJson.call(error, ""));
  return isRecord(shown) ? shown : {};
}

function shownEntries(error: object): readonly Entry[] {
  const known = clientView(error);
  if (known) return entriesOf(known);
  const shown = ownersView(error);
  if (shown) {
    // A field that is shown under another name, or one level down, is not hidden, and code may branch on it.
    const values = new Set(Object.values(shown).flatMap((value) => (isRecord(value) ? Object.values(value) : [value])));
    const moved = entriesOf(error).filter(([key, value]) => !(key in shown) && !isObject(value) && values.has(value));
    return [...moved, ...entriesOf(shown)];
  }
  const inherited = entriesOf(error, INHERITED).filter(([key, value]) => !Object.hasOwn(error, key) && isBrief(value));
  // The language hides both errors of a failed `using` from enumeration.
  const suppressed = memberOf(error, "name") === "SuppressedError" ? entriesOf(error, ["error", "suppressed"]) : [];
  return [...entriesOf(error), ...inherited, ...suppressed];
}

function fieldEntries(error: object): Entry[] {
  const isApart = (key: string) => RECORDED_APART.has(key) || (key === "errors" && aggregated(error) !== undefined);
  return shownEntries(error)
    .filter(([key, value]) => !isApart(key) && value !== undefined && typeof value !== "function")
    .slice(0, FIELDS_MAX);
}

/** Copies the fields of one thrown value and of its causes to plain JSON, within one allowance. */
export class FieldCopier {
  /** What the field that is being copied may still take. */
  #chars = 0;
  #charsInAll = CHARS_IN_ALL_MAX;
  #visits = 0;
  readonly #errors: object[] = [];
  readonly #ancestors: object[] = [];
  /** The outermost ancestor that the value being copied points back to. */
  #backTo = Infinity;

  fieldsOf(error: object): Record<string, unknown> | undefined {
    this.#errors.push(error);
    const fields = briefFirst(fieldEntries(error), (key, value) => {
      const allowance = Math.min(FIELD_CHARS_MAX, this.#charsInAll - key.length);
      this.#chars = allowance;
      const copy = this.#copy(key, value);
      if (copy !== undefined) this.#charsInAll -= key.length + allowance - this.#chars;
      return copy;
    });
    this.#errors.pop();
    return fields.length > 0 ? Object.fromEntries(fields) : undefined;
  }

  /** `undefined` for what is left out. */
  #copy(key: string, value: unknown): unknown {
    if (this.#chars <= 0 || ++this.#visits > VISITS_MAX) return undefined;
    if (!isObject(value)) return this.#scalar(value);
    if (this.#errors.includes(value)) return undefined;
    const depth = this.#ancestors.length;
    const index = this.#ancestors.indexOf(value);
    if (index !== -1) return void (this.#backTo = Math.min(this.#backTo, index));
    if (depth >= NESTING_MAX) return undefined;

    const [chars, backTo] = [this.#chars, this.#backTo];
    this.#backTo = Infinity;
    this.#ancestors.push(value);
    let copy = attempt(() => this.#object(key, value));
    this.#ancestors.length = depth;
    // A cycle marks live objects, which nobody meant to be read. Only the one where it begins keeps its plain members:
    // a response's status, and not the request that it points to.
    if (this.#backTo < depth || (this.#backTo === depth && isPlumbing(key))) copy = undefined;
    else if (this.#backTo === depth || isPlumbing(key)) copy = withoutCredentials(copy);
    this.#backTo = Math.min(backTo, this.#backTo < depth ? this.#backTo : Infinity);
    if (copy === undefined) this.#chars = chars;
    return copy;
  }

  #scalar(value: unknown): unknown {
    if (value === undefined || typeof value === "function" || typeof value === "symbol") return undefined;
    const text = String(value as string | number | bigint | boolean | null);
    const room = this.#chars;
    this.#chars -= Math.min(text.length + 1, room);
    if (typeof value !== "string" && typeof value !== "bigint" && (typeof value !== "number" || Number.isFinite(value)))
      return value;
    return text.length > room ? `${text.slice(0, room)}…` : text;
  }

  #object(key: string, value: object): unknown {
    if (isError(value)) return this.#innerError(value);
    const view = plainView(key, value);
    if (!isObject(view)) return this.#scalar(view);
    this.#chars -= 2;
    if (Array.isArray(view)) {
      const items: unknown[] = [];
      while (items.length < view.length && this.#chars > 0 && this.#visits < VISITS_MAX) {
        items.push(this.#copy("", view[items.length]) ?? this.#scalar(null));
      }
      return items;
    }
    const isHeaders = /headers?$/i.test(key);
    return this.#members(entriesOf(view).filter(([name]) => !(isHeaders && isCredential(name))));
  }

  #innerError(error: Error): unknown {
    this.#errors.push(error);
    try {
      const inner: Entry[] = [
        ["cause", shownCause(error)],
        ["errors", aggregated(error)],
      ];
      return this.#members([...entriesOf(error, ["name", "message"]), ...fieldEntries(error), ...inner]);
    } finally {
      this.#errors.pop();
    }
  }

  #members(entries: readonly Entry[]): Record<string, unknown> {
    return Object.fromEntries(
      briefFirst(entries, (key, value) => {
        const copy = key.length < this.#chars ? this.#copy(key, value) : undefined;
        if (copy !== undefined) this.#chars -= key.length;
        return copy;
      }),
    );
  }
}

/** A cause that is an error says why, so it is always kept. Any other is data, which `toJSON` may hide. */
export function shownCause(error: object): unknown {
  const cause = memberOf(error, "cause");
  if (cause === undefined || isError(cause)) return cause;
  const shown = ownersView(error);
  return shown ? shown.cause : cause;
}

/** Copies short members first, so that a long body cannot crowd out a status, and keeps the order of them all. */
function briefFirst(entries: readonly Entry[], copy: (key: string, value: unknown) => unknown): Entry[] {
  const brief = entries.map(([key, value]) => (isBrief(value) ? copy(key, value) : undefined));
  return entries
    .map(([key, value], index): Entry => [key, isBrief(value) ? brief[index] : copy(key, value)])
    .filter(([, value]) => value !== undefined);
}

/** The object as something that JSON can hold, or `undefined`. */
function plainView(key: string, value: object): unknown {
  const tag = classTag(value);
  if (isPending(value)) return undefined;
  if (tag === "Uint8Array" || tag === "ArrayBuffer") {
    // A child process's stderr, or a response's body. Bytes that are no text throw, and are left out.
    const bytes = tag === "ArrayBuffer" ? new Uint8Array(value as ArrayBuffer) : (value as Uint8Array);
    return new TextDecoder("utf-8", { fatal: true }).decode(bytes.subarray(0, 4 * FIELD_CHARS_MAX), { stream: true });
  }
  if (ArrayBuffer.isView(value)) return undefined;
  if (tag === "RegExp") return String(value as RegExp);
  if (tag === "Set") return [...(value as Set<unknown>)];
  if (tag === "Map" || tag === "Headers") return Object.fromEntries(value as Map<string, unknown>);
  const toJson = memberOf(value, "toJSON");
  if (typeof toJson === "function") return toJson.call(value, key);
  // Sockets, requests and connections hold credentials, and say nothing of the failure.
  return clientView(value) ?? (typeof memberOf(value, "emit") === "function" ? undefined : value);
}
