import * as Context from "effect/Context";
import * as HttpApi from "effect/http-api/HttpApi";
import * as HttpApiEndpoint from "effect/http-api/HttpApiEndpoint";
import * as HttpApiGroup from "effect/http-api/HttpApiGroup";
import * as HttpApiMiddleware from "effect/http-api/HttpApiMiddleware";
import * as HttpApiSchema from "effect/http-api/HttpApiSchema";
import * as HttpApiSecurity from "effect/http-api/HttpApiSecurity";
import * as OpenApi from "effect/http-api/OpenApi";
import * as S from "effect/Schema";
import * as schemas from "./schemas.ts";

const { RunParams: params } = schemas;
const { status } = HttpApiSchema;

/** Who `authorize` said is asking. */
export class Caller extends Context.Service<Caller, { readonly by: string | undefined }>()("dacapo/http/Caller") {}

/** Authorizes a request and reads its body, before anything is decoded. */
export class Gate extends HttpApiMiddleware.Service<Gate, { provides: Caller }>()("dacapo/http/Gate", {
  security: { bearer: HttpApiSecurity.bearer },
}) {}

const summary = (text: string) => OpenApi.annotations({ summary: text });
const started = (created: boolean) => S.Struct({ created: S.Literal(created), runId: S.String });

const runs = HttpApiGroup.make("runs")
  .add(
    HttpApiEndpoint.get("list", "/runs", { query: schemas.RunsQuery, success: schemas.RunsPage }).annotateMerge(
      summary("List runs, newest first"),
    ),
    HttpApiEndpoint.post("start", "/runs", {
      payload: schemas.Start,
      success: [started(true).pipe(status(201)), started(false)],
    }).annotateMerge(summary("Queue a run, or find the one that has this id or key")),
    HttpApiEndpoint.get("read", "/runs/:runId", { params, success: schemas.RunDetail }).annotateMerge(
      summary("Read a run"),
    ),
    HttpApiEndpoint.get("history", "/runs/:runId/history", {
      params,
      query: schemas.HistoryQuery,
      success: schemas.HistoryPage,
    }).annotateMerge(summary("Read a run's log")),
    HttpApiEndpoint.post("deliver", "/runs/:runId/events", {
      params,
      payload: schemas.Delivery,
      success: S.Struct({ status: S.Literals(["accepted", "duplicate"]) }).pipe(status(202)),
    }).annotateMerge(summary("Deliver an event")),
    HttpApiEndpoint.post("cancel", "/runs/:runId/cancel", {
      params,
      payload: schemas.Cancellation,
      success: S.Struct({ status: S.Literal("accepted") }).pipe(status(202)),
    }).annotateMerge(summary("Cancel a run")),
    HttpApiEndpoint.post("retry", "/runs/:runId/retry", {
      params,
      payload: schemas.Retry,
      success: S.Struct({ status: S.Literal("accepted") }).pipe(status(202)),
    }).annotateMerge(summary("Retry a failed or blocked run")),
  )
  .middleware(Gate);

const service = HttpApiGroup.make("service").add(
  HttpApiEndpoint.get("health", "/health", { success: S.Struct({ status: S.Literal("ok") }) }).annotateMerge(
    summary("Check that the store answers"),
  ),
);

export const Api = HttpApi.make("dacapo")
  .add(runs, service)
  // A misspelt field, such as `forse`, would otherwise be dropped without a word.
  .annotate(HttpApi.PayloadParseOptions, { onExcessProperty: "error" })
  .annotate(HttpApi.QueryParseOptions, { onExcessProperty: "error" })
  .annotateMerge(OpenApi.annotations({ title: "dacapo", version: "1", description: "Manage durable workflow runs." }));

/** Answers may gain fields, so a generated client must not be told that they have no others. */
function leftOpen<Part>(part: Part): Part {
  return JSON.parse(JSON.stringify(part, (key, value) => (key === "additionalProperties" ? undefined : value))) as Part;
}

/** Errors do not go through the endpoints' schemas, since any route may meet any of the store's. */
export function openApiDocument(basePath: string): OpenApi.OpenAPISpec {
  const document = OpenApi.fromApi(Api);
  const content = { "application/problem+json": { schema: { $ref: "#/components/schemas/Problem" } } };
  for (const operation of Object.values(document.paths).flatMap((path) => [path.get ?? [], path.post ?? []].flat())) {
    const problem = { default: { description: "Problem details (RFC 9457)", content } };
    operation.responses = { ...leftOpen(operation.responses), ...problem };
  }
  return { ...document, components: leftOpen(document.components), servers: [{ url: basePath || "/" }] };
}
