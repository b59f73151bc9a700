import * as Context from "effect/Context";
import * as Effect from "effect/Effect";
import * as HttpRouter from "effect/http/HttpRouter";
import * as HttpServerRequest from "effect/http/HttpServerRequest";
import * as HttpApiMiddleware from "effect/http-api/HttpApiMiddleware";
import * as HttpApiSecurity from "effect/http-api/HttpApiSecurity";
import * as Layer from "effect/Layer";
import { checkFunction } from "../core/definition.ts";
import { refusal } from "../core/errors.ts";
import { INTERNAL_PREFIX, type StoreReader } from "../core/store/contract.ts";
import { unknownRun } from "../runtime/reading/load.ts";
import { readBody } from "../runtime/webhook/web.ts";
import { type Access, callerOf, tokenCheck } from "./access.ts";
import { jsonTextOf } from "./body.ts";
import type { ApiHandlerOptions } from "./options.ts";

/** Room for the fields around a payload. */
const ENVELOPE_BYTES = 64 * 1024;

/** The request as it came, with its base path. */
export const Original = Context.Reference<Request>("dacapo/http/Original", {
  defaultValue: () => new Request("about:blank"),
});

export type AccessOf = (params: Readonly<Record<string, string>>, store: StoreReader) => Access[] | Promise<Access[]>;

/** On every route behind the gate: what `authorize` must allow before the body is looked at. */
export class Needs extends Context.Service<Needs, AccessOf>()("dacapo/http/Needs") {}

export interface Visitor {
  /** Who `authorize` said is asking. */
  readonly by: string | undefined;
  /** For what only the body or the store can tell. Throws a 403. */
  readonly require: (access: Access) => Promise<unknown>;
}

export class Caller extends Context.Service<Caller, Visitor>()("dacapo/http/Caller") {}

/** Authorizes a request and reads its body, before anything is decoded. */
export class Gate extends HttpApiMiddleware.Service<Gate, { provides: Caller }>()("dacapo/http/Gate", {
  security: { bearer: HttpApiSecurity.bearer },
}) {}

export function gate({ store, token, authorize }: ApiHandlerOptions): Layer.Layer<Gate> {
  if (token === undefined && authorize === undefined) {
    throw refusal(
      "bad-request",
      "createApiHandler needs a token or an authorize function, since the API can read and cancel every run.",
    );
  }
  if (authorize !== undefined) checkFunction(authorize, "authorize");
  const checkToken = token === undefined ? undefined : tokenCheck(token);

  async function admit(request: Request, params: Parameters<AccessOf>[0], accessOf: AccessOf) {
    checkToken?.(request);
    const { url, method, headers } = request;
    const bytes = method === "POST" ? await readBody(request, store.limits.payloadBytes + ENVELOPE_BYTES) : null;
    const ask = async (access: Access) =>
      callerOf(authorize ? await authorize(new Request(url, { method, headers, body: bytes }), access) : true, access);
    const allowed = new Set<string>();
    let by: string | undefined;
    for (const access of await accessOf(params, store)) {
      by = (await ask(access)) ?? by;
      allowed.add(JSON.stringify(access));
    }
    if (params.runId?.startsWith(INTERNAL_PREFIX)) throw unknownRun(params.runId);
    const visitor: Visitor = { by, require: async (access) => allowed.has(JSON.stringify(access)) || ask(access) };
    const body = bytes && (await jsonTextOf(headers, bytes, store.limits));
    return { visitor, checked: new Request(url, { method, body, headers: { "content-type": "application/json" } }) };
  }

  return Layer.succeed(Gate, {
    bearer: (next, { endpoint }) =>
      Effect.gen(function* () {
        const request = yield* Original;
        const params = (yield* HttpRouter.params) as Record<string, string>;
        const accessOf = Context.getUnsafe(endpoint.annotations, Needs);
        const { visitor, checked } = yield* Effect.promise(() => admit(request, params, accessOf));
        return yield* next.pipe(
          Effect.provideService(Caller, visitor),
          Effect.provideService(HttpServerRequest.HttpServerRequest, HttpServerRequest.fromWeb(checked)),
        );
      }),
  });
}
