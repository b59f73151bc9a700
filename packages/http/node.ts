import type { IncomingMessage, ServerResponse } from "node:http";
import { pipeline } from "node:stream/promises";
import { refusal } from "../core/errors.ts";
import { errorResponse, logError } from "./responses.ts";

/** Pulled only as it is read, and never destroys the socket, so that a refusal can be sent before the body ends. */
function bodyOf(incoming: IncomingMessage): ReadableStream<Uint8Array> {
  const chunks = incoming.iterator({ destroyOnReturn: false }) as AsyncIterator<Uint8Array, undefined>;
  return new ReadableStream(
    {
      async pull(controller) {
        const { done, value } = await chunks.next();
        if (done) controller.close();
        else controller.enqueue(value);
      },
    },
    { highWaterMark: 0 },
  );
}

function requestOf(incoming: IncomingMessage): Request {
  const { method = "GET", url = "/", headersDistinct, socket } = incoming;
  const hasBody = method !== "GET" && method !== "HEAD";
  if (hasBody && incoming.readableDidRead) {
    throw refusal("internal", "The request's body was read before it got here. Mount this ahead of any body parser.");
  }
  try {
    const { origin } = new URL(`${"encrypted" in socket ? "https" : "http"}://${incoming.headers.host ?? "localhost"}`);
    const headers = Object.entries(headersDistinct).flatMap(([name, values = []]) =>
      values.map((value): [string, string] => [name, value]),
    );
    const target = url.startsWith("/") ? origin + url : url;
    return new Request(target, { method, headers, ...(hasBody && { body: bodyOf(incoming), duplex: "half" }) });
  } catch (error) {
    throw refusal("bad-request", "The request's method, Host or path is malformed.", error);
  }
}

/** Serves a `(Request) => Promise<Response>` handler from `node:http`, or from Express. */
export function toNodeListener(
  handler: (request: Request) => Promise<Response>,
): (incoming: IncomingMessage, outgoing: ServerResponse) => void {
  const answer = async (incoming: IncomingMessage, outgoing: ServerResponse) => {
    let response: Response;
    try {
      response = await handler(requestOf(incoming));
    } catch (error) {
      response = errorResponse(error, logError);
    }
    outgoing.statusCode = response.status;
    outgoing.setHeaders(response.headers);
    // What is left of the body is thrown away as it comes, so that the sender gets to read the answer.
    incoming.removeAllListeners("readable").resume();
    if (response.body) await pipeline(response.body, outgoing);
    else outgoing.end();
  };
  // Sending fails only when the client has gone.
  return (incoming, outgoing) => void answer(incoming, outgoing).catch(() => outgoing.destroy());
}
