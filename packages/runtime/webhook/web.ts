import { messageOf, type ProblemDetails, refusal } from "../../core/errors.ts";
import type { Limits } from "../../core/limits.ts";
import { NumberOutOfRange, parseExactJson } from "../../core/values/exact-json.ts";
import { jsonLimitCheck } from "../../core/values/json-text.ts";

// What the webhook and the management API share.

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

/** The levels that a body's own fields may add around a value. */
const ENVELOPE_NESTING = 2;

/** Its size was bounded as it was read, and its depth is checked here, before it is parsed. */
export function parseBodyText(text: string, limits: Limits): unknown {
  jsonLimitCheck({ ...limits, payloadBytes: Infinity, nesting: limits.nesting + ENVELOPE_NESTING }, "The body")(text);
  try {
    return parseExactJson(text);
  } catch (error) {
    if (error instanceof RangeError) throw refusal("too-large", "The body is nested too deeply. Flatten it.", error);
    if (error instanceof SyntaxError) throw refusal("bad-request", `The body is not JSON: ${error.message}.`, error);
    throw refusal(error instanceof NumberOutOfRange ? "validation" : "bad-request", `${messageOf(error)}.`, error);
  }
}

export function problemResponse(details: ProblemDetails, headers: Record<string, string> = {}): Response {
  const { type, title, status, detail } = details;
  const challenge = status === 401 && { "www-authenticate": "Bearer" };
  return Response.json(
    { type, title, status, detail },
    { status, headers: { "content-type": "application/problem+json", ...challenge, ...headers } },
  );
}
