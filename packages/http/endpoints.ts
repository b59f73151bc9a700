import { randomUUID } from "node:crypto";
import * as Effect from "effect/Effect";
import * as HttpApiBuilder from "effect/http-api/HttpApiBuilder";
import * as Layer from "effect/Layer";
import { decideApproval, listApprovals } from "../approvals/index.ts";
import {
  type EventDefinition,
  indexWorkflows,
  isEventDefinition,
  type WorkflowDefinition,
} from "../core/definition.ts";
import { quote, refusal } from "../core/errors.ts";
import { fromPlainJson } from "../core/values/plain-json.ts";
import { cancelRun, listRuns, retryRun, startRun } from "../dacapo/index.ts";
import { deliver } from "../runtime/verbs/deliver.ts";
import { checkStore } from "../runtime/verbs/store.ts";
import { Api } from "./api.ts";
import { Caller } from "./gate.ts";
import type { EndpointOptions } from "./options.ts";
import { readHistoryPage, readRun } from "./reading.ts";
import { EVENTS_PER_PAGE } from "./schemas.ts";
import { parseTagPairs } from "./tag-pairs.ts";

const HEALTH_TIMEOUT = "5 seconds";
const ACCEPTED = { status: "accepted" } as const;

function indexEvents(events: readonly EventDefinition[]): ReadonlyMap<string, EventDefinition> {
  if (Array.isArray(events) && events.every(isEventDefinition)) return new Map(events.map((each) => [each.name, each]));
  throw refusal("bad-request", "events must be an array of what defineEvent(name, schema) returns.");
}

/** A rejection becomes a defect here, which the handler turns into problem details in one place. */
export function endpoints({ store, workflows = [], events = [] }: EndpointOptions) {
  checkStore(store);
  const workflowsByName = indexWorkflows(workflows);
  const eventsByName = indexEvents(events);

  function findWorkflow(name: string): WorkflowDefinition<unknown> {
    const found = workflowsByName.get(name);
    if (found) return found as WorkflowDefinition<unknown>;
    const known = [...workflowsByName.keys()].map(quote).join(", ");
    const remedy = known ? `Use one of ${known}.` : "It was given no workflows.";
    throw refusal("not-found", `This server cannot start the workflow ${quote(name)}. ${remedy}`);
  }

  const runs = HttpApiBuilder.group(Api, "runs", (handlers) =>
    handlers.handleAll({
      list: ({ query }) => Effect.promise(() => listRuns(store, query)),
      read: ({ params }) => Effect.promise(() => readRun(store, params.runId)),
      history: ({ params, query }) =>
        Effect.promise(() => readHistoryPage(store, params.runId, query.limit ?? EVENTS_PER_PAGE, query.after)),
      start: ({ payload: { workflow, runId = randomUUID(), input, ...rest } }) =>
        Effect.promise(async () => {
          const found = findWorkflow(workflow);
          return startRun({
            ...rest,
            store,
            workflow: found,
            runId,
            input: await fromPlainJson(input, found.options.input),
          });
        }),
      deliver: ({ params, payload: { name, payload, ...options } }) =>
        Caller.use(({ by = options.by }) => {
          const event = eventsByName.get(name);
          return Effect.promise(async () =>
            deliver(store, params.runId, event ?? name, await fromPlainJson(payload, event?.schema), {
              ...options,
              by,
            }),
          );
        }),
      cancel: ({ params, payload: { reason, ...options } }) =>
        Effect.promise(() => cancelRun(store, params.runId, reason, options)).pipe(Effect.as(ACCEPTED)),
      retry: ({ params, payload }) =>
        Effect.promise(() => retryRun(store, params.runId, payload)).pipe(Effect.as(ACCEPTED)),
    }),
  );

  const approvals = HttpApiBuilder.group(Api, "approvals", (handlers) =>
    handlers.handleAll({
      list: ({ query: { tag, ...query } }) =>
        Effect.promise(async () => listApprovals(store, { ...query, tags: parseTagPairs(tag) })),
      decide: ({ params, payload }) =>
        Caller.use(({ by = payload.by }) =>
          Effect.promise(async () => {
            if (by !== undefined) return decideApproval(store, params.id, { ...payload, by });
            throw refusal(
              "bad-request",
              'A decision needs the name of who makes it. Send "by", or return it from authorize.',
            );
          }),
        ),
    }),
  );

  const health = Effect.tryPromise(() => store.get("health")).pipe(
    Effect.timeout(HEALTH_TIMEOUT),
    Effect.as({ status: "ok" } as const),
    Effect.mapError((error) => refusal("store-unavailable", "The health check failed.", error.cause ?? error)),
    Effect.orDie,
  );

  return Layer.mergeAll(
    runs,
    approvals,
    HttpApiBuilder.group(Api, "service", (handlers) => handlers.handle("health", () => health)),
  );
}
