import * as Effect from "effect/Effect";
import type { EventDefinition } from "../core/definition.ts";
import type { EventStore } from "../core/store/contract.ts";
import * as plain from "../dacapo/index.ts";
import { deliver } from "../runtime/verbs/deliver.ts";
import { type RunError, toRunError } from "./errors.ts";
import { Store } from "./layers.ts";

// Each is the verb of the same name in "dacapo", with the store taken from the context.

type Verb<Value> = Effect.Effect<Value, RunError, Store>;

function withStore<Value>(call: (store: EventStore, signal: AbortSignal) => Promise<Value>): Verb<Value> {
  return Effect.flatMap(Store, (store) =>
    Effect.catch(Effect.tryPromise({ try: (signal) => call(store, signal), catch: (thrown) => thrown }), (thrown) => {
      const error = toRunError(thrown);
      return error ? Effect.fail(error) : Effect.die(thrown);
    }),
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

export function deliverEvent<Sent = unknown>(
  runId: string,
  event: string | EventDefinition<unknown, Sent>,
  payload?: NoInfer<Sent>,
  options?: plain.DeliverOptions,
): Verb<plain.Delivery> {
  return withStore((store) => deliver(store, runId, event, payload, options));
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
