import type { SQLInputValue } from "node:sqlite";
import { isDate } from "node:util/types";
import { refusal } from "../../core/errors.ts";

const QUOTED_OR_COMMENT = /'[^']*'|"[^"]*"|`[^`]*`|\[[^\]]*\]|--[^\n]*|\/\*[\s\S]*?(?:\*\/|$)/g;
const NAMED = /(?<![\w$])[:@$][\p{L}\d_]/u;

const isRecord = (value: unknown): value is object =>
  typeof value === "object" && value !== null && !ArrayBuffer.isView(value) && !Array.isArray(value) && !isDate(value);

function toValue(value: unknown): unknown {
  if (typeof value === "boolean") return Number(value);
  if (isDate(value)) return value.toISOString();
  return isRecord(value) || Array.isArray(value) ? JSON.stringify(value) : (value ?? null);
}

/**
 * node:sqlite takes any object that comes first for the named parameters, and leaves those that it is not given NULL.
 * Here an object is that only where the statement has names.
 */
export function toArguments(text: string, params: readonly unknown[]): SQLInputValue[] {
  const bare = text.replace(QUOTED_OR_COMMENT, " ");
  const [first, ...rest] = params;
  if (NAMED.test(bare)) {
    if (!isRecord(first)) return params.map(toValue) as SQLInputValue[];
    const named = Object.fromEntries(Object.entries(first).map(([name, value]) => [name, toValue(value)]));
    return [named, ...rest.map(toValue)] as SQLInputValue[];
  }
  let wanted = 0;
  for (const [, number] of bare.matchAll(/\?(\d*)/g)) wanted = number ? Math.max(wanted, Number(number)) : wanted + 1;
  if (wanted === params.length) return params.map(toValue) as SQLInputValue[];
  throw refusal(
    "bad-request",
    `The statement takes ${wanted} parameters, and was given ${params.length}. Give one for each "?".`,
  );
}
