import { randomUUID } from "node:crypto";
import type { WorkflowDefinition } from "../../core/definition.ts";
import { quote, refusal, show } from "../../core/errors.ts";
import { checkOwnId } from "../../core/ids.ts";
import { type RunStart, runFrom } from "../../core/row/start.ts";
import { type RunTerms, termsOf } from "../../core/row/terms.ts";
import type { EventStore, NewRun, Tags } from "../../core/store/contract.ts";
import { type Clock, type Instant, parseDuration, parseInstant } from "../../core/time.ts";
import { encodeValue } from "../../core/values/codec.ts";
import { DEFAULT_LEASE_MS } from "../pass/claim.ts";
import { traceparentOf } from "../telemetry/spans.ts";
import { checkStore, nowOf } from "./store.ts";

export function checkClock(clock: Clock | undefined): Clock | undefined {
  if (clock === undefined || (typeof clock?.now === "function" && Number.isFinite(clock.now()))) return clock;
  throw refusal("bad-request", `The clock is ${show(clock)}. Pass an object whose now() returns epoch milliseconds.`);
}

export function checkLease(leaseMs: number = DEFAULT_LEASE_MS): number {
  const ms = parseDuration(leaseMs, "leaseMs");
  if (ms > 0) return ms;
  throw refusal("bad-request", `leaseMs is ${show(leaseMs)}. Pass 1 or more; the default is ${DEFAULT_LEASE_MS}.`);
}

export interface StartArguments {
  readonly runId: string;
  readonly store: EventStore;
  readonly input?: unknown;
  readonly key?: string | undefined;
  readonly startAt?: Instant | undefined;
  readonly priority?: number | undefined;
  readonly tags?: Tags | undefined;
}

/** Encodes the input, and applies the workflow's options to it. */
export async function prepareTerms(
  definition: WorkflowDefinition,
  { store, input, priority, tags }: Omit<StartArguments, "runId">,
): Promise<RunTerms> {
  const subject = () => `input of ${quote(definition.name)}`;
  const encoded = await encodeValue(input, definition.options.input, subject, store.limits);
  return termsOf(definition, { input: encoded, features: store.features, priority, tags });
}

export function startOf({ runId, store, key, startAt }: StartArguments, clock: Clock | undefined): RunStart {
  return {
    runId,
    nonce: randomUUID(),
    key,
    traceparent: traceparentOf(),
    now: nowOf(store, clock),
    features: store.features,
    startAt: startAt === undefined ? undefined : parseInstant(startAt, "startAt"),
  };
}

export async function prepareRun(
  definition: WorkflowDefinition,
  given: StartArguments,
  clock: Clock | undefined,
): Promise<NewRun> {
  return runFrom(await prepareTerms(definition, given), startOf(given, clock));
}

export function checkStart({ runId, store, key }: StartArguments): void {
  checkOwnId(runId, "run id");
  checkStore(store);
  if (key !== undefined) checkOwnId(key, "key");
}
