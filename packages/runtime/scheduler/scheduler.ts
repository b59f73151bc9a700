import { AsyncLocalStorage } from "node:async_hooks";
import { checkOptions } from "../../core/definition.ts";
import { refusal } from "../../core/errors.ts";
import type { StoreNotice } from "../../core/store/contract.ts";
import { type Duration, type Instant, parseDuration, parseInstant } from "../../core/time.ts";
import { Alarm } from "../process/alarm.ts";
import { yieldIfDue, monotonicMs } from "../process/scope.ts";
import { observeBacklog } from "../telemetry/metrics.ts";
import { afterMsBy } from "../process/virtual.ts";
import { Intake } from "./intake.ts";
import { type SchedulerOptions, type Settings, settingsOf } from "./options.ts";
import { type PassEnd, TICK, Worker } from "./worker.ts";

const DEFAULT_GRACE_MS = 10_000;

/** After this long, a tick takes only runs that were due when it began, so that it ends under any load. */
const TICK_FOLLOW_UP_MS = 5000;

export interface StopOptions {
  /** How long running steps get to finish before they are aborted. Default 10 seconds. */
  readonly grace?: Duration;
}

/** Executes runs as they fall due. Any number of processes may run one on the same store. */
export class Scheduler {
  readonly #settings: Settings;
  readonly #worker: Worker;
  readonly #intake: Intake;
  readonly #alarm = new Alarm();
  readonly #onPassEnd = new Set<() => void>();
  /** Resolves to the function that ends the loop. */
  #loop: Promise<() => Promise<void>> | undefined;
  #stopping: Promise<void> | undefined;
  #stopObserving: (() => void) | undefined;
  #wantsStart = false;
  #isCapped = false;
  /** Looks since anything last moved. They slow the next one down, so that a run we cannot advance is no busy loop. */
  #idleLooks = 0;

  constructor(options: SchedulerOptions) {
    this.#settings = settingsOf(options);
    this.#worker = new Worker(this.#settings, (end) => this.#passEnded(end));
    this.#intake = new Intake(this.#settings, this.#worker);
  }

