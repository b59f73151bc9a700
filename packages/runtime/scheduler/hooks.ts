import { clearInterval, setInterval } from "node:timers";
import { messageOf, quote, refusal, WorkflowError } from "../../core/errors.ts";
import { TIMER_MS_MAX } from "../../core/time.ts";
import { pollIndex } from "../neutron/poll-index.ts";
import type { Pass } from "../pass/pass.ts";
import { monotonicMs } from "../process/scope.ts";
import { endsWithin } from "../process/timers.ts";
import type { RunOutcome } from "../types.ts";
import type { RunLease } from "./application-hooks.ts";
import type { Settings } from "./options.ts";

export const TICK = "(tick)";

const DEFAULT_TTL_SECONDS = 30;

/** Calls the application's hooks, so that whatever they throw is reported and none holds a slot for ever. */
export class Hooks {
  readonly #settings: Settings;
  #isPolling = false;

  constructor(settings: Settings) {
    this.#settings = settings;
  }

  report(runId: string, error: unknown, workflow?: string): void {
    const { onError, onTickError, logger, store } = this.#settings;
    const log = (cause: unknown) => {
      if (runId === TICK) return logger.error(`dacapo: ${messageOf(cause)}`, {});
      if (!store.isSealed) return logger.error(`dacapo: ${messageOf(cause)}`, { runId });
      // A run's error may quote its data.
      const title = cause instanceof WorkflowError ? cause.problem.title : "A hook failed";
      return logger.error(`dacapo: ${title}. Pass onError, or look at the run, for the cause.`, { runId, workflow });
    };
    const tell = async () => {
      if (runId === TICK && onTickError) await onTickError(error);
      else if (onError) await onError(runId, error);
      else log(error);
    };
    tell()
      .catch(log)
      .catch(() => {});
  }

  /** Runs the pass under the application's lease, if it keeps any. `undefined` if that cannot be had. */
  runLeased(pass: Pass, isNews: boolean): Promise<RunOutcome | undefined> {
    const { leases } = this.#settings;
    return leases ? this.#runUnder(leases, pass, isNews) : this.#run(pass, isNews);
  }

  #run(pass: Pass, isNews: boolean): Promise<RunOutcome> {
    const { onRunStart } = this.#settings;
    const { runId } = pass.claim;
    if (onRunStart && isNews) void this.#call(runId, () => onRunStart(runId));
    return pass.run();
  }

  async #runUnder(
    leases: NonNullable<Settings["leases"]>,
    pass: Pass,
    isNews: boolean,
  ): Promise<RunOutcome | undefined> {
    const { runId } = pass.claim;
    const lease = await this.#await(runId, "leases.acquire", () => leases.acquire(runId, this.#settings.owner));
    if (!lease) return undefined;
    const stopRenewing = this.#keepRenewing(pass, lease);
    try {
      return await this.#run(pass, isNews);
    } finally {
      if (stopRenewing()) await this.#await(runId, "A lease's release", () => lease.release());
    }
  }

  /** One poll at a time. It never rejects, since the store alone decides what is due. */
  async pollIndex(now: number): Promise<void> {
    if (!this.#settings.index?.due || this.#isPolling) return;
    this.#isPolling = true;
    await this.#await(TICK, "index.due", () => pollIndex(this.#settings, now));
    this.#isPolling = false;
  }

  async passEnded(runId: string, workflow: string, outcome: RunOutcome, isNews: boolean): Promise<void> {
    const { index, onComplete } = this.#settings;
    if (index) await this.#await(runId, "index.record", () => index.record(runId, workflow, outcome));
    if (onComplete && isNews) void this.#call(runId, () => onComplete(runId, outcome));
  }

  /** The returned function says whether the lease is still ours. */
  #keepRenewing(pass: Pass, lease: RunLease): () => boolean {
    const { runId } = pass.claim;
    const ttlMs = Math.min((lease.ttlSeconds || DEFAULT_TTL_SECONDS) * 1000, TIMER_MS_MAX);
    let renewedAt = monotonicMs();
    let isHeld = true;
    const stop = () => {
      const wasHeld = isHeld;
      isHeld = false;
      clearInterval(renewals);
      return wasHeld;
    };
    const lose = () => {
      if (!stop()) return;
      pass.setMode("leaving");
      const lost = `The lease from the "leases" option on run ${quote(runId)} was lost.`;
      this.report(runId, refusal("conflict", `${lost} Its steps were aborted, and the run was handed over.`));
    };
    const renew = async () => {
      const askedAt = monotonicMs();
      const answer = await this.#call(runId, async () => ({ isRenewed: await lease.renew() }));
      if (answer?.isRenewed === false) lose();
      else if (answer) renewedAt = Math.max(renewedAt, askedAt);
    };
    const renewals = setInterval(() => (monotonicMs() - renewedAt >= ttlMs ? lose() : void renew()), ttlMs / 3);
    return stop;
  }

  async #call<Value>(runId: string, hook: () => Value | Promise<Value>): Promise<Value | undefined> {
    try {
      return await hook();
    } catch (error) {
      return void this.report(runId, error);
    }
  }

  async #await<Value>(runId: string, what: string, hook: () => Promise<Value>): Promise<Value | undefined> {
    const called = this.#call(runId, hook);
    const ms = Math.max(this.#settings.leaseMs, DEFAULT_TTL_SECONDS * 1000);
    if (await endsWithin(ms, called)) return called;
    return void this.report(runId, refusal("timeout", `${what} did not answer within ${ms}ms, and was left behind.`));
  }
}
