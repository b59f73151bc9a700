import type { WorkflowDefinition } from "../dacapo/index.ts";
import {
  CODEC,
  type DataOf,
  EXPORTER,
  SETTINGS,
  STORE,
  UNBOUND_COPY,
  WorkflowConfiguration,
  type WorkflowOptions,
} from "./configuration.ts";
import { type DefinitionOptions, planOf, RUN_OPTIONS, WORKER_OPTIONS } from "./compiling/plan.ts";
import { compile } from "./compiling/driver.ts";
import { inspect, WorkflowEngine, type WorkflowRunSnapshot } from "./running/engine.ts";
import { checkOptions, misuse } from "./errors.ts";
import { EventStream, type Sink, type WorkflowStream } from "./output/event-stream.ts";
import { ExecutionRequest, orderOf } from "./running/execution-request.ts";
import type { Exporter } from "./output/exporters.ts";
import { fencedAnswer, type InputTranslator, PendingExecution, type Runnable } from "./running/pending.ts";
import { resume } from "./running/resume.ts";
import { workerHost } from "./running/segment.ts";
import { type ActionAnswer, approvalDecisions, type ToolAnswer, toolResults } from "./running/submissions.ts";
import { inputOf, start } from "./running/start.ts";
import type { AnyState, WorkflowState } from "./authoring/state.ts";
import { coreRunIdOf } from "./storing/wire.ts";

/** A core workflow. Its input is data for the initial state, and its output is the final state. */
export type GraphDefinition = WorkflowDefinition<unknown, Record<string, unknown>>;

/** What `startRun` needs, besides the store, to enqueue a graph's run. */
export interface PreparedRun {
  readonly workflow: GraphDefinition;
  readonly runId: string;
  readonly key: string;
  readonly input: unknown;
}

/** `Workflow` itself. A subclass has fixed its state, so its constructor is not generic. */
type BaseClass = new <State extends AnyState>(options: WorkflowOptions<State>) => Workflow<State>;

const EXECUTE = Symbol("execute");

function idOf(workflow: { getWorkflowId(): string | null }): string {
  const workflowId = workflow.getWorkflowId();
  if (workflowId !== null) return workflowId;
  throw misuse("The workflow has no workflow ID. Bind it with make({ workflowId }), setWorkflowId() or for().");
}

/** A graph of nodes, and the means to run it. It holds no run of its own: every call meets the store afresh. */
export class Workflow<State extends AnyState = WorkflowState> extends WorkflowConfiguration<State> {
  /** The same as `new`, for chaining. */
  static make<State extends AnyState>(
    this: BaseClass,
    options: Omit<WorkflowOptions<NoInfer<State>>, "state"> & { readonly state: State },
  ): Workflow<State>;
  static make(this: BaseClass, options?: WorkflowOptions): Workflow;
  static make<Args extends unknown[], Made>(this: new (...args: Args) => Made, ...args: Args): Made;
  static make(this: new (...args: never[]) => unknown, ...args: unknown[]): unknown {
    return new this(...(args as never[]));
  }

  /** A copy that is bound to `workflowId`. It shares the store. */
  for(workflowId: string): this {
    return this[UNBOUND_COPY]().setWorkflowId(workflowId);
  }

  /** Runs until the graph completes or suspends. With no request, starts a run or recovers a failed one. */
  run(request?: ExecutionRequest): Promise<State> {
    return this[EXECUTE](request, undefined);
  }

  /** As `run`, and streams what the nodes yield. */
  events(request?: ExecutionRequest): WorkflowStream<State> {
    return new EventStream((sink) => this[EXECUTE](request, sink));
  }

  /** Short for `run(ExecutionRequest.resume(payload))`. */
  resume(payload?: unknown): Promise<State> {
    return this.run(ExecutionRequest.resume(payload));
  }

