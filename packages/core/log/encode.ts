import { toIso } from "../time.ts";
import { valueMembers } from "../values/codec.ts";
import type { Encoded } from "../values/json.ts";
import { type CursorEvent, type DataOf, type ExternalEvent, WIRE_VERSION, type WorkflowEvent } from "./events.ts";

type ValueMember = "input" | "result" | "value" | "payload" | "output" | "meta";

/** An event's `data`, with the member that holds a user's value given as text that is already encoded. */
export type Draft<Type extends WorkflowEvent["type"]> = Omit<DataOf<Type>, ValueMember> & {
  readonly [Member in keyof DataOf<Type> & ValueMember]?: Encoded;
};

const VALUE_MEMBERS = new Set(["result", "input", "value", "payload", "output", "meta"]);

function dataText(draft: Partial<Record<ValueMember, Encoded>>): string {
  let members = "";
  let value: string | undefined;
  for (const key in draft) {
    const field = draft[key as ValueMember];
    if (field === undefined) continue;
    if (VALUE_MEMBERS.has(key)) value = valueMembers(key, field);
    else members += `${members && ","}"${key}":${Number.isInteger(field) ? Number(field) : JSON.stringify(field)}`;
  }
  return value === undefined ? `{${members}}` : `{${members}${members && ","}${value}}`;
}

const nameMember = (name: string) => (name === "" ? "" : `"name":${JSON.stringify(name)},`);

/** An event without a name passes `""`. */
export function cursorText<Type extends CursorEvent["type"]>(
  seq: number,
  atMs: number,
  type: Type,
  name: string,
  data: Draft<Type>,
): string {
  return `{"v":${WIRE_VERSION},"seq":${seq},"type":"${type}","at":"${toIso(atMs)}",${nameMember(name)}"data":${dataText(data)}}`;
}

/** The body of an inbox entry: the event without `seq` and `at`, which the store assigns. */
export function inboxText<Type extends ExternalEvent["type"]>(type: Type, name: string, data: Draft<Type>): string {
  return `{"v":${WIRE_VERSION},"type":"${type}",${nameMember(name)}"data":${dataText(data)}}`;
}

export function chunkText(eventTexts: readonly string[]): string {
  return `[${eventTexts.join(",")}]`;
}
