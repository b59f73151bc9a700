import { isEffectSchema } from "../definition.ts";
import type { Revivals } from "../log/events.ts";
import { decodeValue } from "./codec.ts";
import type { Path, Subject } from "./json.ts";
import { revive } from "./rich.ts";
import type { Schema, StandardSchema } from "./schema-type.ts";

// A sender that has only JSON, such as a webhook or a person at the dashboard, writes a Date as text. A Standard
// Schema cannot be asked for its types, but it says where it is not satisfied, and those places are tried as each type.

const INSTANT = /^(\d{4}-\d\d-\d\d)(?:T\d\d:\d\d(?::\d\d(?:\.\d+)?)?(?:Z|[+-]\d\d:\d\d))?$/;

/** With no offset a time is ambiguous, and `Date` would take February 30 for a day in March. */
function isInstant(value: unknown): boolean {
  const day = typeof value === "string" && !Number.isNaN(Date.parse(value)) && INSTANT.exec(value)?.[1];
  return Boolean(day) && new Date(day as string).toISOString().startsWith(day as string);
}

const MAY_BE: Readonly<Record<string, (value: unknown) => boolean>> = {
  Date: isInstant,
  bigint: (value) => Number.isSafeInteger(value) || (typeof value === "string" && /^-?\d{1,1000}$/.test(value)),
  URL: (value) => typeof value === "string" && URL.canParse(value),
  Map: (value) => Array.isArray(value) && value.every((pair) => Array.isArray(pair) && pair.length === 2),
  Set: Array.isArray,
};

/** The places at or under `path` that `fits`. A union is refused as a whole, so the cause may lie anywhere in it. */
function placesIn(value: unknown, path: Path, fits: (value: unknown) => boolean): Path[] {
  if (fits(value)) return [path];
  if (typeof value !== "object" || value === null || Array.isArray(value)) return [];
  return Object.entries(value).flatMap(([key, inner]) => placesIn(inner, [...path, key], fits));
}

const valueAt = (root: unknown, path: Path) =>
  path.reduce((holder, key) => (Object.hasOwn(Object(holder), key) ? Object(holder)[key] : undefined), root);

async function refusedPlaces(value: unknown, schema: StandardSchema): Promise<Map<string, Path>> {
  const { issues = [] } = await schema["~standard"].validate(value);
  const paths = issues.map(({ path = [] }) => path.map((part) => String(typeof part === "object" ? part.key : part)));
  return new Map(paths.map((path) => [JSON.stringify(path), path]));
}

/** `json`, with a Date, BigInt, URL, Map or Set wherever the schema refuses the JSON form and takes that instead. */
export async function fromPlainJson(json: unknown, schema: Schema | undefined): Promise<unknown> {
  if (schema === undefined || isEffectSchema(schema)) return json;
  const kept: Revivals[number][] = [];
  try {
    const refused = await refusedPlaces(json, schema as StandardSchema);
    for (const [type, fits] of Object.entries(MAY_BE)) {
      const tries = [...refused].flatMap(([place, path]) => {
        const value = valueAt(json, path);
        const paths = type === "Date" ? placesIn(value, path, fits) : fits(value) ? [path] : [];
        return paths.map((inner) => ({ place, revival: [inner, type] as const }));
      });
      if (tries.length === 0) continue;
      const tried = revive(json, [...kept, ...tries.map(({ revival }) => revival)]);
      const left = await refusedPlaces(tried, schema as StandardSchema);
      for (const { place, revival } of tries.filter((each) => !left.has(each.place))) {
        kept.push(revival);
        refused.delete(place);
      }
    }
    return kept.length > 0 ? revive(json, kept) : json;
  } catch {
    // A schema that throws does so again where the value is checked, and is reported there.
    return json;
  }
}

/** As `decodeValue`, for a delivery, whose sender may not have had the schema. */
export async function decodePayload(
  stored: unknown,
  revivals: Revivals | undefined,
  schema: Schema | undefined,
  subject: Subject,
): Promise<unknown> {
  try {
    return await decodeValue(stored, revivals, schema, subject);
  } catch (error) {
    const rich = revivals ? stored : await fromPlainJson(stored, schema);
    if (rich === stored) throw error;
    return decodeValue(rich, undefined, schema, subject);
  }
}
