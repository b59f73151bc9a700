import type { StepContext, WorkflowContext } from "../core/context.ts";
import {
  checkFunction,
  checkOptions,
  type EventDefinition,
  type InputArgument,
  type WorkflowDefinition,
} from "../core/definition.ts";
import { quote, refusal } from "../core/errors.ts";
import { checkId } from "../core/limits.ts";
import type { CommitResult, EventStore, Tags } from "../core/store/contract.ts";
import { after, type Clock, type Duration, type Instant, parseDuration, parseInstant } from "../core/time.ts";
import { MemoryEventStore, Scheduler, startRun } from "../dacapo/index.ts";
import type { Logger, RunOutcome } from "../runtime/types.ts";
import { deliver } from "../runtime/verbs/deliver.ts";
import { readOutcome } from "./outcome.ts";
import { resolveSeed } from "./seed.ts";
import { aroundBodies, type Body, type BodyCall, runBody } from "./simulation/bodies.ts";
import { Catalogue, Instrumented } from "./simulation/instrument.ts";
import { intercept, timed } from "./simulation/intercept.ts";
import { wrapEveryScope } from "../core/machine/scopes.ts";
import { VirtualTime } from "./simulation/virtual-time.ts";
import { CONCURRENCY, LEASE_MS, SILENT } from "./simulation/worker.ts";

export interface TestRuntimeOptions {
  /** Those that `start` is given, and their children, are added by themselves. */
  readonly workflows?: readonly WorkflowDefinition[];
  /** Where virtual time begins. Default: the present. */
  readonly now?: Instant;
  /** Makes `ctx.random()` and `ctx.uuid()` repeatable. */
  readonly seed?: number;
  /** Makes the store, on the clock that it is given. Default: in memory. */
  readonly store?: (options: { readonly clock: Clock }) => EventStore;
  /** Where `ctx.log` writes. Default: nowhere. */
  readonly logger?: Logger;
}

interface TestStartOptions {
  readonly runId?: string;
  readonly key?: string;
  readonly startAt?: Instant;
  readonly priority?: number;
  readonly tags?: Tags;
}

export type StepMock = (step: StepContext & { readonly runId: string }) => unknown;

/** Each call resolves once everything that is due has happened. */
export interface TestRuntime {
  /** For `getRun`, `getHistory`, `cancelRun` and the like. After a write to it, `advance(0)` lets the runs react. */
  readonly store: EventStore;
  /** Virtual epoch milliseconds. */
  now(): number;
  start<Input, Output>(
    workflow: WorkflowDefinition<Input, Output>,
    ...rest: InputArgument<Input, [options?: TestStartOptions]>
  ): Promise<RunOutcome<Output> & { readonly runId: string }>;
  /** Moves the clock on, stopping at each timer on the way. */
  advance(duration: Duration): Promise<void>;
  deliver<Sent = unknown>(
    runId: string,
    event: string | EventDefinition<unknown, Sent>,
    payload?: NoInfer<Sent>,
    options?: { readonly id?: string; readonly by?: string; readonly wait?: true | string },
  ): Promise<RunOutcome>;
  outcome<Output = unknown>(runId: string): Promise<RunOutcome<Output>>;
  /** Runs `mock` in place of every step of this name. With `takes`, it is called only after that much virtual time. */
  mockStep(name: string, mock: StepMock, options?: { readonly takes?: Duration }): void;
}