  /** Works in the background, and keeps the process alive, until `stop`. */
  start(): this {
    this.#wantsStart = true;
    if (this.#loop || this.#stopping) return this;
    const { store } = this.#settings;
    // A notice comes in its sender's async context, which the passes that it wakes must not inherit.
    const inOurContext = AsyncLocalStorage.snapshot();
    const loop = {
      subscribe: () => this.#subscribe(store),
      look: () => inOurContext(() => this.#look()),
      alarm: this.#alarm,
    };
    this.#loop = import("./loop.ts").then(({ runLoop }) => runLoop(loop));
    return this;
  }

  /**
   * For cron: executes what is due, and what falls due because of it, such as children. It resolves when those runs
   * have parked or ended. `now` treats that instant as having come.
   */
  async tick(now?: Instant): Promise<void> {
    if (this.#stopping) throw refusal("conflict", "The scheduler is stopping. Await stop() before calling tick().");
    const given = this.#settings.clock;
    const floor = now === undefined ? undefined : parseInstant(now, "time of the tick");
    const clock = floor === undefined ? given : { now: () => Math.max(floor, given?.now() ?? Date.now()) };
    const [began, beganAt] = [clock?.now() ?? Date.now(), monotonicMs()];
    const passes = new Set<Promise<unknown>>();
    // Passes in a row that recorded nothing. A run with two of them is not a reason to go on.
    const fruitless = new Map<string, number>();
    let ends = 0;
    try {
      while (!this.#stopping) {
        const endsBefore = ends;
        const haul = await this.#intake.fill(clock);
        const isFollowingUp = monotonicMs() - beganAt < TICK_FOLLOW_UP_MS;
        const isWanted = haul.claimed.some(
          ({ row, dueSince }) => (fruitless.get(row.runId) ?? 0) < 2 && (isFollowingUp || (dueSince ?? 0) <= began),
        );
        for (const pass of haul.passes) {
          const tracked = pass.then(({ runId, hasProgressed }) => {
            if (hasProgressed) fruitless.delete(runId);
            else fruitless.set(runId, (fruitless.get(runId) ?? 0) + 1);
            passes.delete(tracked);
            ends++;
            // The worker announced this end a few microtasks ago, and we may have begun to wait since.
            this.#wakeTicks();
          });
          passes.add(tracked);
        }
        if (haul.claimed.length > 0 && !isWanted) break;
        if (ends > endsBefore || (haul.isCapped && this.#worker.freeSlots > 0)) continue;
        if (this.#stopping || (passes.size === 0 && !haul.isCapped)) break;
        await this.#nextPassEnd();
      }
    } finally {
      await Promise.all(passes);
    }
  }

  /**
   * Takes no more runs and starts no more steps. Steps that are still running after `grace` are aborted. Either way
   * the runs are handed over at once, and no retry is spent.
   */
  async stop(options: StopOptions = {}): Promise<void> {
    checkOptions(options, ["grace"], "stop");
    const graceMs = parseDuration(options.grace ?? DEFAULT_GRACE_MS, "grace");
    this.#wantsStart = false;
    this.#stopping ??= this.#drain();
    const cancelGrace = afterMsBy(
      this.#settings.clock,
      graceMs,
      () => this.#stopping && this.#worker.setMode("leaving"),
    );
    await this.#stopping;
    cancelGrace();
  }

  async #drain(): Promise<void> {
    this.#worker.setMode("draining");
    const loop = this.#loop;
    this.#loop = undefined;
    await loop?.then((end) => end());
    await this.#intake.settled();
    await this.#worker.drained();
    this.#stopObserving?.();
    this.#stopObserving = undefined;
    this.#worker.warm.clear();
    this.#worker.setMode("running");
    this.#stopping = undefined;
    if (this.#wantsStart) this.start();
  }

  #subscribe(store: Settings["store"]): (() => void) | undefined {
    try {
      return store.subscribe?.((notice) => this.#notice(notice));
    } catch (error) {
      return void this.#worker.report(TICK, error);
    }
  }

  #notice({ kind, runId }: StoreNotice): void {
    if (kind !== "due" || (runId !== undefined && this.#worker.poke(runId))) return;
    this.#idleLooks = 0;
    this.#alarm.ringIn(0);
  }

  async #look(): Promise<void> {
    const { clock, intervalMs, store, workflows } = this.#settings;
    this.#alarm.ringIn(intervalMs);
    this.#stopObserving ??= observeBacklog(store, [...workflows.keys()]);
    try {
      await yieldIfDue();
      const { isCapped, nextDueInMs } = await this.#intake.fill(clock);
      this.#isCapped = isCapped;
      this.#idleLooks++;
      if (isCapped && this.#worker.freeSlots > 0) this.#alarm.ringIn(0);
      else if (!isCapped && nextDueInMs !== undefined) this.#lookIn(nextDueInMs);
    } catch (error) {
      this.#worker.report(TICK, error);
    }
  }

  #lookIn(ms: number): void {
    this.#alarm.ringIn(Math.max(ms, 2 ** Math.min(this.#idleLooks, 30) / 2 - 1));
  }

  #passEnded({ hasProgressed, dueInMs }: PassEnd): void {
    if (hasProgressed) this.#idleLooks = 0;
    if (this.#isCapped) this.#alarm.ringIn(0);
    else if (dueInMs !== undefined) this.#lookIn(dueInMs);
    this.#wakeTicks();
  }

  #wakeTicks(): void {
    for (const wake of this.#onPassEnd) wake();
    this.#onPassEnd.clear();
  }

  #nextPassEnd(): Promise<void> {
    return new Promise((resolve) => this.#onPassEnd.add(resolve));
  }
}
