import type { StepContext } from "../../core/context.ts";
import { isProblem, messageOf, NondeterminismError } from "../../core/errors.ts";
import { describeOperation } from "../../core/machine/mismatch.ts";
import type { RunRow } from "../../core/store/contract.ts";
import { executeRun, Scheduler } from "../../dacapo/index.ts";
import type { Logger } from "../../runtime/types.ts";
import { aroundBodies, type Body, type BodyCall, runBody } from "./bodies.ts";
import { Execution } from "./execution.ts";
import { FaultyStore } from "./faulty-store.ts";
import { type Catalogue, Instrumented } from "./instrument.ts";
import type { RunLedger } from "./ledger.ts";
import type { Failure, World } from "./world.ts";

/** No lease ends by itself in virtual time. A crash or a freeze ends it. */
export const LEASE_MS: number = 100 * 365 * 86_400_000;
export const CONCURRENCY = 100_000;

const ignore = () => {};
export const SILENT: Logger = { debug: ignore, info: ignore, warn: ignore, error: ignore };

/** Milliseconds are enough to change the order of completions, and too few to reach a deadline. */
const DELAYS: Record<string, { readonly before: number; readonly after: number }> = {
  "% answers 1ms late": { before: 0, after: 1 },
  "% starts 2ms late": { before: 2, after: 0 },
  "% answers 3ms late": { before: 0, after: 3 },
  "% answers 4ms late": { before: 0, after: 4 },
};
/** A deploy, by the milliseconds of grace that running steps get. */
const SHUTDOWNS: Record<string, number> = {
  "the worker is shut down while % runs, and lets it finish": 3_600_000,
  "the worker is shut down while % runs, and aborts it": 0,
};
const OUTLASTS = "% is still running at the next deadline";

export interface WorkerOptions {
  readonly catalogue: Catalogue;
  readonly driver: "scheduler" | "executeRun";
  /** Is told as each body starts. `holdsClaim` is false for a worker that was taken over and cannot know it yet. */
  readonly onBody?:
    | ((call: BodyCall, step: StepContext, run: RunLedger, holdsClaim: () => boolean, now: number) => void)
    | undefined;
}

export function failureOf(error: unknown): Failure {
  const message = messageOf(error);
  if (!(error instanceof NondeterminismError)) return { kind: "engine", message, cause: error };
  if (error.mismatch?.reason === "foreign-await") return { kind: "foreign-await", message, cause: error };
  // The engine's remedy is for code that has changed, which this has not.
  return { kind: "replay", message: message.replace(/ Nothing was written\..*$/, ""), cause: error };
}

export function newExecution(world: World, run: RunLedger, generation: number): Execution {
  return new Execution(`${run.label} ${generation}`, {
    drifts: world.drifts,
    stir: () => world.time.stir(),
    foreign: (call) =>
      world.fail({
        kind: "foreign-await",
        message:
          `Workflow code began ${call}, which is a foreign await: it is not a ctx call, so the log knows nothing ` +
          "of it. Use ctx.sleep(), or move it into ctx.step().",
      }),
  });
}

/** One simulated process, with the real runtime inside. */
export class Worker {
  readonly #world: World;
  readonly #options: WorkerOptions;
  readonly #link: FaultyStore;
  readonly #workflows: Instrumented;
  readonly #executions = new Map<string, Execution>();
  readonly #bodiesRun: Set<string>;
  #scheduler: { readonly scheduler: Scheduler; readonly workflows: number } | undefined;
  #isBusy = false;
  #isShutDown = false;

