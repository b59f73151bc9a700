import type { Event } from "../authoring/events.ts";
import type { WorkflowMiddleware } from "../authoring/middleware.ts";
import type { Class, NodeInterface } from "../authoring/node.ts";
import type { InterruptRequest } from "../authoring/requests.ts";
import type { WorkflowState } from "../authoring/state.ts";

/** Which run a segment belongs to. */
export interface Execution {
  readonly workflowId: string;
  readonly runId: string;
  /** Null under a `Scheduler`. */
  readonly executionAttempt: number | null;
}

/** What a workflow tells its listeners. The three fields are set as the event is dispatched. */
export class ObservabilityEvent {
  /** The node that the event is about or comes from, or else the workflow. */
  readonly source: object | null = null;
  readonly branchId: string | null = null;
  readonly execution: Execution | null = null;
}

const carrying = <Fields extends object>() =>
  class extends ObservabilityEvent {
    constructor(fields: Fields) {
      super();
      Object.assign(this, fields);
    }
  } as unknown as new (
    fields: Fields,
  ) => ObservabilityEvent & Readonly<Fields>;

type Carrying<Fields extends object> = ReturnType<typeof carrying<Fields>>;

export type NodeOutcome = "completed" | "suspended" | "failed";

const WithState: Carrying<{ state: WorkflowState }> = carrying();
const WithRequest: Carrying<{ state: WorkflowState; request: InterruptRequest }> = carrying();
const WithError: Carrying<{ error: unknown }> = carrying();
const BeforeNode: Carrying<{ node: NodeInterface; event: Event; state: WorkflowState }> = carrying();
const AfterNode: Carrying<{ node: NodeInterface; outcome: NodeOutcome; state: WorkflowState }> = carrying();
const OfMiddleware: Carrying<{ middleware: WorkflowMiddleware; phase: "before" | "after" }> = carrying();

/** A segment begins. */
export class WorkflowStart extends ObservabilityEvent {}
/** A segment ends, in any way. */
export class WorkflowEnd extends WithState {}
export class WorkflowInterrupted extends WithRequest {}
/** The run failed, or a listener threw. */
export class WorkflowErrorEvent extends WithError {}
export class WorkflowNodeStart extends BeforeNode {}
export class WorkflowNodeEnd extends AfterNode {}
export class MiddlewareStart extends OfMiddleware {}
export class MiddlewareEnd extends OfMiddleware {}
export class BranchStart extends ObservabilityEvent {}
export class BranchEnd extends ObservabilityEvent {}
/** The channel threw. The run goes on. */
export class ChannelError extends WithError {}

/** Gets every event, after the workflow's own listeners. */
export interface EventDispatcher {
  dispatch(event: object): unknown;
}

export interface Subscription {
  readonly eventClass: Class<object>;
  readonly listener: (event: never) => unknown;
}

export type Origin = Pick<ObservabilityEvent, "source" | "branchId" | "execution">;

/** Listeners are not awaited, so a slow one holds up no run. */
export class Listeners {
  readonly #subscriptions: readonly Subscription[];

  constructor(subscriptions: readonly Subscription[], dispatcher: EventDispatcher | null) {
    const forward = { eventClass: Object, listener: (event: object) => dispatcher?.dispatch(event) };
    this.#subscriptions = dispatcher ? [...subscriptions, forward] : subscriptions;
  }

  /** A listener's error becomes a `WorkflowErrorEvent`, and never fails the run. */
  tell(event: object, origin: Origin): void {
    if (event instanceof ObservabilityEvent) Object.assign(event, origin);
    const report = (error: unknown) => {
      if (!(event instanceof WorkflowErrorEvent)) this.tell(new WorkflowErrorEvent({ error }), origin);
    };
    for (const { eventClass, listener } of this.#subscriptions) {
      if (eventClass !== Object && !(event instanceof eventClass)) continue;
      try {
        const returned = listener(event as never);
        if (returned instanceof Promise) returned.catch(report);
      } catch (error) {
        report(error);
      }
    }
  }
}
