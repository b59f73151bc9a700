import * as Cause from "effect/Cause";
import * as Context from "effect/Context";
import * as Effect from "effect/Effect";
import * as HttpRouter from "effect/http/HttpRouter";
import * as HttpServer from "effect/http/HttpServer";
import * as HttpServerError from "effect/http/HttpServerError";
import * as HttpServerResponse from "effect/http/HttpServerResponse";
import * as HttpApiBuilder from "effect/http-api/HttpApiBuilder";
import { HttpApiSchemaError } from "effect/http-api/HttpApiError";
import * as Layer from "effect/Layer";
import * as SchemaIssue from "effect/SchemaIssue";
import type { unhandled } from "effect/Types";
import { checkOptions } from "../core/definition.ts";
import { problem, quote } from "../core/errors.ts";
import { problemResponse } from "../runtime/webhook/web.ts";
import { Api, openApiDocument } from "./api.ts";
import { checkBasePath } from "./base-path.ts";
import { endpoints } from "./endpoints.ts";
import { gate, Original } from "./gate.ts";
import type { ApiHandlerOptions } from "./options.ts";
import { errorResponse, type Handler, logError } from "./responses.ts";

const OPTIONS = ["store", "workflows", "events", "token", "authorize", "basePath", "onError"];

/** The management API as a web-standard handler. It only writes to the store: workers run the workflows. */
export function createApiHandler(options: ApiHandlerOptions): (request: Request) => Promise<Response> {
  checkOptions(options, OPTIONS, "createApiHandler");
  const { onError = logError } = options;
  const basePath = checkBasePath(options.basePath ?? "");
  const routes = HttpApiBuilder.layer(Api).pipe(
    Layer.provide(endpoints(options)),
    Layer.provide(gate(options)),
    Layer.provide(HttpServer.layerServices),
  );
  // Endpoints fail only with defects, so the one error of the router's own is that it found no route.
  const problems = HttpRouter.use((router) =>
    router.addGlobalMiddleware<unhandled, never>((route) =>
      Effect.catchCause(route, (cause) =>
        Effect.map(Original, (request) => HttpServerResponse.fromWeb(responseTo(Cause.squash(cause), request))),
      ),
    ),
  );
  const { handler } = HttpRouter.toWebHandler(Layer.merge(routes, problems), {
    disableLogger: true,
    // Ids are case-sensitive and may hold anything; their length is the schema's to refuse, with a reason.
    routerConfig: { caseSensitive: true, maxParamLength: Number.MAX_SAFE_INTEGER, useSemicolonDelimiter: false },
  });

  function responseTo(error: unknown, request: Request): Response {
    if (HttpApiSchemaError.is(error) && error.kind !== "Body") return problemResponse(invalidRequest(error));
    if (!HttpServerError.isHttpServerError(error)) return errorResponse(error, onError);
    return noRoute(request, basePath);
  }

  const route: Handler = async (request) => {
    const url = new URL(request.url);
    if (!url.pathname.startsWith(`${basePath}/`)) return noRoute(request, basePath);
    url.pathname = url.pathname.slice(basePath.length);
    if (url.pathname === "/openapi.json" && request.method === "GET") return Response.json(openApiDocument(basePath));
    const { method, headers } = request;
    return handler(new Request(url, { method, headers }), Context.make(Original, request));
  };

  return async (request) => {
    const response = await route(request);
    response.headers.set("cache-control", "no-store");
    response.headers.set("x-content-type-options", "nosniff");
    return response;
  };
}

const formatIssues = SchemaIssue.makeFormatterStandardSchemaV1();

function invalidRequest({ kind, cause }: HttpApiSchemaError) {
  const [issue] = formatIssues(cause.issue).issues;
  const part = kind === "Payload" ? "body" : kind === "Query" ? "query" : "path";
  const [first] = issue?.path ?? [];
  const field = first === undefined ? "" : `, at ${quote(String(typeof first === "object" ? first.key : first))}`;
  const why = issue?.message.slice(0, 300).replace("Expected no excess property", "There is no such field");
  return problem("bad-request", `The ${part} is invalid${field}: ${why}. /openapi.json describes each route.`);
}

function noRoute({ method, url }: Request, basePath: string): Response {
  const { pathname } = new URL(url);
  const allowed = Object.values(Api.groups)
    .flatMap((group) => Object.values(group.endpoints) as { path: string; method: string }[])
    .concat({ path: "/openapi.json", method: "GET" })
    .filter(({ path }) => new RegExp(`^${basePath}${path.replace(/:\w+/, "[^/]+")}$`).test(pathname))
    .map((endpoint) => endpoint.method);
  if (allowed.length > 0 && !allowed.includes(method)) {
    const detail = `${quote(pathname)} does not take ${method}. Use ${allowed.join(" or ")}.`;
    return problemResponse(problem("method-not-allowed", detail), { allow: allowed.join(", ") });
  }
  const remedy = `See ${basePath}/openapi.json, percent-encode run ids, and set basePath if the API is under a prefix.`;
  return problemResponse(problem("not-found", `There is no route ${quote(pathname)}. ${remedy}`));
}
