import { quote, refusal } from "../core/errors.ts";
import type { Limits } from "../core/limits.ts";
import { readText } from "../core/values/text.ts";
import { parseBodyText } from "../runtime/webhook/web.ts";

/**
 * The body as JSON text that is known to parse. No body is an empty object.
 * A page of another site can post anything but JSON without asking first, so nothing else is taken from a browser.
 */
export async function jsonTextOf(headers: Headers, bytes: Uint8Array, limits: Limits): Promise<string> {
  const type = headers.get("content-type")?.split(";")[0]?.trim().toLowerCase();
  if (type !== "application/json" && (bytes.length > 0 || headers.has("origin"))) {
    const found = type ? `is ${quote(type)}` : "is missing";
    throw refusal("bad-request", `The Content-Type ${found}. Send JSON, with "Content-Type: application/json".`);
  }
  const text = await readText([bytes], "The body");
  if (text.trim() === "") return "{}";
  parseBodyText(text, limits);
  return text;
}
