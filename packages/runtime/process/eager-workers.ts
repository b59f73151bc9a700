import type { CreateResult, EventStore, NewRun } from "../../core/store/contract.ts";

/** A started scheduler with nothing waiting. Each call gives `undefined` if it does not want the run just now. */
export interface EagerWorker {
  /** Creates the run, already claimed. */
  create(run: NewRun): Promise<CreateResult> | undefined;
  /** Claims a run behind the append that was just sent to it. Resolves to whether it got the run, and never rejects. */
  claimWoken(runId: string): Promise<boolean> | undefined;
}

const byStore = new WeakMap<EventStore, Set<EagerWorker>>();

/** Returns the function that takes it off again. */
export function addEagerWorker(store: EventStore, worker: EagerWorker): () => void {
  const workers = byStore.get(store) ?? new Set();
  byStore.set(store, workers.add(worker));
  return () => void workers.delete(worker);
}

/** The first answer to `offer` from this process's workers on the store. */
export function offerEagerly<Answer>(
  store: EventStore,
  offer: (worker: EagerWorker) => Answer | undefined,
): Answer | undefined {
  for (const worker of byStore.get(store) ?? []) {
    const answer = offer(worker);
    if (answer) return answer;
  }
  return undefined;
}
