import * as Context from "effect/Context";
import * as HttpApi from "effect/http-api/HttpApi";
import * as HttpApiEndpoint from "effect/http-api/HttpApiEndpoint";
import * as HttpApiGroup from "effect/http-api/HttpApiGroup";
import * as HttpApiSchema from "effect/http-api/HttpApiSchema";
import * as OpenApi from "effect/http-api/OpenApi";
import * as S from "effect/Schema";
import { parseApprovalId } from "../approvals/ids.ts";
import { scheduleRunId } from "../runtime/schedules/row.ts";
import { getRun } from "../runtime/verbs/inspect.ts";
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

const delivery = { payload: schemas.Delivery, success: schemas.Receipt.pipe(status(202)) };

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
    HttpApiEndpoint.get("stream", "/runs/:runId/stream", {
      params,
      query: schemas.StreamQuery,
      success: S.String.pipe(HttpApiSchema.asText({ contentType: "text/event-stream" })),
    }).annotateMerge(about("Follow a run's stream, as server-sent events", onRun("read"))),
    HttpApiEndpoint.post("deliver", "/runs/:runId/events", { params, ...delivery }).annotateMerge(
      about("Deliver an event", onRun("deliver")),
    ),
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
    // A fork copies what its source recorded, and does its later steps again.
    HttpApiEndpoint.post("fork", "/runs/:runId/fork", {
      params,
      payload: schemas.Fork,
      success: schemas.RunRef.pipe(status(201)),
    }).annotateMerge(about("Start a new run from a step of this one", onRun("read", "retry", "start"))),
    HttpApiEndpoint.get("count", "/counts", { query: schemas.CountQuery, success: schemas.Counts }).annotateMerge(
      about("Count runs by status", onRun("list")),
    ),
    HttpApiEndpoint.post("cancelMany", "/bulk/cancel", {
      payload: schemas.BulkCancellation,
      success: schemas.BulkResult,
    }).annotateMerge(about("Cancel every run that matches", onRun("list"))),
    HttpApiEndpoint.post("retryMany", "/bulk/retry", {
      payload: schemas.BulkRetry,
      success: schemas.BulkResult,
    }).annotateMerge(about("Retry every run that matches", onRun("list"))),
  )
  .middleware(Gate);

const onHolder: AccessOf = async ({ key = "" }, store) => {
  const holder = await getRun(store, { key });
  return [{ action: "deliver", ...(holder && { runId: holder.runId }), key }];
};

const events = HttpApiGroup.make("events")
  .add(
    HttpApiEndpoint.post("deliverByKey", "/keys/:key/events", { params: schemas.KeyParams, ...delivery }).annotateMerge(
      about("Deliver an event to the run that holds a key", onHolder),
    ),
    HttpApiEndpoint.post("publish", "/publications", {
      payload: schemas.Publication,
      success: schemas.Published,
    }).annotateMerge(about("Deliver an event to every run that waits for it", onRun("list"))),
  )
  .middleware(Gate);

/** A schedule is kept in a run of its own, which a rule that knows only runs can allow or refuse. */
const onSchedule =
  (...actions: Access["action"][]): AccessOf =>
  ({ scheduleId = "" }) =>
    actions.map((action) => ({ action, ...(action !== "start" && { runId: scheduleRunId(scheduleId) }), scheduleId }));

const schedule = { params: schemas.ScheduleParams, success: S.Struct({ paused: S.Boolean }) };

const schedules = HttpApiGroup.make("schedules")
  .add(
    HttpApiEndpoint.get("list", "/schedules", {
      query: schemas.PageQuery,
      success: schemas.SchedulesPage,
    }).annotateMerge(about("List schedules", onRun("list"))),
    HttpApiEndpoint.post("pause", "/schedules/:scheduleId/pause", schedule).annotateMerge(
      about("Pause a schedule", onSchedule("cancel")),
    ),
    HttpApiEndpoint.post("resume", "/schedules/:scheduleId/resume", schedule).annotateMerge(
      about("Resume a schedule", onSchedule("retry", "start")),
    ),
    HttpApiEndpoint.post("trigger", "/schedules/:scheduleId/trigger", {
      ...schedule,
      success: schemas.RunRef.pipe(status(201)),
    }).annotateMerge(about("Start one run of a schedule now", onSchedule("retry", "start"))),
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
  .add(runs, events, schedules, approvals, service)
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
