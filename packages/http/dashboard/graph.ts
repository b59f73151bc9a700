import { fieldsOf, itemsOf, textOf, textsOf } from "../story/unknown-json.ts";
import type { Span } from "../story/span.ts";
import type { GraphEdge, GraphNode, GraphView } from "./views.ts";

// A graph run records its shape as the result of its first step. Every other step is a node's visit, and is named
// by the branches that it is in and then the node, as in "outer/inner/node". So no workflow code is needed here.

const SHAPE_STEP = "/start";
const STOP_EVENT = "stop";
const START = "start";
const STOP = "stop";

const idOf = (node: string) => `node:${node}`;
const unescaped = (part: string) => part.replace(/%2F|%25/g, decodeURIComponent);

interface Visit {
  readonly span: Span;
  readonly node: string;
  readonly branchPath: readonly string[];
  readonly event: string | undefined;
  /** Name and first event of each branch, if the event forks. */
  readonly branches: readonly (readonly [string, string])[];
}

function visitOf(span: Span): Visit {
  const branchPath = span.name.split("/").map(unescaped);
  const node = idOf(branchPath.pop() ?? "");
  const { name, branches } = fieldsOf(fieldsOf(span.value).event);
  const pairs = itemsOf(branches)
    .map(itemsOf)
    .map(([branch, first]) => [textOf(branch) ?? "", textOf(fieldsOf(first).name) ?? ""] as const);
  return { span, node, branchPath, event: textOf(name), branches: pairs };
}

function stateOf({ span, event }: Visit): GraphNode["state"] {
  if (event !== undefined) return "completed";
  if (span.state === "running" || span.state === "retrying") return "running";
  return fieldsOf(span.value).wait ? "waiting" : "failed";
}

/** A graph run's nodes and edges, with the path that it has taken; null for any other run. */
export function graphOf(spans: readonly Span[]): GraphView | null {
  const [first, ...steps] = spans.filter(({ kind }) => kind === "step");
  const shape = fieldsOf(fieldsOf(first?.value).graph);
  const startEvent = textOf(shape.start);
  if (first?.name !== SHAPE_STEP || startEvent === undefined) return null;

  const declared = itemsOf(shape.nodes)
    .map(fieldsOf)
    .map(({ name, on, emits }) => ({ label: textOf(name) ?? "", on: textOf(on), emits: textsOf(emits) }));
  const handlers = new Map(declared.map((node) => [node.on, { ...node, id: idOf(node.label) }]));
  const visits = steps.map(visitOf);
  const forks = new Map(
    itemsOf(shape.forks)
      .map(fieldsOf)
      .map(({ event, branches }) => [event, new Set(textsOf(branches))]),
  );
  // Which branches a fork has is known for certain only once it has happened.
  for (const { event, branches } of visits) {
    for (const [, start] of branches) forks.set(event, (forks.get(event) ?? new Set<string>()).add(start));
  }

  const edges = new Map<string, { -readonly [Field in keyof GraphEdge]: GraphEdge[Field] }>();
  /** `end` is where a stop leads: the run's end, or the join of the branch that `from` is in. */
  const edgeOf = (from: string, event: string, end: string) => {
    const to = event === STOP_EVENT ? end : handlers.get(event)?.id;
    if (to === undefined) return undefined;
    const key = JSON.stringify([from, to, event]);
    if (!edges.has(key)) edges.set(key, { from, to, event, timesTaken: 0 });
    return edges.get(key);
  };

  const explored = new Set<string>();
  const explore = (from: string, event: string, end: string): void => {
    if (explored.size === explored.add(JSON.stringify([from, event, end])).size) return;
    const handler = event === STOP_EVENT ? undefined : handlers.get(event);
    const branches = forks.get(event);
    if (handler && branches?.size) for (const branch of branches) explore(from, branch, handler.id);
    else edgeOf(from, event, end);
    if (handler) for (const next of handler.emits) explore(handler.id, next, end);
  };
  explore(START, startEvent, STOP);

  const take = (from: string, event: string, end: string) => {
    const edge = edgeOf(from, event, end);
    if (edge) edge.timesTaken++;
  };
  const joins = new Map<string, string>();
  if (!forks.has(startEvent)) take(START, startEvent, STOP);
  else for (const branch of forks.get(startEvent) ?? []) take(START, branch, STOP);
  for (const { node, branchPath, event, branches } of visits) {
    if (event === undefined) continue;
    const outermost = branchPath.length === 0 ? STOP : (handlers.get(startEvent)?.id ?? STOP);
    if (branches.length === 0) take(node, event, joins.get(JSON.stringify(branchPath)) ?? outermost);
    const join = handlers.get(event)?.id ?? STOP;
    for (const [branch, start] of branches) {
      joins.set(JSON.stringify([...branchPath, branch]), join);
      take(node, start, join);
    }
  }

  const visitsByNode = Map.groupBy(visits, ({ node }) => node);
  const hasStopped = [...edges.values()].some(({ to, timesTaken }) => to === STOP && timesTaken > 0);
  const nodes: GraphNode[] = [
    { id: START, label: "start", kind: "start", state: "completed", visits: 1 },
    ...declared.map(({ label }) => nodeOf(label, visitsByNode.get(idOf(label)) ?? [])),
    { id: STOP, label: "stop", kind: "stop", state: hasStopped ? "completed" : "unvisited", visits: 0 },
  ];
  return { nodes, edges: [...edges.values()] };
}

function nodeOf(label: string, visits: readonly Visit[]): GraphNode {
  // Branches may share a node, and one that is unfinished says more than one that is done.
  const latest = [...new Map(visits.map((visit) => [visit.span.name, visit])).values()];
  const unfinished = latest.filter(({ event }) => event === undefined);
  const shown = unfinished[0] ?? visits.at(-1);
  const count = visits.filter(({ event }) => event !== undefined).length + unfinished.length;
  const state = shown ? stateOf(shown) : "unvisited";
  return { id: idOf(label), label, kind: "node", state, visits: count, row: shown?.span.id };
}
