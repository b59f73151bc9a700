import { resolve } from "node:path";
import { messageOf, quote, refusal } from "../core/errors.ts";
import { parseExactJson } from "../core/values/exact-json.ts";
import { jsonLimitCheck } from "../core/values/json-text.ts";
import { decodeText } from "../core/values/text.ts";
import { fileBytes, notJson } from "../transfer/text.ts";
import type { Invocation } from "./invocation.ts";
import { storeLimits } from "./stores.ts";

/** The value of a flag that takes JSON, `@FILE`, or `@-` for standard input. Reading stops at the store's limits. */
export async function readJsonArgument(
  flag: string,
  given: string | undefined,
  invocation: Invocation,
): Promise<unknown> {
  if (given === undefined) return undefined;
  const limits = await storeLimits(invocation);
  if (!given.startsWith("@")) {
    jsonLimitCheck(limits, flag)(given);
    return parse(given, flag, `Quote it for the shell, as in ${flag} '{"id":1}' or '"text"', or pass @FILE.`);
  }
  const { stdin, cwd } = invocation.shell;
  const path = given.slice(1);
  const source = path === "-" ? "Standard input" : quote(path);
  const check = jsonLimitCheck(limits, source);
  let text = "";
  for await (const part of decodeText(path === "-" ? stdin : fileBytes(resolve(cwd, path)), source)) {
    check(part);
    text += part;
  }
  return parse(text, source, "It must hold one JSON value, without comments.");
}

function parse(text: string, source: string, remedy: string): unknown {
  const json = text.replace(/\x1a$/, "").trim();
  if (json === "") throw refusal("bad-request", `${source} is empty. Give a JSON value.`);
  try {
    return parseExactJson(json);
  } catch (error) {
    throw error instanceof SyntaxError
      ? notJson(source, error, remedy)
      : refusal("bad-request", `${source}: ${messageOf(error)}.`);
  }
}
