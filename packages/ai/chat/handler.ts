import { checkFunction, checkOptions } from "../../core/definition.ts";
import { problem, quote, refusal, show } from "../../core/errors.ts";
import { checkId } from "../../core/limits.ts";
import type { EventStore } from "../../core/store/contract.ts";
import { callerOf, type Verdict } from "../../http/access.ts";
import { checkBasePath } from "../../http/base-path.ts";
import { jsonTextOf } from "../../http/body.ts";
import { errorResponse, logError } from "../../http/responses.ts";
import { checkStore } from "../../runtime/verbs/store.ts";
import { problemResponse, readBody } from "../../runtime/webhook/web.ts";
import { isRecord } from "../json.ts";
import { approve, type ChatCall, send, stop } from "./actions.ts";
import { eventSource } from "./event-source.ts";
import { checkChatId, readPosted } from "./posted.ts";
import { StoredChat } from "./stored-chat.ts";
import { type ChatWorkflow, idleMsOf } from "./workflow.ts";

/** What a request asks to do. `approve` covers denying too. */
export interface ChatAccess {
  readonly action: "send" | "read" | "stop" | "approve";
  readonly chatId: string;
}

export interface ChatHandlerOptions {
  readonly store: EventStore;
  readonly workflow: ChatWorkflow;
  /** `true` or `{ by }` allows the request, and anything else refuses it. The request is a copy, so its body may be read. */
  readonly authorize: (request: Request, access: ChatAccess) => Verdict | PromiseLike<Verdict>;
  /** The path that the routes are under, such as `/api/chat`, where the server passes it on. */
  readonly basePath?: string | undefined;
  /** Gets the store's errors and unexpected ones, whose text callers never see. Default: `console.error`. */
  readonly onError?: ((error: unknown) => void) | undefined;
}

/** A page posts the whole chat with each message, so a body may be much larger than what is stored of it. */
const BODIES_PER_PAYLOAD = 2;

function checkHandler(options: ChatHandlerOptions): void {
  checkOptions(options, ["store", "workflow", "authorize", "basePath", "onError"], "createChatHandler");
  checkStore(options.store);
  if (idleMsOf(options.workflow) === undefined) {
    throw refusal(
      "bad-request",
      `The workflow is ${show(options.workflow)}. Pass what chatWorkflow(name, options) returned.`,
    );
  }
  if (options.authorize === undefined) {
    throw refusal(
      "bad-request",
      "createChatHandler needs an authorize function, or anyone could read any chat by its id.",
    );
  }
  checkFunction(options.authorize, "authorize");
}

function chatIdIn(segment: string): string {
  try {
    return checkChatId(decodeURIComponent(segment));
  } catch (error) {
    if (!(error instanceof URIError)) throw error;
    throw refusal("bad-request", `The chat's id ${quote(segment)} is not percent-encoded. Use encodeURIComponent.`);
  }
}

/** Serves a `chatWorkflow` to the AI SDK's `useChat`. It only reads and writes the store: workers do the answering. */
export function createChatHandler(options: ChatHandlerOptions): (request: Request) => Promise<Response> {
  checkHandler(options);
  const { store, workflow: definition, authorize, onError = logError } = options;
  const basePath = checkBasePath(options.basePath ?? "");
  const bytesMax = BODIES_PER_PAYLOAD * store.limits.payloadBytes;

  async function route(request: Request): Promise<Response> {
    const { url, method, headers } = request;
    const { pathname } = new URL(url);
    const path = `${pathname}/`.startsWith(`${basePath}/`) ? pathname.slice(basePath.length) : "none";
    const [isRoute, segment, verb] = /^(?:\/([^/]+)(?:\/(stream|stop))?)?\/?$/.exec(path) ?? [];
    if (isRoute === undefined) {
      throw refusal(
        "not-found",
        `There is no route ${quote(pathname)}. Set basePath to the api that useChat is given.`,
      );
    }
    const allowed = segment === undefined || verb === "stop" ? "POST" : "GET";
    if (method !== allowed) {
      const detail = `${quote(pathname)} does not take ${method}. Use ${allowed}, and check that basePath is useChat's api.`;
      return problemResponse(problem("method-not-allowed", detail), { allow: allowed });
    }
    const bytes = method === "POST" ? await readBody(request, bytesMax) : null;
    const body: unknown =
      bytes && (bytes.length > 0 || verb !== "stop")
        ? JSON.parse(await jsonTextOf(headers, bytes, { ...store.limits, payloadBytes: bytesMax }))
        : {};
    const admit = async (access: ChatAccess): Promise<ChatCall> => {
      const by = callerOf(await authorize(new Request(url, { method, headers, body: bytes }), access), access);
      return { store, definition, workflow: definition.name, chatId: access.chatId, by };
    };

    if (segment === undefined) {
      const posted = readPosted(body);
      const call = await admit({ action: posted.kind === "approve" ? "approve" : "send", chatId: posted.chatId });
      return eventSource(
        store,
        await (posted.kind === "approve" ? approve(call, posted) : send(call, posted)),
        request,
        onError,
      );
    }
    const call = await admit({ action: verb === "stop" ? "stop" : "read", chatId: chatIdIn(segment) });
    if (verb === "stop") {
      const messageId = isRecord(body) ? body.messageId : undefined;
      return Response.json({
        stopped: await stop(call, messageId == null ? undefined : checkId(messageId, "messageId")),
      });
    }
    const chat = await StoredChat.read(call);
    if (verb === undefined) {
      const exchanges = (await chat?.shown()) ?? [];
      return Response.json({
        messages: exchanges.flatMap(({ message, answer }) => (answer ? [message, answer] : [message])),
      });
    }
    const underWay = await chat?.underWay();
    if (!chat || !underWay) return new Response(null, { status: 204 });
    return eventSource(store, { runId: chat.row.runId, ...underWay }, request, onError);
  }

  return async (request) => {
    const response = await route(request).catch((error: unknown) => errorResponse(error, onError));
    response.headers.set("cache-control", "no-store, no-transform");
    response.headers.set("x-content-type-options", "nosniff");
    return response;
  };
}
