import type { FlexibleSchema, ToolSet } from "ai";
import { checkAgainstJsonSchema } from "../../approvals/json-schema.ts";
import { isRecord } from "../json.ts";
import { loadSdk } from "../sdk.ts";

export type Parsed = { readonly value: unknown } | { readonly problem: string };

function describe(error: unknown): string {
  const issues = isRecord(error) ? (error.issues ?? error.cause) : undefined;
  if (!Array.isArray(issues)) return error instanceof Error ? error.message : String(error);
  const key = (part: unknown) => String(isRecord(part) ? part.key : part);
  const line = ({ path, message }: Record<string, unknown>) =>
    `${Array.isArray(path) && path.length > 0 ? `${path.map(key).join(".")}: ` : ""}${String(message)}`;
  return issues.filter(isRecord).map(line).join("; ");
}

/** Parses as the SDK parses a model's arguments: a schema with no validator lets everything through. */
export async function parse(schema: FlexibleSchema, value: unknown): Promise<Parsed> {
  const { validate } = (await loadSdk()).asSchema(schema);
  if (!validate) return { value };
  try {
    const result = await validate(value);
    return result.success ? { value: result.value } : { problem: describe(result.error) };
  } catch (error) {
    return { problem: describe(error) };
  }
}

/** Like `parse`, but a bare JSON Schema, as MCP tools have, is enforced too. */
export async function parseStrictly(schema: FlexibleSchema, value: unknown): Promise<Parsed> {
  const sdkSchema = (await loadSdk()).asSchema(schema);
  if (sdkSchema.validate) return parse(schema, value);
  try {
    const verdict = await checkAgainstJsonSchema({ ...(await sdkSchema.jsonSchema) }, value);
    if ("uncheckable" in verdict) throw new Error(verdict.uncheckable);
    return "problem" in verdict ? verdict : { value };
  } catch (error) {
    return { problem: `it cannot be checked (${describe(error)}). Give jsonSchema() a validate function` };
  }
}

export async function contextOf({ contextSchema }: ToolSet[string], context: unknown): Promise<never> {
  const parsed = contextSchema ? await parse(contextSchema, context) : { value: context };
  if ("value" in parsed) return parsed.value as never;
  throw new Error(`The tool's entry in toolsContext fails its contextSchema: ${parsed.problem}`);
}
