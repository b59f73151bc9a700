import * as S from "effect/Schema";
import { EXTERNAL_SEQ_BASE } from "../../core/log/events.ts";
import { CursorEvent, ExternalEvent, IgnorableEvent } from "../../core/log/wire.ts";

const members = [...CursorEvent.members, ...ExternalEvent.members];
const typeOf = (member: (typeof members)[number]): string => member.fields.type.literal;

export const eventTypes: readonly string[] = members.map(typeOf);

/** The text of spec/log.schema.json. */
export function schemaText(): string {
  const $defs: Record<string, unknown> = {};
  const define = (name: string, schema: S.Top) => {
    const document = S.toJsonSchemaDocument(schema);
    Object.assign($defs, document.definitions, { [name]: document.schema });
    return { $ref: `#/$defs/${name}` };
  };
  const family = (union: { members: readonly (typeof members)[number][] }, seq: object) => ({
    properties: { seq: { type: "integer", ...seq } },
    oneOf: union.members.map((member) => define(typeOf(member), member)),
  });
  const schema = {
    $schema: "https://json-schema.org/draft/2020-12/schema",
    title: "One event of a dacapo log, format version 2",
    type: "object",
    oneOf: [
      family(CursorEvent, { exclusiveMaximum: EXTERNAL_SEQ_BASE }),
      family(ExternalEvent, { minimum: EXTERNAL_SEQ_BASE }),
      { ...define("ignorable", IgnorableEvent), properties: { type: { not: { enum: eventTypes } } } },
    ],
    $defs,
  };
  return `${JSON.stringify(schema, null, 2)}\n`;
}
