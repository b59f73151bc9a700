import { misuse, show } from "../errors.ts";
import type { Event } from "./events.ts";
import { type Class, NodeInterface, specOfNode } from "./node.ts";
import type { WorkflowResources } from "./resources.ts";
import type { AnyState, WorkflowState } from "./state.ts";

/** Runs inside a node's visit, so its changes to the state are recorded with the node's. */
export interface WorkflowMiddleware<State extends AnyState = WorkflowState, Resources = WorkflowResources> {
  /** Runs again each time the node does. */
  before?(node: NodeInterface, event: Event, state: State, resources: Resources): unknown;
  /** Skipped when the node pauses or throws. */
  after?(node: NodeInterface, result: Event, state: State, resources: Resources): unknown;
}

/** The target is a node class, which covers its subclasses; or a node itself; or null, for every node. */
export type MiddlewareEntry = readonly [target: Class<NodeInterface> | NodeInterface | null, WorkflowMiddleware];

export function entriesOf(target: unknown, given: unknown): MiddlewareEntry[] {
  const isNodeClass = typeof target === "function" && (target === NodeInterface || specOfNode(target.prototype));
  if (target !== null && !isNodeClass && !specOfNode(target)) {
    throw misuse(`Middleware was added to ${show(target)}, which is no node. Pass a node's class, or the node.`);
  }
  return [given].flat().map((middleware) => {
    const { before, after } = Object(middleware) as WorkflowMiddleware;
    if (typeof (before ?? after) === "function") return [target, middleware] as MiddlewareEntry;
    throw misuse(`The middleware is ${show(middleware)} with no before() or after(). Pass an instance that has one.`);
  });
}

/** Global middleware first; otherwise in the order of registration. */
export function middlewareFor(node: NodeInterface, entries: readonly MiddlewareEntry[]): WorkflowMiddleware[] {
  const isOwn = ([target]: MiddlewareEntry) =>
    typeof target === "function" ? node instanceof target : node === target;
  return [...entries.filter(([target]) => target === null), ...entries.filter(isOwn)].map((entry) => entry[1]);
}
