import { checkFunction, checkOptions } from "./arguments.ts";
import type {
  EventDefinition,
  InputArgument,
  WorkflowContext,
  WorkflowDefinition,
  WorkflowOptions,
} from "./context.ts";
import { refusal, show } from "./errors.ts";
import { failureSchema } from "./failure-handler.ts";
import { checkOwnId } from "./ids.ts";
import { checkId } from "./limits.ts";
import type { Jsonified } from "./values/json-type.ts";
import { isEffectSchema, type Schema, type SchemaInput, type SchemaOutput } from "./values/schema-type.ts";
import { checkWorkflowOptions, failureHandlerName } from "./workflow-options.ts";

export { checkFunction, checkOptions, isEffectSchema };
export type { EventDefinition, InputArgument, WorkflowDefinition, WorkflowOptions };

// Registered symbols, so that two copies of the package recognise each other's definitions.
const WORKFLOW = Symbol.for("dacapo.workflow");
const FAILURE_HANDLER = Symbol.for("dacapo.onFailure");
const EVENT = Symbol.for("dacapo.event");

/** Defines a workflow. `name` is stored with its runs, so it must stay the same across deploys. */
export function workflow<S extends Schema, Result>(
  name: string,
  run: (ctx: WorkflowContext, input: SchemaOutput<S>) => Promise<Result>,
  options: NoInfer<WorkflowOptions<SchemaOutput<S>, SchemaInput<S>>> & { readonly input: S },
): WorkflowDefinition<SchemaInput<S>, Jsonified<Result>>;
export function workflow<Input = unknown, Result = unknown>(
  name: string,
  run: (ctx: WorkflowContext, input: Input) => Promise<Result>,
  options?: NoInfer<WorkflowOptions<Input, Input>>,
): WorkflowDefinition<Input, Jsonified<Result>>;
// For options whose functions declare their input's type, which TypeScript checks before it has read `run`.
export function workflow<Input = unknown, Result = unknown>(
  name: string,
  run: (ctx: WorkflowContext, input: Input) => Promise<Result>,
  options?: WorkflowOptions<Input, NoInfer<Input>>,
): WorkflowDefinition<Input, Jsonified<Result>>;
export function workflow(
  name: string,
  run: WorkflowDefinition["run"],
  options: WorkflowOptions<never, unknown> = {},
): WorkflowDefinition {
  checkOwnId(name, "workflow name");
  checkFunction(run, `The body of workflow ${show(name)}`);
  checkWorkflowOptions(name, options);
  checkSchema(options.input);
  const definition = { [WORKFLOW]: true, name, run, options: options as WorkflowOptions };
  if (!options.onFailure) return Object.freeze(definition);
  const handler = workflow(failureHandlerName(name), options.onFailure as () => Promise<unknown>, {
    input: failureSchema(options.input),
  });
  return Object.freeze({ ...definition, [FAILURE_HANDLER]: handler });
}

/** Names an event and its payload. With a schema, the payload is validated where it is delivered and consumed. */
export function defineEvent<S extends Schema>(
  name: string,
  schema: S,
): EventDefinition<SchemaOutput<S>, SchemaInput<S>>;
export function defineEvent<Payload = unknown>(name: string): EventDefinition<Jsonified<Payload>, Payload>;
export function defineEvent(name: string, schema?: Schema): EventDefinition {
  return Object.freeze({ [EVENT]: true, name: checkId(name, "event name"), schema: checkSchema(schema) });
}

export function isWorkflow(value: unknown): value is WorkflowDefinition {
  return typeof value === "object" && value !== null && WORKFLOW in value;
}

export function isEventDefinition(value: unknown): value is EventDefinition {
  return typeof value === "object" && value !== null && EVENT in value;
}

export function checkWorkflow(value: unknown): WorkflowDefinition {
  if (isWorkflow(value)) return value;
  throw refusal("bad-request", `Expected a workflow, but got ${show(value)}. Pass what workflow(name, fn) returned.`);
}

function withFailureHandler(definition: WorkflowDefinition): WorkflowDefinition[] {
  return FAILURE_HANDLER in definition ? [definition, definition[FAILURE_HANDLER] as WorkflowDefinition] : [definition];
}

/**
 * By name, with the workflows of their `onFailure` options. Two different definitions with one name are refused, since
 * either might get the other's runs.
 */
export function indexWorkflows(workflows: readonly WorkflowDefinition[]): ReadonlyMap<string, WorkflowDefinition> {
  if (!Array.isArray(workflows)) throw refusal("bad-request", `workflows is ${show(workflows)}. Pass an array.`);
  const byName = new Map<string, WorkflowDefinition>();
  for (const definition of workflows.map(checkWorkflow).flatMap(withFailureHandler)) {
    if ((byName.get(definition.name) ?? definition) !== definition) {
      throw refusal("bad-request", `Two workflows are named ${show(definition.name)}. Give each a name of its own.`);
    }
    byName.set(definition.name, definition);
  }
  return byName;
}

export function resolveEvent(event: string | EventDefinition): Pick<EventDefinition, "name" | "schema"> {
  return isEventDefinition(event) ? event : { name: checkId(event, "event name"), schema: undefined };
}

export function checkSchema(schema: Schema | undefined): Schema | undefined {
  if (schema === undefined) return undefined;
  if (Object(schema) === schema && ("~standard" in schema || isEffectSchema(schema))) return schema;
  throw refusal(
    "bad-request",
    `The schema is ${show(schema)}. Pass an Effect Schema or a Standard Schema, such as Zod's.`,
  );
}
