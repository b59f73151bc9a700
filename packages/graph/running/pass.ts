import { setTimeout as pause } from "node:timers/promises";
import { isDeepStrictEqual } from "node:util";
import { type EventStore, executeRun, getRun, type RunOutcome, WorkflowError } from "../../dacapo/index.ts";
import { type Plan, planOf } from "../compiling/plan.ts";
import { compile, type Host, type Rest } from "../compiling/driver.ts";
import { describeRun } from "./engine.ts";
import { hasStatus } from "../errors.ts";
import type { Sink } from "../output/event-stream.ts";
import type { Execution } from "../output/observation.ts";
import { RefusalReason, WorkflowRefusedError } from "./refusals.ts";
import { Segment } from "./segment.ts";
import type { Settings } from "./settings.ts";
import { type StoredRun, readStoredRun } from "./stored-run.ts";
import type { WorkflowState } from "../authoring/state.ts";
import { coreRunIdOf, type GraphInput } from "../storing/wire.ts";

/** One call of `run()` or `events()`. */
export interface Invocation {
  readonly store: EventStore;
  readonly workflowId: string;
  readonly settings: Settings;
  readonly sink: Sink | undefined;
}

/** A core workflow whose runs find their segment by run id. */
function compileShared(plan: Plan) {
  const segments = new Map<string, Segment>();
  const definition = compile(plan, (_, coreRunId): Host => {
    const segment = () => segments.get(coreRunId) as Segment;
    return {
      start: (input) => segment().start(input),
      visit: (call, step) => segment().visit(call, step),
      rest: (rest) => segments.get(coreRunId)?.rest(rest),
    };
  });
  return { definition, segments };
}

const SHAPES_KEPT_MAX = 64;
const shapesByStore = new WeakMap<EventStore, Map<string, ReturnType<typeof compileShared>>>();

/** Graphs of one shape share a definition, so that the runtime can go on from a parked run without replaying it. */
function compiledFor(store: EventStore, plan: Plan, coreRunId: string): ReturnType<typeof compileShared> {
  // Functions cannot be compared, so a graph that has any gets a definition of its own.
  const hasFunctions = Object.values(plan.options).some((option) => typeof option === "function");
  if (hasFunctions || plan.rates.size > 0) return compileShared(plan);
  const shapes = shapesByStore.get(store) ?? new Map<string, ReturnType<typeof compileShared>>();
  const shape = JSON.stringify({ ...plan, routes: [...plan.routes] });
  const shared = shapes.get(shape) ?? compileShared(plan);
  if (shapes.size >= SHAPES_KEPT_MAX && !shapes.has(shape)) shapes.clear();
  shapesByStore.set(store, shapes.set(shape, shared));
  // Overlapping calls must meet in the store alone, as two processes would.
  return shared.segments.has(coreRunId) ? compileShared(plan) : shared;
}

/** A last commit whose answer went missing looks like a lost claim too, so the store has the final word. */
function isRecorded(rest: Rest, outcome: RunOutcome, stored: StoredRun | null): boolean {
  if (rest.status !== "suspended") return isDeepStrictEqual(outcome.output, Object.fromEntries(rest.state));
  return stored?.current?.id === rest.interruptId && isDeepStrictEqual(stored.current.wait, rest.wait);
}

const HELD_PAUSE_MS = { first: 25, max: 1000 };

export interface PassOptions {
  /** The stored run's, if there is one. */
  readonly name: string;
  readonly coreRunId?: string;
  readonly input?: GraphInput;
  /** Runs under the claim, before any node. A throw leaves the run as it was. */
  readonly admit?: (claim: { readonly created: boolean }) => void | Promise<void>;
}

/** A segment of `run()`: prepared before the store is touched, then executed under the run's claim. */
export class Pass {
  readonly #invocation: Invocation;
  readonly #execution: Execution;
  readonly #segment: Segment;
  #hasExecuted = false;
  #isLost = () => false;

  constructor(invocation: Invocation, runId: string, executionAttempt: number, retries: number) {
    this.#invocation = invocation;
    this.#execution = { workflowId: invocation.workflowId, runId, executionAttempt };
    this.#segment = new Segment(invocation.settings, this.#execution, retries, invocation.sink);
  }

  async prepare(): Promise<this> {
    await this.#segment.prepare();
    return this;
  }

  /** The id of the interruption that the last `execute` stopped at. */
  get suspendedAt(): number | undefined {
    const rest = this.#segment.lastRest;
    return rest?.status === "suspended" ? rest.interruptId : undefined;
  }

  /** Why the request refused the answer, if it did. */
  get rejection(): string | undefined {
    return this.#segment.rejection;
  }

