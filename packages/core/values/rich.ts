import { quote, refusal } from "../errors.ts";
import type { Limits } from "../limits.ts";
import type { Revivals } from "../log/events.ts";
import { classTag, Descent, type Encoded, encodeJson, formatPath, isPending, type Path, type Subject } from "./json.ts";

// A Standard Schema can validate but not encode. So values under one are stored as readable JSON, with a list of the
// places that held something else. Only the types below can be named there: reading a log never runs stored code.

const bytesOf = (stored: unknown) => new Uint8Array(Buffer.from(stored as string, "base64"));

const REVIVERS = new Map<string, (stored: unknown) => unknown>([
  ["undefined", () => undefined],
  ["bigint", (stored) => BigInt(stored as string)],
  ["number", Number],
  ["Date", (stored) => new Date(stored as string)],
  ["URL", (stored) => new URL(stored as string)],
  ["Map", (stored) => new Map(stored as [unknown, unknown][])],
  ["Set", (stored) => new Set(stored as unknown[])],
  ["Uint8Array", bytesOf],
  ["Buffer", (stored) => Buffer.from(stored as string, "base64")],
  ["ArrayBuffer", (stored) => bytesOf(stored).buffer],
]);

class Flattening extends Descent {
  /** Inner places come first, so each path still leads through plain JSON when its turn comes. */
  readonly revive: [Path, string][] = [];

  flatten(value: unknown): unknown {
    if (value === undefined) return this.#note("undefined", null);
    if (typeof value === "bigint") return this.#note("bigint", String(value));
    if (typeof value === "number" && !Number.isFinite(value)) return this.#note("number", String(value));
    if (typeof value !== "object" || value === null) return value;

    if (isPending(value)) return value;
    const tag = classTag(value);
    if (tag === "Date" && !Number.isNaN(+value)) return this.#note(tag, (value as Date).toISOString());
    if (tag === "URL") return this.#note(tag, (value as URL).href);
    if (tag === "Uint8Array" || tag === "ArrayBuffer") {
      return this.#note(Buffer.isBuffer(value) ? "Buffer" : tag, Buffer.from(value as Uint8Array).toString("base64"));
    }
    if (tag === "Map" || tag === "Set") return this.#note(tag, this.#list(value, [...(value as Iterable<unknown>)]));
    if (Array.isArray(value)) return this.#list(value, value);
    if (tag !== "Object" || typeof (value as { toJSON?: unknown }).toJSON === "function") return value;

    const fields = Object.entries(value).filter(([, field]) => field !== undefined);
    this.enter(value, fields.length);
    const flat = Object.fromEntries(fields.map(([key, field]) => [key, this.#member(key, field)]));
    this.leave();
    return flat;
  }

  #list(container: object, items: readonly unknown[]): unknown[] {
    this.enter(container, items.length);
    const flat = Array.from(items, (item, index) => this.#member(index, item));
    this.leave();
    return flat;
  }

  #member(key: string | number, value: unknown): unknown {
    this.path.push(key);
    const flat = this.flatten(value);
    this.path.pop();
    return flat;
  }

  #note(type: string, stored: unknown): unknown {
    this.revive.push([[...this.path], type]);
    return stored;
  }
}

export function encodeRich(value: unknown, subject: Subject, limits: Limits): Encoded {
  const flattening = new Flattening(subject, limits);
  const text = encodeJson(flattening.flatten(value), subject, limits);
  if (flattening.revive.length === 0) return { text };
  encodeJson(flattening.revive, subject, limits);
  return { text, revive: flattening.revive };
}

export function revive(stored: unknown, revivals: Revivals | undefined): unknown {
  if (revivals === undefined) return stored;
  const root = { value: structuredClone(stored) };
  for (const [path, type] of revivals) {
    const reviver = REVIVERS.get(type);
    if (!reviver) throw refusal("corrupt-log", `A stored value names the unknown type ${quote(type)}. Upgrade dacapo.`);
    let holder: Record<string | number, unknown> = root;
    let key: string | number = "value";
    for (const next of path) {
      const inner = holder[key];
      if (typeof inner !== "object" || inner === null || !Object.hasOwn(inner, next)) {
        throw refusal(
          "corrupt-log",
          `A stored value has nothing at ${formatPath(path)}. Restore the run from a backup.`,
        );
      }
      holder = inner as typeof holder;
      key = next;
    }
    holder[key] = reviver(holder[key]);
  }
  return root.value;
}