  /** Reads the current request now, and fences the answer to it. Await the result, or chain `run` or `events` on it. */
  submitInputs<Input>(
    input: Input,
    translator?: InputTranslator<Input>,
  ): Promise<PendingExecution<State>> & Runnable<State> {
    const request = (async () => {
      const workflowId = idOf(this);
      const run = await inspect(this[STORE](), workflowId, this[CODEC](), () => new Map());
      return fencedAnswer(workflowId, run, input, translator);
    })();
    const pending = request.then((fenced) => new PendingExecution<State>(this, fenced));
    // A chained call reports the error, and may come later than it.
    pending.catch(() => {});
    return Object.assign(pending, {
      run: async () => this.run(await request),
      events: () => new EventStream(async (sink) => this[EXECUTE](await request, sink)),
    });
  }

  /** As `submitInputs`, for an `ApprovalRequest`. It refuses an unknown action or answer before anything is stored. */
  submitApprovalDecisions(
    decisions: Readonly<Record<string, ActionAnswer>>,
  ): Promise<PendingExecution<State>> & Runnable<State> {
    return this.submitInputs(decisions, approvalDecisions);
  }

  /** As `submitInputs`, for an `agentNode` that waits for the results of tools that run elsewhere. */
  submitToolResults(results: Readonly<Record<string, ToolAnswer>>): Promise<PendingExecution<State>> & Runnable<State> {
    return this.submitInputs(results, toolResults);
  }

  /** Null if no run holds the workflow ID. */
  async inspect(): Promise<WorkflowRunSnapshot | null> {
    return inspect(this[STORE](), idOf(this), this[CODEC](), () => this[SETTINGS]().topology.classes);
  }

  /** Discards the run and frees the workflow ID. False if there was none. */
  async abandon(runId?: string | null, executionAttempt?: number | null): Promise<boolean> {
    return new WorkflowEngine(this[STORE]()).abandon(idOf(this), runId, executionAttempt);
  }

  /** Deletes a retained completion, and frees the workflow ID. */
  async acknowledge(runId: string): Promise<void> {
    return new WorkflowEngine(this[STORE]()).acknowledge(idOf(this), runId);
  }

  export(exporter: Exporter = this[EXPORTER]()): string {
    const { topology, startEvent } = this[SETTINGS]();
    return exporter.export(topology.describe(startEvent().getEventName()));
  }

  /** The graph as a core workflow, for a `Scheduler`, `checkDeploy` or `simulate`. It serves every workflow ID. */
  definition(options: DefinitionOptions<DataOf<State>> = {}): GraphDefinition {
    checkOptions(options, [...RUN_OPTIONS, ...WORKER_OPTIONS], "definition()");
    if (this.getName() === null) {
      throw misuse("A graph needs a name for its definition(). Pass one to make({ name }), or override name().");
    }
    const settings = this[SETTINGS]();
    const runOptions = { ...settings.runOptions, ...options } as DefinitionOptions<never>;
    return compile(planOf({ ...settings, runOptions }), (identity) => workerHost(() => this[SETTINGS](), identity));
  }

  /** A start for a worker to run: `startRun({ store, ...(await flow.prepare()) })`. */
  async prepare(request?: ExecutionRequest): Promise<PreparedRun> {
    const order = orderOf(request);
    if (order.kind !== "start")
      throw misuse("prepare() takes a start. Leave an answer for a worker with deliverEvent.");
    const input = await inputOf(this[SETTINGS](), idOf(this), order);
    return { workflow: this.definition(), runId: coreRunIdOf(input["~graph"]), key: idOf(this), input };
  }

  private async [EXECUTE](request: ExecutionRequest | undefined, sink: Sink | undefined): Promise<State> {
    const order = orderOf(request);
    const invocation = { workflowId: idOf(this), settings: this[SETTINGS](), store: this[STORE](), sink };
    const state: AnyState = await (order.kind === "start" ? start(invocation, order) : resume(invocation, order));
    return state as State;
  }
}

Object.defineProperty(Workflow.prototype, Symbol.for("dacapo.graph"), { value: true });
