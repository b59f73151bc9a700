import type { StepContext } from "../../dacapo/index.ts";
import type { Call } from "../compiling/driver.ts";
import { misuse, show } from "../errors.ts";
import { type Event, specOf } from "../authoring/events.ts";
import { middlewareFor } from "../authoring/middleware.ts";
import { enter, INTERNALS } from "../authoring/node.ts";
import { MiddlewareEnd, MiddlewareStart, WorkflowNodeEnd, WorkflowNodeStart } from "../output/observation.ts";
import type { SegmentOutput } from "../output/segment-output.ts";
import type { WorkflowResources } from "../authoring/resources.ts";
import type { Settings } from "./settings.ts";
import { changeOf, type WorkflowState } from "../authoring/state.ts";
import type { GraphNode } from "../compiling/topology.ts";
import { type Stop, Visit } from "./visit.ts";
import { type Change, STOP, type StoredEvent } from "../storing/wire.ts";

/** What a node runs against. */
export interface NodeEnvironment {
  readonly settings: Settings;
  readonly state: WorkflowState;
  readonly resources: WorkflowResources;
  readonly output: SegmentOutput;
  readonly tell: (event: object, source: object) => void;
}

export type NodeEnd = { readonly state: Change | undefined } & (
  | { readonly event: StoredEvent }
  | { readonly pause: Exclude<Stop, { error: unknown }> }
);

/** Runs a node between its middleware, until it returns its event, pauses or throws. */
export async function runNode(call: Call, step: StepContext, environment: NodeEnvironment): Promise<NodeEnd> {
  const { settings, state, resources } = environment;
  const { topology, codec } = settings;
  const graphNode = topology.byName.get(call.node);
  if (!graphNode) throw misuse(`The workflow no longer has the node ${show(call.node)}. Restore it.`);
  const { node } = graphNode;
  const tell = (event: object) => environment.tell(event, node);
  const event = await codec.decodeEvent(call.event, topology.classes, call.results);
  const visit = new Visit(call, step, codec);

  const middleware = middlewareFor(node, settings.middleware);
  const around = async (phase: "before" | "after", subject: Event) => {
    for (const each of middleware) {
      if (!each[phase] || visit.isStopped) continue;
      tell(new MiddlewareStart({ middleware: each, phase }));
      await each[phase](node, subject, state, resources);
      tell(new MiddlewareEnd({ middleware: each, phase }));
    }
  };
  const work = async () => {
    await around("before", event);
    if (visit.isStopped) return undefined;
    const returned = await drain(await node.invoke(event, state, resources), environment.output, visit, step.signal);
    if (visit.isStopped) return undefined;
    const result = checkReturned(graphNode, returned, settings);
    await around("after", result);
    const endsRun = call.branches.length === 0 && specOf(result)?.name === STOP;
    return endsRun ? { name: STOP } : codec.encodeEvent(result, settings.isConcurrent);
  };

  tell(new WorkflowNodeStart({ node, event, state }));
  const internals = visit.internals((item) => unlessAborted(environment.output.write(item), step.signal));
  const context = { ...visit.tools(tell), state, resources, [INTERNALS]: internals };
  const [settling, leave] = enter(node, context, () => visit.settle(work));
  const ended = await settling;
  leave();
  const outcome = "value" in ended ? "completed" : "error" in ended ? "failed" : "suspended";
  const change = "error" in ended ? undefined : changeOf(state);
  tell(new WorkflowNodeEnd({ node, outcome, state }));
  if ("error" in ended) throw ended.error;
  return "value" in ended ? { event: ended.value as StoredEvent, state: change } : { pause: ended, state: change };
}

/** Streams what a generator yields, and returns what it returns. Anything else is the node's result already. */
async function drain(returned: unknown, output: SegmentOutput, visit: Visit, signal: AbortSignal): Promise<unknown> {
  if (specOf(returned) || typeof (returned as Generator | undefined)?.next !== "function") return returned;
  const generator = returned as AsyncGenerator<unknown, unknown>;
  for (;;) {
    const { done, value } = await generator.next();
    if (done || visit.isStopped) return value;
    try {
      await unlessAborted(output.write(value), signal);
    } catch (error) {
      // Lets the node's `finally` close what it was streaming from.
      await generator.return(undefined);
      throw error;
    }
  }
}

/** A consumer that has stopped reading must not keep a cancelled step from ending. */
function unlessAborted(promise: Promise<void>, signal: AbortSignal): Promise<void> {
  return new Promise((resolve, reject) => {
    const abort = () => reject(signal.reason);
    if (signal.aborted) abort();
    signal.addEventListener("abort", abort, { once: true });
    promise.then(resolve, reject).finally(() => signal.removeEventListener("abort", abort));
  });
}

function checkReturned({ name, emits }: GraphNode, returned: unknown, { topology }: Settings): Event {
  const eventName = specOf(returned)?.name;
  if (!emits.some((emitted) => emitted.eventName === eventName)) {
    const what = eventName === undefined ? show(returned) : `the event ${show(eventName)}`;
    const allowed = emits.map((emitted) => show(emitted.eventName)).join(", ");
    throw misuse(`The node ${show(name)} returned ${what}. Return an event that is in its "emits": ${allowed}.`);
  }
  topology.checkRoutable(returned as Event, `which the node ${show(name)} returned`);
  return returned as Event;
}