/** The real runtime on a virtual clock. It holds no timer or socket of its own, so there is nothing to close. */
export function createTestRuntime(options: TestRuntimeOptions = {}): TestRuntime {
  checkOptions(options, ["workflows", "now", "seed", "store", "logger"], "createTestRuntime");
  const time = new VirtualTime(parseInstant(options.now ?? Date.now(), "option now"), resolveSeed(options.seed));
  if (options.store !== undefined) checkFunction(options.store, "The store option, which makes a store,");
  const mocks = new Map<string, { readonly mock: StepMock; readonly takesMs: number }>();

  const runOrMock = async ({ kind, name, runId }: BodyCall, body: Body, step: StepContext) => {
    const mocked = kind === "step" ? mocks.get(name) : undefined;
    if (!mocked) return runBody(time, body, step, time.now());
    if (mocked.takesMs > 0) {
      await time.hold(after(time.now(), mocked.takesMs), { signal: step.signal });
      step.signal.throwIfAborted();
    }
    return runBody(time, (context) => mocked.mock({ ...context, runId }), step, time.now());
  };
  const catalogue = new Catalogue(options.workflows);
  const workflows = new Instrumented(catalogue, (ctx, code) => {
    const mockingTransactions = (scope: WorkflowContext): WorkflowContext => {
      const transaction = (name: string, body: never, stepOptions: never) =>
        mocks.has(name) ? scope.step(name, body, stepOptions) : scope.transaction(name, body, stepOptions);
      return { ...scope, transaction: transaction as WorkflowContext["transaction"] };
    };
    return code(wrapEveryScope(aroundBodies(ctx, runOrMock), mockingTransactions));
  });
  const base = options.store?.({ clock: time }) ?? new MemoryEventStore({ clock: time });
  const driver = new TestDriver(time, base, workflows, options.logger ?? SILENT);
  const { store } = driver;
  let started = 0;

  return {
    store,
    now: () => time.now(),
    async start(workflow, ...[input, startOptions = {}]) {
      checkOptions(startOptions, ["runId", "key", "startAt", "priority", "tags"], "start");
      const standIn = workflows.of(workflow as WorkflowDefinition);
      if (catalogue.get(standIn.name) !== workflow) {
        throw refusal("bad-request", `Two workflows are named ${quote(standIn.name)}. Give each a name of its own.`);
      }
      const { runId: wanted = `${standIn.name}-${++started}` } = startOptions;
      const { runId } = await startRun({ ...startOptions, workflow: standIn, runId: wanted, store, input } as never);
      await driver.advance(0);
      return { ...(await readOutcome<never>(store, runId)), runId };
    },
    advance: async (duration) => driver.advance(parseDuration(duration)),
    async deliver(runId, event, payload, deliverOptions) {
      await deliver(store, runId, event, payload, deliverOptions);
      await driver.advance(0);
      return readOutcome(store, runId);
    },
    async outcome(runId) {
      await driver.advance(0);
      return readOutcome(store, runId);
    },
    mockStep(name, mock, mockOptions = {}) {
      checkFunction(mock, `The mock of step ${quote(checkId(name, "step name"))}`);
      checkOptions(mockOptions, ["takes"], "mockStep");
      mocks.set(name, { mock, takesMs: parseDuration(mockOptions.takes ?? 0, "option takes") });
    },
  };
}

/** Ticks a scheduler whenever a write, or a wake time that a commit named, may have made a run due. */
class TestDriver {
  readonly store: EventStore;
  readonly #time: VirtualTime;
  readonly #workflows: Instrumented;
  readonly #logger: Logger;
  readonly #errors: unknown[] = [];
  #scheduler: { readonly scheduler: Scheduler; readonly workflows: number } | undefined;
  #mayBeDue = false;
  #lastAdvance: Promise<unknown> = Promise.resolve();

  constructor(time: VirtualTime, store: EventStore, workflows: Instrumented, logger: Logger) {
    this.#time = time;
    this.#workflows = workflows;
    this.#logger = logger;
    const markDue = () => void (this.#mayBeDue = true);
    this.store = intercept(timed(store, time), async (call, send) => {
      const result = await send();
      if (call.method === "create" || call.method === "append") markDue();
      const isCommitted = call.method === "commit" && (result as CommitResult).outcome === "committed";
      const dueAt = isCommitted ? call.request.release?.dueAt : call.method === "create" && call.request.restore?.dueAt;
      // A slot that was freed outside our scheduler may be wanted.
      if (isCommitted && call.request.release && workflows.hasLimits) markDue();
      if (dueAt === "now") markDue();
      else if (typeof dueAt === "number") time.setTimer(dueAt, markDue);
      return result;
    });
  }

  /** Calls that overlap take turns. */
  advance(ms: number): Promise<void> {
    const advanced = this.#lastAdvance.then(async () => {
      const until = after(this.#time.now(), ms);
      this.#mayBeDue = true;
      await this.#time.run({ until, startDueWork: async () => this.#tickIfDue() });
      this.#time.moveTo(until);
      if (this.#errors.length > 0) throw this.#errors.splice(0)[0];
    });
    this.#lastAdvance = advanced.catch(() => {});
    return advanced;
  }

  #tickIfDue(): boolean {
    if (!this.#mayBeDue) return false;
    this.#mayBeDue = false;
    const onError = (error: unknown) => void this.#errors.push(error);
    const workflows = this.#workflows.all;
    if (workflows.length === 0) return false;
    if (this.#scheduler?.workflows !== workflows.length) {
      const settings = { store: this.store, leaseMs: LEASE_MS, concurrency: CONCURRENCY, logger: this.#logger };
      const scheduler = new Scheduler({ ...settings, workflows, onError: (_, error) => onError(error) });
      this.#scheduler = { scheduler, workflows: workflows.length };
    }
    const { scheduler } = this.#scheduler;
    this.#time.during("pass", () => scheduler.tick()).catch(onError);
    return true;
  }
}
