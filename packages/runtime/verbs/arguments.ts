import { randomUUID } from "node:crypto";
import type { WorkflowDefinition } from "../../core/definition.ts";
import { quote, refusal, show } from "../../core/errors.ts";
import { checkId } from "../../core/limits.ts";
import { newRun } from "../../core/row/start.ts";
import type { EventStore, NewRun } from "../../core/store/contract.ts";
import { type Clock, parseDuration } from "../../core/time.ts";
import { encodeValue } from "../../core/values/codec.ts";
import { DEFAULT_LEASE_MS } from "../pass/claim.ts";
import { traceparentOf } from "../telemetry/spans.ts";
import { checkStore } from "./store.ts";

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
}

export async function prepareRun(
  definition: WorkflowDefinition,
  { runId, store, input, key }: StartArguments,
  clock: Clock | undefined,
): Promise<NewRun> {
  const traceparent = traceparentOf();
  const subject = () => `input of ${quote(definition.name)}`;
  return newRun(definition, {
    runId,
    input: await encodeValue(input, definition.options.input, subject, store.limits),
    nonce: randomUUID(),
    key,
    traceparent,
    now: Math.floor(clock ? clock.now() : Date.now()),
  });
}

export function checkStart({ runId, store, key }: StartArguments): void {
  checkId(runId, "run id");
  checkStore(store);
  if (key !== undefined) checkId(key, "key");
}
