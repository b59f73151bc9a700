import { checkOptions } from "../../core/definition.ts";
import { quote, refusal } from "../../core/errors.ts";
import { checkId } from "../../core/limits.ts";
import type { FinalEvent } from "../../core/log/events.ts";
import type { EventStore } from "../../core/store/contract.ts";
import { type Duration, parseDuration } from "../../core/time.ts";
import { Alarm } from "../process/alarm.ts";
import { loadFinal, unknownRun } from "../reading/load.ts";
import { resultOf } from "../reading/outcome.ts";
import { retryTransient } from "../process/retry-transient.ts";
import { afterMs } from "../process/timers.ts";
import type { RunResult } from "../types.ts";
import { checkStore } from "./store.ts";

const POLL_MS_FIRST = 50;
const POLL_MS_MAX = 1000;
const POLL_MS_A_WAITER = 5;

interface Waiter {
  readonly lookAgain: Alarm;
  final?: FinalEvent;
}

interface Waiters {
  readonly byRun: Map<string, Set<Waiter>>;
  readonly unsubscribe: (() => void) | undefined;
}

const waitersByStore = new WeakMap<EventStore, Waiters>();

/** Hands a durable result to this process's waiters. They get it even if the run's retention is 0. */
export function announce(store: EventStore, runId: string, final: FinalEvent): void {
  for (const waiter of waitersByStore.get(store)?.byRun.get(runId) ?? []) {
    waiter.final ??= structuredClone(final);
    waiter.lookAgain.ringIn(0);
  }
}

/** Returns the function that takes the waiter off again. A store's waiters share one subscription. */
function enlist(store: EventStore, runId: string, waiter: Waiter): () => void {
  let waiters = waitersByStore.get(store);
  if (!waiters) {
    const byRun = new Map<string, Set<Waiter>>();
    const unsubscribe = store.subscribe?.((notice) => {
      if (notice.kind !== "finished") return;
      const told = notice.runId === undefined ? byRun.values() : [byRun.get(notice.runId) ?? []];
      for (const ofRun of told) for (const { lookAgain } of ofRun) lookAgain.ringIn(0);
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

export interface WaitForRunOptions {
  /** Real time after which it rejects with 408. The run goes on. Default: none. */
  readonly timeout?: Duration;
  /** Stops the waiting, and rejects with the signal's reason. */
  readonly signal?: AbortSignal;
}

/** Resolves once the run has completed, failed or been cancelled. It executes nothing itself. */
export async function waitForRun<Output = unknown>(
  store: EventStore,
  runId: string,
  options: WaitForRunOptions = {},
): Promise<RunResult<Output>> {
  checkStore(store);
  checkId(runId, "run id");
  checkOptions(options, ["timeout", "signal"], "waitForRun");
  const { signal } = options;
  const timeoutMs = options.timeout === undefined ? undefined : parseDuration(options.timeout, "timeout");
  const waiter: Waiter = { lookAgain: new Alarm() };

  let hasSeenRun = false;
  let isOver = false;
  const look = async (): Promise<FinalEvent | undefined> => {
    const row = await store.get(runId);
    hasSeenRun ||= row !== null;
    if (waiter.final || row?.finishedAt === null) return waiter.final;
    const final = (row && (await loadFinal(store, row))) ?? waiter.final;
    if (final) return final;
    if (!hasSeenRun) throw unknownRun(runId);
    throw refusal("not-found", `Run ${quote(runId)} was deleted before its result was read. Raise its retention.`);
  };
  // Once the store has answered, an outage only makes the wait longer.
  const lookThroughOutages = () => retryTransient(look, hasSeenRun ? () => !isOver : undefined);

  let disarm: (() => void) | undefined;
  const watch = async (first: FinalEvent | undefined) => {
    let final = first;
    for (let pollMs = POLL_MS_FIRST; !final && !isOver; pollMs = Math.min(pollMs * 2, POLL_MS_MAX)) {
      // Many waiters together look no more often than a few would.
      const sharedMs = Math.min(POLL_MS_A_WAITER * (waitersByStore.get(store)?.byRun.size ?? 0), POLL_MS_MAX);
      waiter.lookAgain.ringIn(Math.max(pollMs, sharedMs));
      await new Promise<void>((resolve) => (disarm = waiter.lookAgain.whenRung(resolve)));
      final = waiter.final ?? (await lookThroughOutages());
    }
    return final as FinalEvent;
  };

  signal?.throwIfAborted();
  const cleanUps = [enlist(store, runId, waiter), () => disarm?.()];
  try {
    const first = await lookThroughOutages();
    const final = await new Promise<FinalEvent>((resolve, reject) => {
      signal?.throwIfAborted();
      const abort = () => reject(signal?.reason);
      const late = () => `Run ${quote(runId)} did not finish within ${timeoutMs}ms. It goes on; wait again.`;
      signal?.addEventListener("abort", abort);
      cleanUps.push(() => signal?.removeEventListener("abort", abort));
      if (timeoutMs !== undefined) cleanUps.push(afterMs(timeoutMs, () => reject(refusal("timeout", late()))));
      watch(first).then(resolve, reject);
    });
    return resultOf(final) as RunResult<Output>;
  } finally {
    isOver = true;
    for (const cleanUp of cleanUps) cleanUp();
  }
}
