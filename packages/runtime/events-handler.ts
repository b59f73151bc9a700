import { checkFunction, checkOptions, type EventDefinition, isEventDefinition } from "../core/definition.ts";
import { type ProblemDetails, problem, refusal, show, WorkflowError } from "../core/errors.ts";
import { checkId } from "../core/limits.ts";
import type { EventStore } from "../core/store/contract.ts";
import type { RunIndexer } from "./companions.ts";
import { deliver } from "./verbs/deliver.ts";
import { checkStore } from "./verbs/store.ts";

export interface EventsHandlerOptions {
  readonly store: EventStore;
  readonly index?: Pick<RunIndexer, "markWake">;
  /** Payloads of these events are checked against their schemas. Other names are delivered as they are. */
  readonly events?: readonly EventDefinition[];
  /** Anything but `true` is answered 401. It may read the request's body, to verify a signature. */
  readonly authorize?: (request: Request) => boolean | Promise<boolean>;
}

/** Room for the ids and the name beside the largest payload. */
const ENVELOPE_BYTES = 16 * 1024;

const SHAPE = 'Send a JSON object such as { "runId": "order-1", "name": "paid", "payload": {} }.';

/** A web-standard handler for `POST { runId, name, payload?, id? }`. */
export function createEventsHandler(options: EventsHandlerOptions): (request: Request) => Promise<Response> {
  checkOptions(options, ["store", "index", "events", "authorize"], "createEventsHandler");
  const { store, index, events = [], authorize } = options;
  checkStore(store);
  if (authorize !== undefined) checkFunction(authorize, "authorize");
  if (!Array.isArray(events) || !events.every(isEventDefinition)) {
    throw refusal("bad-request", `events is ${show(events)}. Pass an array of what defineEvent returns.`);
  }
  const definitions = new Map(events.map((event) => [event.name, event]));

  const handle = async (request: Request): Promise<Response> => {
    if (request.method !== "POST") {
      return problemResponse(problem("bad-request", `Only POST is accepted. ${SHAPE}`), { allow: "POST" });
    }
    const body = await readBody(request, store.limits.payloadBytes);
    if (authorize) {
      const { url, method, headers } = request;
      if ((await authorize(new Request(url, { method, headers, body }))) !== true) {
        throw refusal("unauthorized", "The request was not authorized. Check its credentials or signature.");
      }
    }
    const { runId, name, payload, id } = parseBody(body);
    await deliver(store, runId, definitions.get(name) ?? name, payload, { id });
    // The event is durable and the run is due, so a failure here must not make the sender try again.
    await index?.markWake(runId).catch(() => {});
    return Response.json({ delivered: true }, { status: 202 });
  };

  return (request) =>
    handle(request).catch((error: unknown) => {
      if (error instanceof WorkflowError && error.problem.status < 500) return problemResponse(error.problem);
      // The cause may name hosts or hold secrets, so it goes to the log and not to the sender.
      console.error("dacapo: the events handler failed.", error);
      const kind = error instanceof WorkflowError && error.problem.status === 503 ? "store-unavailable" : "internal";
      return problemResponse(problem(kind, "The event may not have been delivered. Send it again, with the same id."));
    });
}

function problemResponse(details: ProblemDetails, headers: Record<string, string> = {}): Response {
  return Response.json(details, {
    status: details.status,
    headers: { "content-type": "application/problem+json", ...headers },
  });
}

async function readBody(request: Request, payloadBytes: number): Promise<Uint8Array<ArrayBuffer>> {
  const bytesMax = payloadBytes + ENVELOPE_BYTES;
  const tooLarge = () =>
    refusal("too-large", `The body is larger than the limit of ${payloadBytes} bytes. Send a reference to the data.`);
  if (Number(request.headers.get("content-length")) > bytesMax) throw tooLarge();
  if (request.bodyUsed) throw new Error("The request's body was read before the handler got it. Pass request.clone().");
  const chunks: Uint8Array[] = [];
  let bytes = 0;
  try {
    for await (const chunk of (request.body ?? []) as AsyncIterable<Uint8Array>) {
      if ((bytes += chunk.length) > bytesMax) break;
      chunks.push(chunk);
    }
  } catch (error) {
    throw refusal("bad-request", "The request's body was cut off. Send it again.", error);
  }
  if (bytes > bytesMax) throw tooLarge();
  return Buffer.concat(chunks);
}

function parseBody(body: Uint8Array): { runId: string; name: string; payload: unknown; id: string | undefined } {
  let parsed: unknown;
  try {
    parsed = JSON.parse(new TextDecoder("utf-8", { fatal: true }).decode(body));
  } catch {
    throw refusal("bad-request", `The body is not JSON in UTF-8. ${SHAPE}`);
  }
  if (typeof parsed !== "object" || parsed === null || Array.isArray(parsed)) {
    throw refusal("bad-request", `The body is ${show(parsed)}. ${SHAPE}`);
  }
  const { runId, name, payload, id } = parsed as Record<string, unknown>;
  return {
    runId: checkId(runId, "runId"),
    name: checkId(name, "event name"),
    payload,
    id: id == null ? undefined : checkId(id, "delivery id"),
  };
}
