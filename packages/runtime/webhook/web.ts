import { messageOf, type ProblemDetails, refusal } from "../../core/errors.ts";
import { parseExactJson } from "../../core/values/exact-json.ts";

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

export function parseBodyText(text: string): unknown {
  try {
    return parseExactJson(text);
  } catch (error) {
    if (error instanceof RangeError) throw refusal("too-large", "The body is nested too deeply. Flatten it.", error);
    const detail = error instanceof SyntaxError ? `The body is not JSON: ${messageOf(error)}` : messageOf(error);
    throw refusal("bad-request", `${detail}.`, error);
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
