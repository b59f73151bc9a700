import { randomUUID } from "node:crypto";
import * as Effect from "effect/Effect";
import * as HttpServerResponse from "effect/http/HttpServerResponse";
import * as HttpApiBuilder from "effect/http-api/HttpApiBuilder";
import * as Layer from "effect/Layer";
import { decideApproval, listApprovals } from "../approvals/index.ts";
import { refusal, WorkflowError } from "../core/errors.ts";
import * as verbs from "../dacapo/index.ts";
import { type Admit, cancelEach, retryEach } from "../runtime/verbs/bulk.ts";
import { deliver, type Recipient } from "../runtime/verbs/deliver.ts";
import { publish } from "../runtime/verbs/publish.ts";
import { checkStore } from "../runtime/verbs/store.ts";
import type { Access } from "./access.ts";
import { Api } from "./api.ts";
import { Definitions } from "./definitions.ts";
import { Caller, Original, type Visitor } from "./gate.ts";
import type { ApiHandlerOptions } from "./options.ts";
import { readHistoryPage, readRun } from "./reading.ts";
import { logError } from "./responses.ts";
import { type Delivery, EVENTS_PER_PAGE } from "./schemas.ts";
import { streamResponse } from "./server-sent-events.ts";
import { parseTagPairs } from "./tag-pairs.ts";

const HEALTH_TIMEOUT = "5 seconds";
const ACCEPTED = { status: "accepted" } as const;

/** A rejection becomes a defect here, which the handler turns into problem details in one place. */
const answer = <Value>(work: (visitor: Visitor) => Promise<Value>) =>
  Caller.use((visitor) => Effect.promise(async () => work(visitor)));

const withTags = <Query extends { readonly tag?: readonly string[] }>({ tag, ...query }: Query) => ({
  ...query,
  tags: parseTagPairs(tag),
});

/** Acts on the runs that `authorize` allows, and counts the others. If it allows none, that is the answer. */
async function onAllowedRuns<Result extends { readonly skipped?: number; readonly delivered?: number }>(
  visitor: Visitor,
  action: Access["action"],
  work: (admit: Admit) => Promise<Result>,
) {
  let [allowed, forbidden] = [0, 0];
  let denial: unknown;
  const result = await work(async (runId) => {
    try {
      await visitor.require({ action, runId });
      return ++allowed > 0;
    } catch (error) {
      if (!(error instanceof WorkflowError) || ![401, 403, 404].includes(error.problem.status)) throw error;
      denial = error;
      forbidden++;
      return false;
    }
  });
  if (forbidden > 0 && allowed === 0) throw denial;
  // The verbs count a run that was not admitted as skipped.
  return { ...result, ...(result.skipped !== undefined && { skipped: result.skipped - forbidden }), forbidden };
}

export function endpoints(options: ApiHandlerOptions) {
  const { store, onError = logError } = options;
  checkStore(store);
  const definitions = new Definitions(options);

  async function send(visitor: Visitor, to: Recipient, { name, payload, start, ...rest }: typeof Delivery.Type) {
    // A run that ends first hands the event to a new one, so this may start a run even where there is one now.
    if (start) await visitor.require({ action: "start" });
    const sending = {
      ...rest,
      by: visitor.by ?? rest.by,
      start: start && (await definitions.start(start.workflow, start.input)),
    };
    const admit = async (runId: string | undefined) => {
      if (runId !== undefined) await visitor.require({ action: "deliver", runId, ...(typeof to === "object" && to) });
    };
    return deliver(store, to, ...(await definitions.event(name, payload)), sending, admit);
  }

  const runs = HttpApiBuilder.group(Api, "runs", (handlers) =>
    handlers.handleAll({
      list: ({ query }) => answer(() => verbs.listRuns(store, withTags(query))),
      count: ({ query }) => answer(async () => ({ counts: await verbs.countRuns(store, withTags(query)) })),
      read: ({ params }) => answer(() => readRun(store, params.runId)),
      history: ({ params, query }) =>
        answer(() => readHistoryPage(store, params.runId, query.limit ?? EVENTS_PER_PAGE, query.after)),
      stream: ({ params, query }) =>
        Effect.flatMap(Original, ({ headers }) =>
          answer(async () => {
            const after = headers.get("last-event-id") || query.after;
            return HttpServerResponse.fromWeb(await streamResponse(store, params.runId, after, onError));
          }),
        ),
      start: ({ payload: { workflow, input, runId = randomUUID(), ...rest } }) =>
        answer(async () => verbs.startRun({ ...rest, ...(await definitions.start(workflow, input)), store, runId })),
      deliver: ({ params, payload }) => answer((visitor) => send(visitor, params.runId, payload)),
      cancel: ({ params, payload: { reason, ...rest } }) =>
        answer(() => verbs.cancelRun(store, params.runId, reason, rest).then(() => ACCEPTED)),
      retry: ({ params, payload }) => answer(() => verbs.retryRun(store, params.runId, payload).then(() => ACCEPTED)),
      fork: ({ params, payload: { step, n = 0, runId } }) =>
        answer(() => verbs.forkRun(store, params.runId, { from: { step, n }, runId })),
      cancelMany: ({ payload: { filters, reason, force } }) =>
        answer((visitor) =>
          onAllowedRuns(visitor, "cancel", (admit) => cancelEach(store, filters, reason, { force, admit })),
        ),
      retryMany: ({ payload }) =>
        answer((visitor) => onAllowedRuns(visitor, "retry", (admit) => retryEach(store, payload.filters, { admit }))),
    }),
  );

  const events = HttpApiBuilder.group(Api, "events", (handlers) =>
    handlers.handleAll({
      deliverByKey: ({ params, payload }) => answer((visitor) => send(visitor, { key: params.key }, payload)),
      publish: ({ payload: { name, payload, by, ...rest } }) =>
        answer(async (visitor) => {
          const event = await definitions.event(name, payload);
          return onAllowedRuns(visitor, "deliver", (admit) =>
            publish(store, ...event, rest, { by: visitor.by ?? by, admit }),
          );
        }),
    }),
  );

  const schedules = HttpApiBuilder.group(Api, "schedules", (handlers) =>
    handlers.handleAll({
      list: ({ query }) => answer(() => verbs.listSchedules(store, query)),
      pause: ({ params }) => answer(() => verbs.pauseSchedule(store, params.scheduleId).then(() => ({ paused: true }))),
      resume: ({ params }) =>
        answer(() => verbs.resumeSchedule(store, params.scheduleId).then(() => ({ paused: false }))),
      trigger: ({ params }) => answer(() => verbs.triggerSchedule(store, params.scheduleId)),
    }),
  );

  const approvals = HttpApiBuilder.group(Api, "approvals", (handlers) =>
    handlers.handleAll({
      list: ({ query }) => answer(() => listApprovals(store, withTags(query))),
      decide: ({ params, payload }) =>
        answer(({ by = payload.by }) => {
          if (by !== undefined) return decideApproval(store, params.id, { ...payload, by });
          throw refusal(
            "bad-request",
            'A decision needs the name of who makes it. Send "by", or return it from authorize.',
          );
        }),
    }),
  );

  const health = Effect.tryPromise(() => store.get("health")).pipe(
    Effect.timeout(HEALTH_TIMEOUT),
    Effect.as({ status: "ok" } as const),
    Effect.mapError((error) => refusal("store-unavailable", "The health check failed.", error.cause ?? error)),
    Effect.orDie,
  );
  const service = HttpApiBuilder.group(Api, "service", (handlers) => handlers.handle("health", () => health));

  return Layer.mergeAll(runs, events, schedules, approvals, service);
}
