import { type Duration, type EventStore, MemoryEventStore, parseDuration } from "../dacapo/index.ts";
import { isPlain } from "./storing/changes.ts";
import { Codec, type Serializer } from "./authoring/codec.ts";
import { checkSerializer, checkStore, checkWorkflowId } from "./running/engine.ts";
import { checkCount, checkMethods, checkName, checkOptions, misuse, show } from "./errors.ts";
import { type Event, StartEvent } from "./authoring/events.ts";
import { ConsoleExporter, type Exporter } from "./output/exporters.ts";
import { entriesOf, type MiddlewareEntry, type WorkflowMiddleware } from "./authoring/middleware.ts";
import type { Class, NodeInterface } from "./authoring/node.ts";
import { type EventDispatcher, type Execution, Listeners, type Subscription } from "./output/observation.ts";
import { WorkflowResources } from "./authoring/resources.ts";
import { type BranchRunner, type Factory, SequentialBranchRunner, type Settings, UNNAMED } from "./running/settings.ts";
import { type AnyState, isState, seededWith, WorkflowState } from "./authoring/state.ts";
import type { Channel, StreamAdapter } from "./output/streaming.ts";
import { RUN_OPTIONS, type RunOptions } from "./compiling/plan.ts";
import { Topology } from "./compiling/topology.ts";

export type DataOf<State extends AnyState> = NoInfer<ReturnType<State["all"]>>;

export interface WorkflowOptions<State extends AnyState = WorkflowState> extends RunOptions<DataOf<State>> {
  /** The graph's name in the store. `definition()` needs one. */
  readonly name?: string;
  /** The business key: one run at a time holds it. */
  readonly workflowId?: string;
  /** The state that new runs begin with, or data for it. */
  readonly state?: State | Partial<ReturnType<State["all"]>>;
}

type AnyNode = NodeInterface<never, Event, never, never> | NodeInterface;

/** A node, which all runs share, or a function that makes one for each segment. */
export type NodeSource = AnyNode | (() => AnyNode);

type Middleware<State extends AnyState> = WorkflowMiddleware<State> | readonly WorkflowMiddleware<State>[];

/** What the setters were given. An absent field leaves the matter to its hook. */
interface Chosen {
  readonly name?: string;
  readonly workflowId?: string;
  readonly state?: AnyState;
  readonly data?: object;
  readonly startEvent?: Event;
  readonly store?: EventStore;
  readonly serializer?: Serializer | null;
  readonly resources?: Factory<WorkflowResources>;
  readonly adapter?: Factory<StreamAdapter | null>;
  readonly channel?: Factory<Channel | null>;
  readonly maxSteps?: number | null;
  readonly leaseMs?: number | null;
  readonly runner?: BranchRunner;
  readonly exporter?: Exporter;
  readonly dispatcher?: EventDispatcher | null;
  readonly retainsCompletion?: boolean;
  readonly keepsHistory?: boolean;
  readonly runOptions: RunOptions<never>;
  readonly nodes: readonly NodeSource[];
  readonly middleware: readonly MiddlewareEntry[];
  readonly subscriptions: readonly Subscription[];
  /** Shared with copies, so that the hook opens one store. */
  readonly fallback: { store?: EventStore };
}

// Symbols rather than private members, so that `for()` can copy a workflow and subclasses can use any name.
const CHOSEN = Symbol("chosen");
export const SETTINGS: unique symbol = Symbol("settings");
export const STORE: unique symbol = Symbol("store");
export const CODEC: unique symbol = Symbol("codec");
export const EXPORTER: unique symbol = Symbol("exporter");
export const UNBOUND_COPY: unique symbol = Symbol("unbound copy");

const chosenOf = (workflow: object) => (workflow as { [CHOSEN]: Chosen })[CHOSEN];

function choose<Target extends object>(workflow: Target, choice: Partial<Chosen>): Target {
  const value = { ...chosenOf(workflow), ...choice };
  return Object.defineProperty(workflow, CHOSEN, { value, configurable: true });
}

const factoryOf = <Made>(given: Made | Factory<Made>): Factory<Made> =>
  typeof given === "function" ? (given as Factory<Made>) : () => given;

const leaseMsOf = (timeout: Duration | null) =>
  timeout === null ? null : checkCount(parseDuration(timeout, "lease timeout"), "The lease timeout, in milliseconds,");

const maxStepsOf = (steps: number | null) => (steps === null ? null : checkCount(steps, "maxSteps"));

function checkRunner(runner: BranchRunner): BranchRunner {
  if (typeof runner?.isConcurrent === "boolean") return runner;
  throw misuse(`The branch runner is ${show(runner)}. Pass new AsyncBranchRunner() or new SequentialBranchRunner().`);
}

