import { resolve } from "node:path";
import { type EventDefinition, indexWorkflows, isEventDefinition, isWorkflow } from "../core/definition.ts";
import type { WorkflowDefinition } from "../core/definition.ts";
import { quote, refusal } from "../core/errors.ts";
import { fromPlainJson } from "../core/values/plain-json.ts";
import type { Workflow } from "../graph/index.ts";
import type { Invocation } from "./invocation.ts";
import { DEFAULT_MODULES, filesOfModule, loadModules } from "./modules.ts";

/** What the user's modules export. */
export interface Catalog {
  /** Graphs too, as their core workflows. */
  readonly workflows: ReadonlyMap<string, WorkflowDefinition>;
  /** By name; one without a name, which no worker can run, by the name of its export. */
  readonly graphs: ReadonlyMap<string, Workflow>;
  readonly events: ReadonlyMap<string, EventDefinition>;
  readonly files: readonly string[];
}

const GRAPH = Symbol.for("dacapo.graph");
const NESTING_MAX = 2;

const isGraph = (value: unknown): value is Workflow => typeof value === "object" && value !== null && GRAPH in value;

function isCollection(value: unknown): value is object {
  if (typeof value !== "object" || value === null) return false;
  return Array.isArray(value) || [Object.prototype, null].includes(Object.getPrototypeOf(value));
}

/** Exports may be gathered in an array or an object, as in `export default [order, refund]`. */
function* exported(holder: object, depth = 0): Generator<[string, unknown]> {
  for (const [name, value] of Object.entries(holder)) {
    if (isWorkflow(value) || isEventDefinition(value) || !isCollection(value)) yield [name, value];
    else if (depth < NESTING_MAX) yield* exported(value, depth + 1);
  }
}

export function entriesOf({ workflows, shell }: Invocation): string[] {
  const find = (path: string) => filesOfModule(resolve(shell.cwd, path));
  const missing = workflows.find((path) => find(path).length === 0);
  if (missing !== undefined) {
    throw refusal("not-found", `There is no module at ${quote(missing)}. Give --workflows a file or a folder of code.`);
  }
  const entries = (workflows.length > 0 ? workflows : DEFAULT_MODULES).flatMap(find);
  if (entries.length > 0) return [...new Set(entries)];
  throw refusal("bad-request", 'No workflows were given. Pass --workflows MODULE, or run "dacapo make:workflow NAME".');
}

export async function loadCatalog(invocation: Invocation): Promise<Catalog> {
  const { exports, files } = await loadModules(entriesOf(invocation), invocation.shell.cwd);
  const values = new Map(exports.flatMap((module) => [...exported(module)].map(([name, value]) => [value, name])));
  const instances = [...values.keys()].filter(isGraph);

  const definitions = [...values.keys()].filter(isWorkflow);
  const graphs = new Map<string, Workflow>();
  for (const [value, exportName] of values) {
    const graph = isGraph(value) ? value : instanceOfClass(value, instances);
    if (!graph || (graph !== value && graph.getName() === null && graph.constructor.name === "Workflow")) continue;
    const name = graph.getName();
    graphs.set(name ?? exportName, graph);
    // A module may export both a graph and its definition(), which is a new object at each call.
    if (name !== null && ![...values.keys()].some((other) => isWorkflow(other) && other.name === name)) {
      definitions.push(graph.definition());
    }
  }
  if (definitions.length + graphs.size === 0) {
    const where = invocation.workflows.map(quote).join(", ") || "The workflows folder";
    throw refusal("bad-request", `${where} exports no workflow. Write: export const order = workflow("order", …).`);
  }
  const events = new Map([...values.keys()].filter(isEventDefinition).map((event) => [event.name, event]));
  return { workflows: indexWorkflows(definitions), graphs, events, files };
}

/** An exported graph class stands for itself, unless it needs arguments or an instance of it is exported too. */
function instanceOfClass(value: unknown, instances: readonly Workflow[]): Workflow | undefined {
  if (typeof value !== "function" || value.length > 0 || !isGraph(value.prototype)) return undefined;
  return instances.some((instance) => instance instanceof value) ? undefined : new (value as new () => Workflow)();
}

export function notExported(kind: string, name: string, known: Iterable<string>): Error {
  const names = [...known].map(quote).join(", ");
  return refusal("not-found", `There is no ${kind} named ${quote(name)}. The module exports ${names || "none"}.`);
}

/** The workflow of this name, and its input as its schema wants it. */
export async function startOf(
  { workflows, graphs }: Catalog,
  name: string,
  json: unknown,
): Promise<{ workflow: WorkflowDefinition<unknown>; input: unknown }> {
  const workflow = (workflows.get(name) ?? graphs.get(name)?.definition()) as WorkflowDefinition<unknown> | undefined;
  if (!workflow) throw notExported("workflow", name, workflows.keys());
  return { workflow, input: await fromPlainJson(json, workflow.options.input) };
}