  /** `bodiesRun` is shared by the run's workers. */
  constructor(world: World, options: WorkerOptions, bodiesRun: Set<string>) {
    this.#world = world;
    this.#options = options;
    this.#bodiesRun = bodiesRun;
    this.#link = new FaultyStore(world, this.#executions);
    this.#workflows = new Instrumented(options.catalogue, (ctx, code) => {
      const run = world.ledger.of(ctx.runId);
      const execution = newExecution(world, run, run.generation);
      this.#executions.set(ctx.runId, execution);
      return execution.run(
        aroundBodies(ctx, (call, body, step) => this.#runBody(call, body, step)),
        code,
      );
    });
  }

  get isFree(): boolean {
    return !this.#isBusy && !this.#isShutDown && !this.#link.isDead && !this.#link.isOusted;
  }

  /** Begins passes over the runs that are due, and does not wait for them. */
  start(due: readonly RunRow[]): void {
    this.#isBusy = true;
    const passes = () =>
      this.#options.driver === "scheduler" ? this.#tick() : Promise.all(due.map((row) => this.#execute(row)));
    void this.#world.time
      .during<unknown>("pass", passes)
      .catch((error: unknown) => this.#failed(error))
      .finally(() => (this.#isBusy = false));
  }

  async stop(): Promise<void> {
    this.#link.isDead = true;
    await this.#scheduler?.scheduler.stop({ grace: 0 });
  }

  #shutDown(grace: number): void {
    this.#isShutDown = true;
    // Once all is at rest, so that the steps that start together with this one are running too.
    this.#world.time.setTimer(this.#world.time.now(), () => {
      this.#scheduler?.scheduler.stop({ grace }).catch((error: unknown) => this.#failed(error));
    });
  }

  async #tick(): Promise<void> {
    const workflows = this.#workflows.all;
    if (this.#scheduler?.workflows !== workflows.length) {
      await this.#scheduler?.scheduler.stop();
      const scheduler = new Scheduler({
        workflows,
        store: this.#link.store,
        leaseMs: LEASE_MS,
        concurrency: CONCURRENCY,
        logger: SILENT,
        onError: (_, error) => this.#failed(error),
      });
      this.#scheduler = { scheduler, workflows: workflows.length };
    }
    await this.#scheduler.scheduler.tick();
  }

  async #execute({ runId, workflow: name }: RunRow): Promise<void> {
    const workflow = this.#workflows.named(name);
    const options = { workflow, runId, store: this.#link.store, create: false, leaseMs: LEASE_MS, logger: SILENT };
    // A run may be finished and deleted by another worker.
    await executeRun(options as never).catch((error: unknown) => isProblem(error, "not-found") || this.#failed(error));
  }

  #failed(error: unknown): void {
    if (!this.#link.isDead) this.#world.fail(failureOf(error));
  }

  async #runBody(call: BodyCall, body: Body, step: StepContext): Promise<unknown> {
    const { ledger, schedule, story, time } = this.#world;
    const run = ledger.of(call.runId);
    const subject = run.about(describeOperation(call));
    const checkAlive = () => {
      if (this.#link.isDead) throw new Error("The simulated worker has crashed.");
    };
    checkAlive();
    this.#options.onBody?.(call, step, run, () => !this.#link.isOusted && !this.#link.isDead, time.now());

    const deadline = call.hasTimeout ? undefined : ledger.nextDeadline(time.now(), [run]);
    const mayShutDown = this.#scheduler !== undefined && !this.#isShutDown && !this.#bodiesRun.has(step.idempotencyKey);
    const options = [
      ...Object.keys(DELAYS),
      ...(deadline ? [OUTLASTS] : []),
      ...(mayShutDown ? Object.keys(SHUTDOWNS) : []),
    ];
    const option = schedule.choose("step", subject, options) ?? "";
    const grace = SHUTDOWNS[option];
    if (grace !== undefined) this.#shutDown(grace);
    const { before, after } = DELAYS[option] ?? { before: 0, after: grace === undefined ? 0 : 1 };
    if (before > 0) {
      await time.hold(time.now() + before);
      checkAlive();
      step.signal.throwIfAborted();
    }
    const isRepeat = this.#bodiesRun.has(step.idempotencyKey);
    this.#bodiesRun.add(step.idempotencyKey);
    story.tell(`${subject} runs${isRepeat ? " again" : ""}${step.attempt > 1 ? ` (attempt ${step.attempt})` : ""}`);
    return runBody(time, body, step, option === OUTLASTS && deadline ? deadline + 1 : time.now() + after);
  }
}
