import { checkFunction, checkOptions, type EventDefinition, isEventDefinition } from "../../core/definition.ts";
import { problem, refusal, show, WorkflowError } from "../../core/errors.ts";
import { checkId } from "../../core/limits.ts";
import type { EventStore } from "../../core/store/contract.ts";
import { fromPlainJson } from "../../core/values/plain-json.ts";
import { readText } from "../../core/values/text.ts";
import type { RunIndexer } from "../scheduler/application-hooks.ts";
import { deliver } from "../verbs/deliver.ts";
import { checkStore } from "../verbs/store.ts";
import { parseBodyText, problemResponse, readBody } from "./web.ts";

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
    const body = await readBody(request, store.limits.payloadBytes + ENVELOPE_BYTES);
    if (authorize) {
      const { url, method, headers } = request;
      if ((await authorize(new Request(url, { method, headers, body }))) !== true) {
        throw refusal("unauthorized", "The request was not authorized. Check its credentials or signature.");
      }
    }
    const { runId, name, payload, id } = checkBody(parseBodyText(await readText([body], "The body"), store.limits));
    const event = definitions.get(name);
    await deliver(store, runId, event ?? name, await fromPlainJson(payload, event?.schema), { id });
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

function checkBody(parsed: unknown): { runId: string; name: string; payload: unknown; id: string | undefined } {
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
