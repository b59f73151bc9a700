import { checkOptions } from "../../core/definition.ts";
import { refusal } from "../../core/errors.ts";
import { type Duration, type Instant, parseDuration, parseInstant } from "../../core/time.ts";
import { outsideRequests } from "../process/async-context.ts";
import { addEagerWorker } from "../process/eager-workers.ts";
import { monotonicMs, yieldIfDue } from "../process/scope.ts";
import { afterMs } from "../process/timers.ts";
import { afterMsBy } from "../process/virtual.ts";
import { observeBacklog } from "../telemetry/metrics.ts";
import { TICK } from "./hooks.ts";
import { SWEEP_EVERY_MS, sweep } from "./housekeeping.ts";
import { Intake } from "./intake.ts";
import { type SchedulerOptions, type Settings, settingsOf } from "./options.ts";
import type { Listeners, Resident } from "./resident.ts";
import { runTick } from "./tick.ts";
import { Worker } from "./worker.ts";

const DEFAULT_GRACE_MS = 10_000;
/** How long after the grace a store that does not answer may hold a stop up. */
const HANDOVER_MS = 5000;

export interface StopOptions {
  /** How long running steps get to finish before they are aborted. Default 10 seconds. */
  readonly grace?: Duration;
}

/** Executes runs as they fall due. Any number of processes may run one on the same store. */
export class Scheduler {
  readonly #settings: Settings;
  /** Both are replaced at each stop, so whatever still has the old ones can start nothing. */
  #worker: Worker;
  #intake: Intake;
  /** Resolves to the function that ends the background work. */
  #residing: Promise<() => Promise<void>> | undefined;
  #stopping: Promise<void> | undefined;
  /** Ends the stop under way without waiting for the store any longer. */
  #giveUp: (() => void) | undefined;
  #wantsStart = false;
  /** For ticks. A started scheduler keeps its own pace. */
  #sweepAt = 0;

  constructor(options: SchedulerOptions) {
    this.#settings = settingsOf(options);
    this.#worker = new Worker(this.#settings);
    this.#intake = new Intake(this.#settings, this.#worker);
  }

  /** Works in the background, and keeps the process alive, until `stop`. */
  start(): this {
    this.#wantsStart = true;
    if (this.#residing || this.#stopping) return this;
    const resident = residentOf(this.#settings, this.#worker, this.#intake);
    this.#residing = outsideRequests(async () => (await import("./resident.ts")).startResiding(resident));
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
    const worker = this.#worker;
    await runTick(this.#intake, worker, clock);
    await worker.hooks.pollIndex((clock ?? Date).now());
    const time = given?.now() ?? Date.now();
    if (this.#residing || time < this.#sweepAt) return;
    this.#sweepAt = time + SWEEP_EVERY_MS;
    await sweep(this.#settings, worker);
  }

  /**
   * Takes no more runs and starts no more steps. Steps that are still running after `grace` are aborted. Either way
   * the runs are handed over at once, and no retry is spent.
   */
  async stop(options: StopOptions = {}): Promise<void> {
    checkOptions(options, ["grace"], "stop");
    const graceMs = parseDuration(options.grace ?? DEFAULT_GRACE_MS, "grace");
    const worker = this.#worker;
    this.#wantsStart = false;
    this.#stopping ??= this.#drain();
    const giveUp = this.#giveUp;
    let cancelTimer = afterMsBy(this.#settings.clock, graceMs, () => {
      worker.setMode("leaving");
      cancelTimer = afterMs(HANDOVER_MS, () => giveUp?.());
    });
    await this.#stopping;
    cancelTimer();
  }

  async #drain(): Promise<void> {
    const [worker, intake] = [this.#worker, this.#intake];
    worker.setMode("draining");
    const drain = async () => {
      await this.#residing?.then((end) => end());
      await intake.settled();
      await worker.drained();
    };
    await Promise.race([drain(), new Promise<void>((resolve) => (this.#giveUp = resolve))]);
    worker.close();
    this.#worker = new Worker(this.#settings);
    this.#intake = new Intake(this.#settings, this.#worker);
    this.#residing = this.#stopping = undefined;
    if (this.#wantsStart) this.start();
  }
}

function residentOf(settings: Settings, worker: Worker, intake: Intake): Resident {
  const { store, clock, intervalMs, workflows } = settings;
  let stopObserving: (() => void) | undefined;
  const toStore = ({ runFellDue }: Listeners) => {
    try {
      return store.subscribe?.(({ kind, runId }) => {
        const isSeenTo = (id: string) => intake.eager.holdsNotice(id) || worker.poke(id);
        if (kind === "due" && (runId === undefined || !isSeenTo(runId))) runFellDue();
      });
    } catch (error) {
      return void worker.hooks.report(TICK, error);
    }
  };
  let polledAt = -Infinity;
  const look: Resident["look"] = async () => {
    if (monotonicMs() - polledAt >= intervalMs / 2) {
      polledAt = monotonicMs();
      void worker.hooks.pollIndex((clock ?? Date).now());
    }
    try {
      // An SDK may be registered after the start.
      stopObserving ??= observeBacklog(store, [...workflows.keys()]);
      await yieldIfDue();
      const { isCapped, nextDueInMs } = await intake.fill({ clock, isTick: false });
      return { isCapped, nextDueInMs: isCapped ? (worker.freeSlots > 0 ? 0 : undefined) : nextDueInMs };
    } catch (error) {
      worker.hooks.report(TICK, error);
      return { isCapped: false, nextDueInMs: undefined };
    }
  };
  const toWorker = ({ passEnded }: Listeners) => worker.onPassEnd(passEnded);
  const toSenders = () => store.features?.eagerClaims && addEagerWorker(store, intake.eager);
  const subscriptions = [toStore, toWorker, toSenders, () => () => stopObserving?.()];
  return { intervalMs, look, subscriptions, sweep: () => sweep(settings, worker), sweepEveryMs: SWEEP_EVERY_MS };
}