function nodeOf(source: NodeSource): unknown {
  if (typeof source !== "function") return source;
  if (typeof (source.prototype as NodeInterface | undefined)?.memoize !== "function") return source();
  throw misuse(`The graph was given the class ${show(source.name)}. Pass an instance, made with new.`);
}

/** The setters and hooks of a `Workflow`. A setter outranks its hook, and affects only segments that begin later. */
export abstract class WorkflowConfiguration<State extends AnyState> {
  constructor(options: WorkflowOptions<State> = {}) {
    checkOptions(options, ["name", "workflowId", "state", ...RUN_OPTIONS], "a Workflow");
    const { name, workflowId, state, ...runOptions } = options;
    // No hook or setter is called here: a subclass's fields do not exist yet.
    choose(this, {
      runOptions: runOptions as RunOptions<never>,
      nodes: [],
      middleware: [],
      subscriptions: [],
      fallback: {},
    });
    if (name !== undefined) choose(this, { name: checkName(name, "graph's name", 255) });
    if (workflowId !== undefined) choose(this, { workflowId: checkWorkflowId(workflowId) });
    if (state !== undefined) choose(this, stateChoice(state));
  }

  protected name(): string | null {
    return null;
  }

  /** The business key, where the subclass can derive it. It must agree with any that is given. */
  protected workflowId(): string | null {
    return null;
  }

  protected nodes(): readonly NodeSource[] {
    return [];
  }

  protected state(): State {
    return new WorkflowState() as AnyState as State;
  }

  protected startEvent(): Event {
    return new StartEvent();
  }

  protected resources(_execution: Execution): WorkflowResources | PromiseLike<WorkflowResources> {
    return new WorkflowResources();
  }

  /** Called once. */
  protected persistence(): EventStore {
    return new MemoryEventStore();
  }

  protected serializer(): Serializer | null {
    return null;
  }

  protected maxSteps(): number | null {
    return null;
  }

  protected leaseTimeout(): Duration | null {
    return null;
  }

  protected branchRunner(): BranchRunner {
    return new SequentialBranchRunner();
  }

  protected globalMiddleware(): readonly (WorkflowMiddleware<State> | WorkflowMiddleware)[] {
    return [];
  }

  protected middleware(): Iterable<readonly [Class<AnyNode> | AnyNode, Middleware<State> | Middleware<WorkflowState>]> {
    return [];
  }

  protected streamAdapter(_execution: Execution): StreamAdapter | null {
    return null;
  }

  protected channel(_execution: Execution): Channel | null {
    return null;
  }

  protected exporter(): Exporter {
    return new ConsoleExporter();
  }

  getName(): string | null {
    return chosenOf(this).name ?? this.name();
  }

  /** Null while the workflow is unbound. */
  getWorkflowId(): string | null {
    const given = chosenOf(this).workflowId ?? null;
    const declared = this.workflowId() ?? given;
    if (given === null || declared === given) return declared === null ? null : checkWorkflowId(declared);
    throw misuse(`The workflow declares the workflow ID ${show(declared)}, but was given ${show(given)}. Keep one.`);
  }

  setWorkflowId(workflowId: string): this {
    return choose(this, { workflowId: checkWorkflowId(workflowId) });
  }

  addNode(node: NodeSource): this {
    return this.addNodes([node]);
  }

  addNodes(nodes: readonly NodeSource[]): this {
    if (!Array.isArray(nodes)) throw misuse(`addNodes was given ${show(nodes)}. Pass an array, or use addNode.`);
    return choose(this, { nodes: chosenOf(this).nodes.concat(nodes) });
  }

  /** The state that new runs begin with. Plain data is laid over the state that the workflow has. */
  setState(state: NonNullable<WorkflowOptions<State>["state"]>): this {
    return choose(this, stateChoice(state));
  }

  setStartEvent(event: Event): this {
    return choose(this, { startEvent: event });
  }

  setResources(resources: WorkflowResources | Factory<WorkflowResources>): this {
    return choose(this, { resources: factoryOf(resources) });
  }

  setPersistence(store: EventStore): this {
    return choose(this, { store: checkStore(store) });
  }

  setSerializer(serializer: Serializer | null): this {
    return choose(this, { serializer: serializer && checkSerializer(serializer) });
  }

  /** How many nodes each path, the main one or a branch, may visit. */
  setMaxSteps(steps: number | null): this {
    return choose(this, { maxSteps: maxStepsOf(steps) });
  }

  /** Sets the lease's length, and lets a start replace a run whose process has died. */
  setLeaseTimeout(timeout: Duration | null): this {
    return choose(this, { leaseMs: leaseMsOf(timeout) });
  }

  setBranchRunner(runner: BranchRunner): this {
    return choose(this, { runner: checkRunner(runner) });
  }

  setExporter(exporter: Exporter): this {
    return choose(this, { exporter: checkMethods(exporter, ["export"], "exporter") });
  }

