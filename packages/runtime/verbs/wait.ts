import { checkOptions } from "../../core/definition.ts";
import { quote, refusal } from "../../core/errors.ts";
import { checkId } from "../../core/limits.ts";
import type { FinalEvent } from "../../core/log/events.ts";
import type { EventStore } from "../../core/store/contract.ts";
import { type Duration, parseDuration } from "../../core/time.ts";
import { retryTransient } from "../process/retry-transient.ts";
import { afterMs } from "../process/timers.ts";
import { addWaiter, runsAwaited } from "../process/waiters.ts";
import { loadFinal, unknownRun } from "../reading/load.ts";
import { resultOf } from "../reading/outcome.ts";
import type { RunResult } from "../types.ts";
import { checkStore } from "./store.ts";

const POLL_MS_FIRST = 50;
const POLL_MS_MAX = 1000;
const POLL_MS_A_WAITER = 5;
/** A timeout of 0 asks for one look, which gets this long. */
const ONE_LOOK_MS = 2000;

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
  signal?.throwIfAborted();
  const late = () =>
    refusal("timeout", `Run ${quote(runId)} did not finish within ${timeoutMs}ms. It goes on; wait again.`);

  let hasSeenRun = false;
  let isOver = false;
  let hasNews = false;
  let endPause: (() => void) | undefined;
  const look = async (): Promise<FinalEvent | undefined> => {
    hasNews = false;
    const row = await store.get(runId);
    hasSeenRun ||= row !== null;
    if (row?.finishedAt === null) return undefined;
    const final = row && (await loadFinal(store, row));
    if (final) return final;
    if (!hasSeenRun) throw unknownRun(runId);
    throw refusal("not-found", `Run ${quote(runId)} was deleted before its result was read. Raise its retention.`);
  };
  const watch = async (): Promise<FinalEvent> => {
    for (let pollMs = POLL_MS_FIRST; ; pollMs = Math.min(pollMs * 2, POLL_MS_MAX)) {
      // Once the store has answered, an outage only makes the wait longer.
      const final = await retryTransient(look, hasSeenRun ? () => !isOver : undefined);
      if (final) return final;
      if (!hasNews && !isOver && timeoutMs !== 0) {
        // Many waiters together look no more often than a few would.
        const pauseMs = Math.max(pollMs, Math.min(POLL_MS_A_WAITER * runsAwaited(store), POLL_MS_MAX));
        await new Promise<void>((resolve) => {
          const cancel = afterMs(pauseMs, resolve);
          endPause = () => (cancel(), resolve());
        });
      }
      if (isOver || timeoutMs === 0) throw late();
    }
  };

  const cleanUps = [() => endPause?.()];
  try {
    const final = await new Promise<FinalEvent>((resolve, reject) => {
      const abort = () => reject(signal?.reason);
      signal?.addEventListener("abort", abort);
      cleanUps.push(() => signal?.removeEventListener("abort", abort));
      cleanUps.push(addWaiter(store, runId, (told) => (told ? resolve(told) : ((hasNews = true), endPause?.()))));
      if (timeoutMs !== undefined) cleanUps.push(afterMs(timeoutMs || ONE_LOOK_MS, () => reject(late())));
      watch().then(resolve, reject);
    });
    return resultOf(final) as RunResult<Output>;
  } finally {
    isOver = true;
    for (const cleanUp of cleanUps) cleanUp();
  }
}
