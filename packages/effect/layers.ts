import * as Context from "effect/Context";
import * as Effect from "effect/Effect";
import * as Layer from "effect/Layer";
import type { EventStore } from "../core/store/contract.ts";
import type { Duration } from "../core/time.ts";
import type { SchedulerOptions } from "../runtime/scheduler/options.ts";
import { Scheduler } from "../runtime/scheduler/scheduler.ts";

/** The store that the verbs use. */
export class Store extends Context.Service<Store, EventStore>()("dacapo/Store") {}

/** Opens a store, and closes it with the layer. */
export function storeLayer(open: () => EventStore): Layer.Layer<Store> {
  return Layer.effect(
    Store,
    Effect.acquireRelease(Effect.sync(open), (store) => Effect.promise(() => store.close())),
  );
}

/** Runs a scheduler for as long as the layer lives, and then stops it with `grace`. */
export function schedulerLayer({
  grace,
  ...options
}: Omit<SchedulerOptions, "store"> & { readonly grace?: Duration }): Layer.Layer<never, never, Store> {
  const started = Effect.map(Store, (store) => new Scheduler({ ...options, store }).start());
  return Layer.effectDiscard(
    Effect.acquireRelease(started, (scheduler) => Effect.promise(() => scheduler.stop({ grace }))),
  );
}
