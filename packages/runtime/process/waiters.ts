import type { FinalEvent } from "../../core/log/events.ts";
import type { EventStore } from "../../core/store/contract.ts";

/** Is told that a run may have finished, and how, if it did so in this process. */
type Waiter = (final?: FinalEvent) => void;

interface Waiters {
  readonly byRun: Map<string, Set<Waiter>>;
  readonly unsubscribe: (() => void) | undefined;
}

const waitersByStore = new WeakMap<EventStore, Waiters>();

export const runsAwaited = (store: EventStore): number => waitersByStore.get(store)?.byRun.size ?? 0;

/** Hands a durable result to this process's waiters. They get it even if the run's retention is 0. */
export function announce(store: EventStore, runId: string, final: FinalEvent): void {
  for (const tell of waitersByStore.get(store)?.byRun.get(runId) ?? []) tell(structuredClone(final));
}

/** Returns the function that takes the waiter off again. A store's waiters share one subscription. */
export function addWaiter(store: EventStore, runId: string, waiter: Waiter): () => void {
  let waiters = waitersByStore.get(store);
  if (!waiters) {
    const byRun = new Map<string, Set<Waiter>>();
    const unsubscribe = store.subscribe?.((notice) => {
      if (notice.kind !== "finished") return;
      const told = notice.runId === undefined ? byRun.values() : [byRun.get(notice.runId) ?? []];
      for (const ofRun of told) for (const tell of ofRun) tell();
    });
    waitersByStore.set(store, (waiters = { byRun, unsubscribe }));
  }
  const { byRun, unsubscribe } = waiters;
  const ofRun = byRun.get(runId) ?? new Set();
  byRun.set(runId, ofRun.add(waiter));
  return () => {
    ofRun.delete(waiter);
    if (ofRun.size === 0) byRun.delete(runId);
    if (byRun.size > 0) return;
    waitersByStore.delete(store);
    unsubscribe?.();
  };
}
