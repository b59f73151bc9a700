import { AsyncLocalStorage } from "node:async_hooks";
import type { Instant, Jsonified, Rate, StepContext } from "../../dacapo/index.ts";
import { checkName, checkOptions, misuse, show } from "../errors.ts";
import { type Event, type EventClass, NAME_CHARS_MAX, specOfClass } from "./events.ts";
import type { InterruptRequest } from "./requests.ts";
import type { WorkflowResources } from "./resources.ts";
import type { AnyState, WorkflowState } from "./state.ts";

export type Class<Instance> = abstract new (...args: never) => Instance;

export interface MemoContext {
  readonly signal: AbortSignal;
  /** A UUID that is the same whenever this memo of this visit is computed, and different for every other. */
  readonly idempotencyKey: string;
}

/** What a node can do while it runs. A wait with no answer never settles: the node is run again once there is one. */
export interface NodeTools {
  /** The name of the innermost branch, or null outside one. */
  readonly branchId: string | null;
  /** Aborted when the run is cancelled, handed over or taken over. */
  readonly signal: AbortSignal;
  /** Runs `compute` once in this visit and commits its value. A throw is not stored. */
  memoize<Value>(name: string, compute: (memo: MemoContext) => Value | PromiseLike<Value>): Promise<Jsonified<Value>>;
  /** With a class, the stored fields come back as an instance of it. Its constructor is not run. */
  memoize<Value>(
    name: string,
    compute: (memo: MemoContext) => Value | PromiseLike<Value>,
    as: Class<Value>,
  ): Promise<Value>;
  /** @deprecated Use `memoize`. */
  checkpoint<Value>(name: string, compute: () => Value | PromiseLike<Value>): Promise<Jsonified<Value>>;
  /** A committed memo's value, or null. Runs nothing. */
  recallMemo<Value = unknown>(name: string, as?: Class<Value>): Value | null;
  /** The answer, or null at the request's deadline. */
  interrupt<Answer = unknown>(request: InterruptRequest): Promise<Answer | null>;
  /** As `interrupt`, but null at once if the condition is false. */
  interruptIf<Answer = unknown>(
    condition: boolean | (() => boolean | PromiseLike<boolean>),
    request: InterruptRequest,
  ): Promise<Answer | null>;
  /** The event's payload, or null at `expiresAt`. */
  awaitEvent<Payload = unknown>(name: string, expiresAt?: Instant | null): Promise<Payload | null>;
  sleepUntil(wakeAt: Instant): Promise<void>;
  /** True from the start of a resumed node until the wait that was answered returns. */
  isResuming(): boolean;
  /** The answer that resumed the node, or null. */
  getResumePayload<Answer = unknown>(): Answer | null;
  /** Hands any object to the workflow's listeners. */
  emit(event: object): void;
}

/** A function node's second argument. It can be destructured. */
export interface NodeContext<State = WorkflowState, Resources = WorkflowResources> extends NodeTools {
  readonly state: State;
  readonly resources: Resources;
}

/** What the nodes that dacapo provides may use besides. */
export interface NodeInternals {
  /** The state as the previous node left it, which is the same each time the node runs. */
  stateBefore(): Iterable<readonly [string, unknown]>;
  /** The JSON of the request that the next wait showed, if that wait has been answered. */
  answeredRequest(): Readonly<Record<string, unknown>> | undefined;
  /** This id, or one made from it, that no request of the run has asked about. */
  unusedId(id: string): string;
  /** Hands an item to the segment's output, as `yield` does. */
  send(item: unknown): Promise<void>;
  readonly step: StepContext;
}

export const INTERNALS: unique symbol = Symbol.for("dacapo.graph.internals");

export const internalsOf = (context: NodeTools): NodeInternals => Reflect.get(context, INTERNALS) as NodeInternals;

