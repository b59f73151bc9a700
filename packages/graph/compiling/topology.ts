import { misuse, show } from "../errors.ts";
import { type Event, type EventClass, type ParallelEvent, specOf, specOfClass } from "../authoring/events.ts";
import { type NodeInterface, type NodeSpec, specOfNode } from "../authoring/node.ts";
import { type GraphDescription, START, STOP } from "../storing/wire.ts";

export interface GraphNode extends NodeSpec {
  readonly node: NodeInterface;
}

const isRelated = (a: EventClass, b: EventClass) => a === b || a.prototype instanceof b || b.prototype instanceof a;

function graphNodeOf(node: unknown): GraphNode {
  const spec = specOfNode(node);
  if (!spec) throw misuse(`The graph was given ${show(node)} as a node. Pass what node() or new YourNode() returns.`);
  if (typeof (node as NodeInterface).invoke !== "function") {
    throw misuse(`The node ${show(spec.name)} has no invoke method. Add invoke(event, state).`);
  }
  return { ...spec, node: node as NodeInterface };
}

/** A checked set of nodes. */
export class Topology {
  readonly byName: Map<string, GraphNode> = new Map();
  /** From an event's name to the name of its node. This is all that replay needs to know of a graph. */
  readonly routes: Map<string, string> = new Map();
  /** The class that each event comes back as: the one that its node takes. */
  readonly classes: Map<string, EventClass> = new Map();

  constructor(nodes: readonly unknown[]) {
    for (const graphNode of nodes.map(graphNodeOf)) this.#add(graphNode);
    for (const { name, emits } of this.byName.values()) {
      for (const emitted of emits) this.#checkHandled(emitted, `which the node ${show(name)} emits`);
    }
    for (const [name, eventClass] of this.classes) {
      for (const first of specOfClass(eventClass)?.branches?.() ?? []) {
        if (!specOfClass(first)) throw misuse(`The branches of ${show(name)} list ${show(first)}. List event classes.`);
        this.#checkHandled(first, `which begins a branch of ${show(name)}`);
      }
    }
  }

  #add(graphNode: GraphNode): void {
    const { eventName } = graphNode.on;
    const rival = this.routes.get(eventName);
    if (rival !== undefined) {
      throw misuse(
        `The event ${show(eventName)} is handled twice, by the nodes ${show(rival)} and ${show(graphNode.name)}. ` +
          "Give each an event of its own, and use a ParallelEvent to run both.",
      );
    }
    if (eventName === STOP)
      throw misuse(`The node ${show(graphNode.name)} takes StopEvent, which no node is ever given.`);
    if (this.byName.has(graphNode.name)) throw misuse(`Two nodes are named ${show(graphNode.name)}. Rename one.`);
    this.byName.set(graphNode.name, graphNode);
    this.routes.set(eventName, graphNode.name);
    this.classes.set(eventName, graphNode.on);
  }

  #checkHandled(eventClass: EventClass, which: string): void {
    const { eventName } = eventClass;
    if (eventName === STOP) return;
    const handled = this.classes.get(eventName);
    if (!handled) throw misuse(`No node handles the event ${show(eventName)}, ${which}. Add a node with that "on".`);
    if (eventName !== START && !isRelated(handled, eventClass)) {
      throw misuse(`Two event classes are named ${show(eventName)}. Rename one.`);
    }
  }

  /** Checks an event that is about to be stored, and the first events of its branches. */
  checkRoutable(event: Event, which: string): void {
    const { name, branches } = specOf(event) ?? { name: undefined };
    if (name === undefined) throw misuse(`Expected an event, ${which}, but got ${show(event)}. Make one with new.`);
    this.#checkHandled(Reflect.get(Object.getPrototypeOf(event) as object, "constructor") as EventClass, which);
    if (!branches) return;
    for (const [branch, first] of Object.entries((event as ParallelEvent).branches)) {
      this.checkRoutable(first, `which begins the branch ${show(branch)} of ${show(name)}`);
    }
  }

  checkProvided(what: "state" | "resources", provided: object): void {
    for (const graphNode of this.byName.values()) {
      const needed = graphNode[what];
      if (needed && !(provided instanceof needed)) {
        throw misuse(
          `The node ${show(graphNode.name)} needs the ${what} class ${show(needed.name)}, which the workflow does not ` +
            `provide. Return one from the ${what}() hook, or use ${what === "state" ? "setState" : "setResources"}().`,
        );
      }
    }
  }

  /** The event that the graph begins with, where the workflow names none that it handles. */
  #entry(start: string, unreached: readonly string[]): string {
    return this.routes.has(start) ? start : (unreached[0] ?? [...this.routes.keys()][0] ?? start);
  }

  describe(given: string): GraphDescription {
    const namesOf = (classes: readonly EventClass[]) => [...new Set(classes.map(({ eventName }) => eventName))];
    const nodes = [...this.byName.values()].map(({ name, on, emits }) => ({
      name,
      on: on.eventName,
      emits: namesOf(emits),
    }));
    const forks = [...this.classes].flatMap(([event, eventClass]) => {
      const listed = specOfClass(eventClass)?.branches?.();
      return listed ? [{ event, branches: namesOf(listed) }] : [];
    });
    const reached = new Set([...nodes.flatMap(({ emits }) => emits), ...forks.flatMap(({ branches }) => branches)]);
    const unreached = [...this.routes.keys()].filter((event) => !reached.has(event));
    const start = this.#entry(given, unreached);

    // An event that nothing emits can only begin a branch. If one fork alone lists none, it must be that fork's.
    const [unlisted, another] = forks.filter(({ branches }) => branches.length === 0);
    if (unlisted && !another) unlisted.branches = unreached.filter((event) => event !== start);
    return { start, nodes, forks };
  }
}