  setStreamAdapter(adapter: StreamAdapter | null | Factory<StreamAdapter | null>): this {
    return choose(this, { adapter: factoryOf(adapter) });
  }

  setChannel(channel: Channel | null | Factory<Channel | null>): this {
    return choose(this, { channel: factoryOf(channel) });
  }

  /** A completed run keeps the workflow ID and its outcome until `acknowledge(runId)`. */
  retainCompletionUntilAcknowledged(retain = true): this {
    return choose(this, { retainsCompletion: retain });
  }

  /** Completion frees the workflow ID, and keeps the log. */
  keepHistory(keep = true): this {
    return choose(this, { keepsHistory: keep });
  }

  addGlobalMiddleware(middleware: Middleware<State>): this;
  addGlobalMiddleware(middleware: Middleware<WorkflowState>): this;
  addGlobalMiddleware(middleware: unknown): this {
    return choose(this, { middleware: [...chosenOf(this).middleware, ...entriesOf(null, middleware)] });
  }

  addMiddleware(target: Class<AnyNode> | AnyNode, middleware: Middleware<State>): this;
  addMiddleware(target: Class<AnyNode> | AnyNode, middleware: Middleware<WorkflowState>): this;
  addMiddleware(target: unknown, middleware: unknown): this {
    return choose(this, { middleware: [...chosenOf(this).middleware, ...entriesOf(target ?? undefined, middleware)] });
  }

  /** Listens for instances of a class: the workflow's own events, or what nodes `emit`. */
  subscribe<Instance extends object>(eventClass: Class<Instance>, listener: (event: Instance) => unknown): this {
    if (typeof eventClass !== "function" || typeof listener !== "function") {
      throw misuse("subscribe takes a class and a function, as in subscribe(WorkflowNodeEnd, (event) => …).");
    }
    return choose(this, { subscriptions: [...chosenOf(this).subscriptions, { eventClass, listener }] });
  }

  /** @deprecated Use `subscribe(Object, listener)`. */
  observe(listener: (event: object) => unknown): this {
    return this.subscribe(Object, listener);
  }

  setEventDispatcher(dispatcher: EventDispatcher | null): this {
    return choose(this, { dispatcher: dispatcher && checkMethods(dispatcher, ["dispatch"], "event dispatcher") });
  }

  protected [UNBOUND_COPY](): this {
    const copy = Object.create(Object.getPrototypeOf(this) as object, Object.getOwnPropertyDescriptors(this)) as this;
    return choose(copy, { workflowId: undefined });
  }

  protected [STORE](): EventStore {
    const { store, fallback } = chosenOf(this);
    return store ?? (fallback.store ??= checkStore(this.persistence()));
  }

  protected [CODEC](): Codec {
    const { serializer = this.serializer() } = chosenOf(this);
    return new Codec(serializer && checkSerializer(serializer));
  }

  protected [EXPORTER](): Exporter {
    return chosenOf(this).exporter ?? this.exporter();
  }

  /** Builds the graph, and throws if it is wrong. */
  protected [SETTINGS](): Settings {
    const chosen = chosenOf(this);
    const { maxSteps = maxStepsOf(this.maxSteps()), leaseMs = leaseMsOf(this.leaseTimeout()) } = chosen;
    const topology = new Topology([...this.nodes(), ...chosen.nodes].map(nodeOf));
    const state = chosen.state ?? this.state();
    if (!isState(state)) throw misuse(`The state() hook returned ${show(state)}. Return a WorkflowState.`);
    topology.checkProvided("state", state);
    const hooked = [...this.middleware()].flatMap(([target, given]) => entriesOf(target, given));
    return {
      workflow: this,
      name: this.getName() ?? UNNAMED,
      topology,
      state,
      seed: () => seededWith(state, chosen.data),
      startEvent: () => chosen.startEvent ?? this.startEvent(),
      codec: this[CODEC](),
      middleware: [...entriesOf(null, this.globalMiddleware()), ...hooked, ...chosen.middleware],
      listeners: new Listeners(chosen.subscriptions, chosen.dispatcher ?? null),
      maxSteps,
      leaseMs,
      isConcurrent: (chosen.runner ?? checkRunner(this.branchRunner())).isConcurrent,
      runOptions: chosen.runOptions,
      retainsCompletion: chosen.retainsCompletion ?? false,
      keepsHistory: chosen.keepsHistory ?? false,
      resources: chosen.resources ?? ((execution) => this.resources(execution)),
      adapter: chosen.adapter ?? ((execution) => this.streamAdapter(execution)),
      channel: chosen.channel ?? ((execution) => this.channel(execution)),
    };
  }
}

function stateChoice(state: unknown): Partial<Chosen> {
  if (isState(state)) return { state, data: undefined };
  if (isPlain(state)) return { data: state };
  throw misuse(`The state is ${show(state)}. Pass a WorkflowState, or a plain object of data.`);
}
