import {
  type EventDefinition,
  indexWorkflows,
  isEventDefinition,
  type WorkflowDefinition,
} from "../core/definition.ts";
import { quote, refusal } from "../core/errors.ts";
import { fromPlainJson } from "../core/values/plain-json.ts";
import type { EndpointOptions } from "./options.ts";

/** The workflows and events that a server was given, and how it reads their values from JSON. */
export class Definitions {
  readonly #workflows: ReadonlyMap<string, WorkflowDefinition>;
  readonly #events: ReadonlyMap<string, EventDefinition>;

  constructor({ workflows = [], events = [] }: EndpointOptions) {
    // The index also has each workflow's failure handler, which only a failure may start.
    this.#workflows = new Map([...indexWorkflows(workflows)].filter(([, each]) => workflows.includes(each)));
    if (!Array.isArray(events) || !events.every(isEventDefinition)) {
      throw refusal("bad-request", "events must be an array of what defineEvent(name, schema) returns.");
    }
    this.#events = new Map(events.map((each) => [each.name, each]));
  }

  async start(name: string, input: unknown): Promise<{ workflow: WorkflowDefinition<unknown>; input: unknown }> {
    const workflow = this.#workflows.get(name) as WorkflowDefinition<unknown> | undefined;
    if (workflow) return { workflow, input: await fromPlainJson(input, workflow.options.input) };
    const known = [...this.#workflows.keys()].map(quote).join(", ");
    const remedy = known ? `Use one of ${known}.` : "It was given no workflows.";
    throw refusal("not-found", `This server cannot start the workflow ${quote(name)}. ${remedy}`);
  }

  async event(name: string, payload: unknown): Promise<[event: string | EventDefinition, payload: unknown]> {
    const event = this.#events.get(name);
    return [event ?? name, await fromPlainJson(payload, event?.schema)];
  }
}
