import { resolve } from "node:path";
import { messageOf, quote, refusal } from "../core/errors.ts";
import { parseExactJson } from "../core/values/exact-json.ts";
import { readText } from "../core/values/text.ts";
import { fileBytes, notJson } from "../transfer/text.ts";
import type { Shell } from "./invocation.ts";

/** The value of a flag that takes JSON, `@FILE`, or `@-` for standard input. */
export async function readJsonArgument(flag: string, given: string | undefined, shell: Shell): Promise<unknown> {
  if (given === undefined) return undefined;
  if (!given.startsWith("@")) {
    return parse(given, flag, `Quote it for the shell, as in ${flag} '{"id":1}' or '"text"', or pass @FILE.`);
  }
  const path = given.slice(1);
  const source = path === "-" ? "Standard input" : quote(path);
  const text = await readText(path === "-" ? shell.stdin : fileBytes(resolve(shell.cwd, path)), source);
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