  /** Undefined if the run could not be claimed: it is held, finished or gone, or another run has its key. */
  async execute({ name, coreRunId, input, admit }: PassOptions): Promise<RunOutcome | undefined> {
    const { store, workflowId, settings } = this.#invocation;
    const runId = coreRunId ?? coreRunIdOf(this.#execution);
    const plan = { ...planOf(settings), name };
    const { definition, segments } = compiledFor(store, plan, runId);
    let isClaimed = false;
    /** This call has made the run or done some of its work, and has been waiting for its turn since. */
    let isQueued = false;
    let admitOnce = admit;
    const onClaim = async (claim: { readonly created: boolean; readonly isLost: () => boolean }) => {
      isClaimed = true;
      this.#isLost = claim.isLost;
      await admitOnce?.({ created: claim.created || isQueued });
      admitOnce = undefined;
      this.#hasExecuted = true;
    };
    const isHeldBack = async ({ status }: RunOutcome) => {
      if (!isClaimed) return status === "sleeping";
      const mayBe = plan.rates.size > 0 && (status === "sleeping" || status === "retrying");
      return mayBe && (await getRun(store, runId))?.heldBy === "rate";
    };
    segments.set(runId, this.#segment);
    try {
      for (let pauseMs = HELD_PAUSE_MS.first; ; pauseMs = Math.min(2 * pauseMs, HELD_PAUSE_MS.max)) {
        isClaimed = false;
        const outcome = await executeRun({
          workflow: definition,
          runId,
          store,
          onClaim,
          warm: true,
          ...(settings.leaseMs !== null && { leaseMs: settings.leaseMs }),
          ...(input && !isQueued ? { input, key: workflowId } : { create: false }),
        });
        if (!(await isHeldBack(outcome))) {
          if (isClaimed) return outcome;
          if (isQueued) throw this.#lost();
          return undefined;
        }
        // The caller waits for a result, so a run with no free slot or no place under a rate is waited for here.
        isQueued ||= isClaimed || input !== undefined;
        const untilPlaceMs = isClaimed ? Date.parse(outcome.wakeAt as string) - (store.clock ?? Date).now() : pauseMs;
        await pause(Math.max(0, Math.min(untilPlaceMs, HELD_PAUSE_MS.max)));
      }
    } catch (error) {
      if (!isClaimed && !isQueued && hasStatus(error, 404, 409)) return undefined;
      if (!(this.#hasExecuted || isQueued) || !hasStatus(error, 404)) return await this.closeWithError(error);
      return await this.closeWithError(this.#lost());
    } finally {
      segments.delete(runId);
    }
  }

  /** What `run()` returns or throws for the outcome. */
  async conclude(outcome: RunOutcome): Promise<WorkflowState> {
    const segment = this.#segment;
    const rest = segment.lastRest;
    if (outcome.status === "cancelled") {
      const detail = `${describeRun(this.#execution)} was cancelled. Start a new one with run().`;
      return this.closeWithError(new WorkflowRefusedError(RefusalReason.NoRun, detail));
    }
    if (outcome.status === "running" || outcome.status === "retrying") return this.closeWithError(this.#lost());
    if (outcome.status === "failed") {
      if (rest?.status !== "failed") return this.closeWithError(new WorkflowError(outcome.error));
      const error = segment.errorAt(rest);
      await segment.close(segment.stateAt(rest), { error });
      throw error;
    }
    if (!rest || rest.status === "failed" || this.#isLost()) {
      const run = await readStoredRun(this.#invocation.store, this.#execution.workflowId);
      const stored = run?.runId === this.#execution.runId ? run : null;
      if (!rest && !this.#isLost() && stored?.status === "suspended") return this.report(stored);
      if (!rest || !isRecorded(rest, outcome, stored)) return this.closeWithError(this.#lost());
    }
    const state = segment.stateAt(rest);
    await segment.close(state);
    return state;
  }

  /** The state of a suspended or completed run, as it is stored. */
  async report({ status, state: data, answered, current }: StoredRun): Promise<WorkflowState> {
    const common = { state: data, answered };
    const state = this.#segment.stateAt(
      status === "suspended" && current
        ? { ...common, status, wait: current.wait, interruptId: current.id, visitId: "" }
        : { ...common, status: "completed" },
    );
    await this.#segment.announce({ state });
    return state;
  }

  #lost(): WorkflowRefusedError {
    const detail = `${describeRun(this.#execution)} was taken from this call, whose later work was not recorded.`;
    return new WorkflowRefusedError(RefusalReason.StaleAttempt, `${detail} Call inspect() to see where it stands.`);
  }

  /** Whoever saw the segment begin is told that it is over. */
  async closeWithError(error: unknown): Promise<never> {
    if (this.#segment.hasBegun) {
      const rest = { status: "failed", error, state: new Map(), answered: 0 } as const;
      await this.#segment.close(this.#segment.stateAt(rest), { error });
    }
    throw error;
  }
}
