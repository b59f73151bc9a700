import { messageOf, quote, refusal } from "../core/errors.ts";
import { parseExactJson } from "./exact-json.ts";

/** Stops reading at `bytesMax`, whatever the request claims its length to be. */
export async function readBody(request: Request, bytesMax: number): Promise<Uint8Array<ArrayBuffer>> {
  if (request.bodyUsed) {
    throw refusal("internal", "The request's body was read before it got here. Pass on request.clone() instead.");
  }
  const tooLarge = () =>
    refusal("too-large", `The body is over ${bytesMax} bytes. Store large data elsewhere, and send a reference.`);
  if (Number(request.headers.get("content-length")) > bytesMax) throw tooLarge();
  const chunks: Uint8Array[] = [];
  let bytes = 0;
  try {
    for await (const chunk of request.body?.values({ preventCancel: true }) ?? []) {
      if ((bytes += chunk.length) > bytesMax) break;
      chunks.push(chunk);
    }
  } catch (error) {
    throw refusal("bad-request", "The body ended early. Send the request again.", error);
  }
  if (bytes > bytesMax) throw tooLarge();
  return Buffer.concat(chunks);
}

/** UTF-8, or UTF-16 with its byte order mark, as `curl --data-binary @file` sends what Windows tools saved. */
function decodeText(bytes: Uint8Array): string {
  const mark = ((bytes[0] ?? 0) << 8) | (bytes[1] ?? 0);
  const encoding = mark === 0xfffe ? "utf-16le" : mark === 0xfeff ? "utf-16be" : "utf-8";
  try {
    return new TextDecoder(encoding, { fatal: true }).decode(bytes);
  } catch (error) {
    throw refusal("bad-request", `The body is not valid ${encoding.toUpperCase()}. Send it as UTF-8.`, error);
  }
}

/**
 * The body as JSON text that is known to parse. No body is an empty object.
 * A page of another site can post anything but JSON without asking first, so nothing else is taken from a browser.
 */
export function jsonTextOf(headers: Headers, bytes: Uint8Array): string {
  const type = headers.get("content-type")?.split(";")[0]?.trim().toLowerCase();
  if (type !== "application/json" && (bytes.length > 0 || headers.has("origin"))) {
    const found = type ? `is ${quote(type)}` : "is missing";
    throw refusal("bad-request", `The Content-Type ${found}. Send JSON, with "Content-Type: application/json".`);
  }
  const text = decodeText(bytes);
  if (text.trim() === "") return "{}";
  try {
    parseExactJson(text);
  } catch (error) {
    if (error instanceof RangeError) throw refusal("too-large", "The body is nested too deeply. Flatten it.", error);
    const detail = error instanceof SyntaxError ? `The body is not JSON: ${messageOf(error)}` : messageOf(error);
    throw refusal("bad-request", `${detail}.`, error);
  }
  return text;
}