/** Says why a node that paused with this request could not go on. Its context has the state, and nothing else to use. */
export type ObstacleFinder = (
  request: Readonly<Record<string, unknown>>,
  event: never,
  context: never,
) => string | undefined;

/** The key of a node's `ObstacleFinder`, where it has one. */
export const FIND_OBSTACLE: unique symbol = Symbol.for("dacapo.graph.findObstacle");

/** The next event. A generator streams what it yields, and returns the event. */
export type NodeResult<Emitted> =
  Emitted | PromiseLike<Emitted> | AsyncGenerator<unknown, Emitted, undefined> | Generator<unknown, Emitted, undefined>;

export interface NodeOptions<On extends Event, Emits extends readonly EventClass[], State, Resources> {
  readonly on: EventClass<On>;
  readonly emits: Emits;
  /** Classes that the node needs. The graph is refused if the workflow provides others. */
  readonly state?: Class<State>;
  readonly resources?: Class<Resources>;
  /** From `defineRate`. Each run of the node waits for its place. A function is given the event's stored fields. */
  readonly rate?: Rate | ((fields: NoInfer<Omit<On, "getEventName">>, state: NoInfer<State>) => Rate | undefined);
}

export type NodeSpec = NodeOptions<Event, readonly EventClass[], unknown, unknown> & { readonly name: string };

const SPEC = Symbol.for("dacapo.graph.node");

export const specOfNode = (value: unknown): NodeSpec | undefined => (Object(value) as { [SPEC]?: NodeSpec })[SPEC];

// One node object can serve several branches and runs at once, so `this` does not say which visit is calling.
const current = new AsyncLocalStorage<{ readonly node: object; readonly context: NodeContext }>();
const visiting = new WeakMap<object, Set<NodeContext>>();

/** Runs `work` as a visit to `node`. Call the returned `leave` when the visit is over. */
export function enter<Value>(node: object, context: NodeContext, work: () => Value): [value: Value, leave: () => void] {
  const contexts = visiting.get(node) ?? new Set();
  visiting.set(node, contexts.add(context));
  return [current.run({ node, context }, work), () => contexts.delete(context)];
}

function contextOf(node: NodeInterface<Event, Event, never, never>): NodeContext {
  const caller = current.getStore();
  if (caller?.node === node) return caller.context;
  // An event emitter's callback has lost the async context. One visit under way still leaves no doubt.
  const [only, other] = visiting.get(node) ?? [];
  if (only && !other) return only;
  throw misuse(`The node ${show(node.name)} was used outside a run of it. Add it to a Workflow, and await its calls.`);
}

/** A node of either form. Make one with `Node` or `node`. */
export abstract class NodeInterface<On = Event, Emitted = Event, State = AnyState, Resources = WorkflowResources>
  implements NodeTools
{
  readonly name: string = specOfNode(this)?.name ?? "";

  abstract invoke(event: On, state: State, resources: Resources): NodeResult<Emitted>;

  get branchId(): string | null {
    return contextOf(this as never).branchId;
  }

  get signal(): AbortSignal {
    return contextOf(this as never).signal;
  }

  memoize<Value>(name: string, compute: (memo: MemoContext) => Value | PromiseLike<Value>): Promise<Jsonified<Value>>;
  memoize<Value>(
    name: string,
    compute: (memo: MemoContext) => Value | PromiseLike<Value>,
    as: Class<Value>,
  ): Promise<Value>;
  memoize(name: string, compute: (memo: MemoContext) => unknown, as?: Class<unknown>): Promise<unknown> {
    return contextOf(this as never).memoize(name, compute, as as Class<unknown>);
  }

  /** @deprecated Use `memoize`. */
  checkpoint<Value>(name: string, compute: () => Value | PromiseLike<Value>): Promise<Jsonified<Value>> {
    return this.memoize(name, compute);
  }

  recallMemo<Value = unknown>(name: string, as?: Class<Value>): Value | null {
    return contextOf(this as never).recallMemo(name, as);
  }

  interrupt<Answer = unknown>(request: InterruptRequest): Promise<Answer | null> {
    return contextOf(this as never).interrupt(request);
  }

  interruptIf<Answer = unknown>(
    condition: boolean | (() => boolean | PromiseLike<boolean>),
    request: InterruptRequest,
  ): Promise<Answer | null> {
    return contextOf(this as never).interruptIf(condition, request);
  }

  awaitEvent<Payload = unknown>(name: string, expiresAt?: Instant | null): Promise<Payload | null> {
    return contextOf(this as never).awaitEvent(name, expiresAt);
  }

  sleepUntil(wakeAt: Instant): Promise<void> {
    return contextOf(this as never).sleepUntil(wakeAt);
  }

  isResuming(): boolean {
    return contextOf(this as never).isResuming();
  }

  getResumePayload<Answer = unknown>(): Answer | null {
    return contextOf(this as never).getResumePayload();
  }

  emit(event: object): void {
    contextOf(this as never).emit(event);
  }
}

