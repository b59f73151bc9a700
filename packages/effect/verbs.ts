import * as Effect from "effect/Effect";
import * as Stream from "effect/Stream";
import type { EventDefinition } from "../core/definition.ts";
import type { EventStore } from "../core/store/contract.ts";
import * as plain from "../dacapo/index.ts";
import type { CancelRunsOptions } from "../runtime/verbs/bulk.ts";
import { deliver, type Recipient } from "../runtime/verbs/deliver.ts";
import { type Publication, publish } from "../runtime/verbs/publish.ts";
import { type RunError, toRunError } from "./errors.ts";
import { Store } from "./layers.ts";

// Each is the verb of the same name in "dacapo", with the store taken from the context.

type Verb<Value> = Effect.Effect<Value, RunError, Store>;

function failWith(thrown: unknown): Effect.Effect<never, RunError> {
  const error = toRunError(thrown);
  return error ? Effect.fail(error) : Effect.die(thrown);
}

function withStore<Value>(call: (store: EventStore, signal: AbortSignal) => Promise<Value>): Verb<Value> {
  return Effect.flatMap(Store, (store) =>
    Effect.catch(Effect.tryPromise({ try: (signal) => call(store, signal), catch: (thrown) => thrown }), failWith),
  );
}

type Lifted<Plain> = Plain extends (store: never, ...rest: infer Rest) => Promise<infer Value>
  ? (...rest: Rest) => Verb<Value>
  : never;

const lift =
  <Rest extends unknown[], Value>(verb: (store: EventStore, ...rest: Rest) => Promise<Value>) =>
  (...rest: Rest) =>
    withStore((store) => verb(store, ...rest));

/** Interrupting it does not interrupt the run: the pass goes on until the run parks or ends. */
export function executeRun<Input, Output>(
  options: Omit<plain.ExecuteOptions<Input, Output>, "store">,
): Verb<plain.RunOutcome<Output>> {
  return withStore((store) => plain.executeRun({ ...options, store }));
}

export function startRun<Input>(
  options: Omit<plain.StartOptions<Input>, "store">,
): Verb<Awaited<ReturnType<typeof plain.startRun>>> {
  return withStore((store) => plain.startRun({ ...options, store } as plain.StartOptions<Input>));
}

export function startRuns<Input>(
  options: Omit<plain.StartRunsOptions<Input>, "store">,
): Verb<Awaited<ReturnType<typeof plain.startRuns>>> {
  return withStore((store) => plain.startRuns({ ...options, store }));
}

export function deliverEvent<Sent = unknown, Input = unknown>(
  run: Recipient,
  event: string | EventDefinition<unknown, Sent>,
  payload?: NoInfer<Sent>,
  options?: plain.DeliverOrStartOptions<Input>,
): Verb<plain.Delivery> {
  return withStore((store) => deliver(store, run, event, payload, options));
}

export function publishEvent<Sent = unknown>(
  event: string | EventDefinition<unknown, Sent>,
  payload?: NoInfer<Sent>,
  options?: plain.PublishOptions,
): Verb<Publication> {
  return withStore((store) => publish(store, event, payload, options));
}

export function cancelRuns(
  filters: plain.RunFilters,
  reason?: string,
  options?: Omit<CancelRunsOptions, "signal">,
): Verb<plain.BulkResult> {
  return withStore((store, signal) => plain.cancelRuns(store, filters, reason, { ...options, signal }));
}

export function retryRuns(
  filters: plain.RunFilters,
  options?: Omit<plain.BulkOptions, "signal">,
): Verb<plain.BulkResult> {
  return withStore((store, signal) => plain.retryRuns(store, filters, { ...options, signal }));
}

export function setSchedule<Input>(id: string, options: plain.SetScheduleOptions<Input>): Verb<void> {
  return withStore((store) => plain.setSchedule(store, id, options));
}

export function readStream<Value = unknown>(
  runId: string,
  options?: Omit<plain.ReadStreamOptions, "signal">,
): Stream.Stream<plain.StreamEntry<Value>, RunError, Store> {
  const reading = Effect.map(Store, (store) => {
    const stop = new AbortController();
    const entries = plain.readStream<Value>(store, runId, { ...options, signal: stop.signal });
    // A generator that is waiting for its next entry does not hear `return` until that has come.
    const iterator = { next: () => entries.next(), return: () => (stop.abort(), entries.return()) };
    return Stream.fromAsyncIterable({ [Symbol.asyncIterator]: () => iterator }, (thrown) => thrown);
  });
  return Stream.catch(Stream.unwrap(reading), (thrown) => Stream.fromEffect(failWith(thrown)));
}

export function waitForRun<Output = unknown>(
  runId: string,
  options?: { readonly timeout?: plain.Duration },
): Verb<plain.RunResult<Output>> {
  return withStore((store, signal) => plain.waitForRun<Output>(store, runId, { ...options, signal }));
}

export const getRun: Lifted<typeof plain.getRun> = lift(plain.getRun);
export const listRuns: Lifted<typeof plain.listRuns> = lift(plain.listRuns);
export const getHistory: Lifted<typeof plain.getHistory> = lift(plain.getHistory);
export const cancelRun: Lifted<typeof plain.cancelRun> = lift(plain.cancelRun);
export const retryRun: Lifted<typeof plain.retryRun> = lift(plain.retryRun);
export const completeSleep: Lifted<typeof plain.completeSleep> = lift(plain.completeSleep);
export const deleteRun: Lifted<typeof plain.deleteRun> = lift(plain.deleteRun);
export const purgeRuns: Lifted<typeof plain.purgeRuns> = lift(plain.purgeRuns);
export const countRuns: Lifted<typeof plain.countRuns> = lift(plain.countRuns);
export const listSchedules: Lifted<typeof plain.listSchedules> = lift(plain.listSchedules);
export const pauseSchedule: Lifted<typeof plain.pauseSchedule> = lift(plain.pauseSchedule);
export const resumeSchedule: Lifted<typeof plain.resumeSchedule> = lift(plain.resumeSchedule);
export const triggerSchedule: Lifted<typeof plain.triggerSchedule> = lift(plain.triggerSchedule);
export const deleteSchedule: Lifted<typeof plain.deleteSchedule> = lift(plain.deleteSchedule);
export const forkRun: Lifted<typeof plain.forkRun> = lift(plain.forkRun);
