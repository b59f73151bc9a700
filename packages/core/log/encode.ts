import { toIso } from "../time.ts";
import { valueMembers } from "../values/codec.ts";
import type { Encoded } from "../values/json.ts";
import { type CursorEvent, type DataOf, type ExternalEvent, WIRE_VERSION, type WorkflowEvent } from "./events.ts";

type ValueMember = "input" | "result" | "value" | "payload" | "output" | "meta";

/** An event's `data`, with the member that holds a user's value given as text that is already encoded. */
export type Draft<Type extends WorkflowEvent["type"]> = Omit<DataOf<Type>, ValueMember> & {
  readonly [Member in keyof DataOf<Type> & ValueMember]?: Encoded;
};

const VALUE_MEMBERS: readonly ValueMember[] = ["result", "input", "value", "payload", "output", "meta"];

function dataText(draft: Partial<Record<ValueMember, Encoded>>): string {
  for (const member of VALUE_MEMBERS) {
    const value = draft[member];
    if (value === undefined) continue;
    const others = JSON.stringify({ ...draft, [member]: undefined });
    return `${others.slice(0, -1)}${others === "{}" ? "" : ","}${valueMembers(member, value)}}`;
  }
  return JSON.stringify(draft);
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
