import * as Context from "effect/Context";
import * as HttpApi from "effect/http-api/HttpApi";
import * as HttpApiEndpoint from "effect/http-api/HttpApiEndpoint";
import * as HttpApiGroup from "effect/http-api/HttpApiGroup";
import * as HttpApiSchema from "effect/http-api/HttpApiSchema";
import * as OpenApi from "effect/http-api/OpenApi";
import * as S from "effect/Schema";
import { parseApprovalId } from "../approvals/ids.ts";
import type { Access } from "./access.ts";
import { type AccessOf, Gate, Needs } from "./gate.ts";
import * as schemas from "./schemas.ts";

const { RunParams: params } = schemas;
const { status } = HttpApiSchema;

const summary = (text: string) => OpenApi.annotations({ summary: text });
const about = (text: string, needs: AccessOf) => Context.add(summary(text), Needs, needs);

/** Asks for each action, on the run that the path names. */
const onRun =
  (...actions: Access["action"][]): AccessOf =>
  ({ runId }) =>
    actions.map((action) =>
      action === "list" || action === "start" ? { action } : { action, runId: runId as string },
    );

const started = (created: boolean) => S.Struct({ created: S.Literal(created), runId: S.String });

const runs = HttpApiGroup.make("runs")
  .add(
    HttpApiEndpoint.get("list", "/runs", { query: schemas.RunsQuery, success: schemas.RunsPage }).annotateMerge(
      about("List runs, newest first", onRun("list")),
    ),
    HttpApiEndpoint.post("start", "/runs", {
      payload: schemas.Start,
      success: [started(true).pipe(status(201)), started(false)],
    }).annotateMerge(about("Queue a run, or find the one that has this id or key", onRun("start"))),
    HttpApiEndpoint.get("read", "/runs/:runId", { params, success: schemas.RunDetail }).annotateMerge(
      about("Read a run", onRun("read")),
    ),
    HttpApiEndpoint.get("history", "/runs/:runId/history", {
      params,
      query: schemas.HistoryQuery,
      success: schemas.HistoryPage,
    }).annotateMerge(about("Read a run's log", onRun("read"))),
    HttpApiEndpoint.post("deliver", "/runs/:runId/events", {
      params,
      payload: schemas.Delivery,
      success: schemas.Receipt.pipe(status(202)),
    }).annotateMerge(about("Deliver an event", onRun("deliver"))),
    HttpApiEndpoint.post("cancel", "/runs/:runId/cancel", {
      params,
      payload: schemas.Cancellation,
      success: S.Struct({ status: S.Literal("accepted") }).pipe(status(202)),
    }).annotateMerge(about("Cancel a run", onRun("cancel"))),
    HttpApiEndpoint.post("retry", "/runs/:runId/retry", {
      params,
      payload: schemas.Retry,
      success: S.Struct({ status: S.Literal("accepted") }).pipe(status(202)),
    }).annotateMerge(about("Retry a failed or blocked run", onRun("retry"))),
  )
  .middleware(Gate);

const approvals = HttpApiGroup.make("approvals")
  .add(
    HttpApiEndpoint.get("list", "/approvals", {
      query: schemas.ApprovalsQuery,
      success: schemas.ApprovalsPage,
    }).annotateMerge(about("List the approvals that wait for a decision", onRun("list"))),
    HttpApiEndpoint.post("decide", "/approvals/:id/decision", {
      params: { id: S.String },
      payload: schemas.Decision,
      success: schemas.Receipt.pipe(status(202)),
    }).annotateMerge(
      about("Approve or reject", ({ id = "" }) => [
        { action: "deliver", runId: parseApprovalId(id).runId, approvalId: id },
      ]),
    ),
  )
  .middleware(Gate);

const service = HttpApiGroup.make("service").add(
  HttpApiEndpoint.get("health", "/health", { success: S.Struct({ status: S.Literal("ok") }) }).annotateMerge(
    summary("Check that the store answers"),
  ),
);

export const Api = HttpApi.make("dacapo")
  .add(runs, approvals, service)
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