function checkSpec(spec: NodeSpec): NodeSpec {
  const { name, on, emits, state, resources, rate } = spec;
  const of = `node ${show(name)}`;
  const remedy = "Pass a class that extends Event(name), and declare it before the node.";
  if (!specOfClass(on)) throw misuse(`The "on" of ${of} is ${show(on)}. ${remedy}`);
  if (!Array.isArray(emits) || emits.length === 0) {
    throw misuse(`The ${of} emits nothing. List the events that it may return, as in emits: [StopEvent].`);
  }
  for (const emitted of emits) {
    if (!specOfClass(emitted)) throw misuse(`The "emits" of ${of} holds ${show(emitted)}. ${remedy}`);
  }
  for (const needed of [state, resources]) {
    if (needed !== undefined && typeof needed !== "function") {
      throw misuse(`The ${of} needs ${show(needed)} as its state or resources. Pass the class itself.`);
    }
  }
  if (rate !== undefined && typeof rate !== "function" && typeof rate?.for !== "function") {
    throw misuse(`The rate of ${of} is ${show(rate)}. Pass what defineRate returned, or a function that gives that.`);
  }
  return spec;
}

/** The base of a node class, which implements `invoke`. The name is stored with runs. */
export function Node<
  On extends Event,
  const Emits extends readonly EventClass[],
  State extends AnyState = AnyState,
  Resources extends WorkflowResources = WorkflowResources,
>(
  name: string,
  options: NodeOptions<On, Emits, State, Resources>,
): abstract new () => NodeInterface<On, InstanceType<Emits[number]>, State, Resources> {
  checkName(name, "node's name", NAME_CHARS_MAX);
  checkOptions(options, ["on", "emits", "state", "resources", "rate"], `node ${show(name)}`);
  abstract class NamedNode extends NodeInterface<On, InstanceType<Emits[number]>, State, Resources> {}
  Object.defineProperty(NamedNode.prototype, SPEC, { value: checkSpec({ name, ...options } as NodeSpec) });
  return NamedNode;
}

/** A node as a function. */
export function node<
  On extends Event,
  const Emits extends readonly EventClass[],
  State extends AnyState = WorkflowState,
  Resources extends WorkflowResources = WorkflowResources,
>(
  name: string,
  options: NodeOptions<On, Emits, State, Resources>,
  invoke: (event: On, context: NodeContext<State, Resources>) => NodeResult<NoInfer<InstanceType<Emits[number]>>>,
): NoInfer<NodeInterface<On, InstanceType<Emits[number]>, State, Resources>> {
  if (typeof invoke !== "function") throw misuse(`The body of node ${show(name)} is ${show(invoke)}. Pass a function.`);
  return new (class extends Node(name, options) {
    invoke(event: On): NodeResult<InstanceType<Emits[number]>> {
      return invoke(event, contextOf(this as never) as never);
    }
  })();
}
