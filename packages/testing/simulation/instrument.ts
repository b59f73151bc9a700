import type { WorkflowContext } from "../../core/context.ts";
import { checkWorkflow, isWorkflow, type WorkflowDefinition, workflow } from "../../core/definition.ts";

/** Runs one execution of a workflow's function, with whatever ctx it likes. */
export type Execute = (ctx: WorkflowContext, run: (ctx: WorkflowContext) => Promise<unknown>) => Promise<unknown>;

/** The workflows that a test has met, children included, by name. */
export class Catalogue extends Map<string, WorkflowDefinition> {
  /** A test reads a run after its end, so by default none is deleted. */
  keepsRetention = false;
}

/** Stand-ins for the catalogue's workflows, which run through `execute`. Children join the catalogue when called. */
export class Instrumented {
  readonly #standIns = new Map<string, WorkflowDefinition>();
  readonly #catalogue: Catalogue;
  readonly #execute: Execute;

  constructor(catalogue: Catalogue, execute: Execute) {
    this.#catalogue = catalogue;
    this.#execute = execute;
  }

  get all(): WorkflowDefinition[] {
    return [...this.#catalogue.values()].map((definition) => this.of(definition));
  }

  named(name: string): WorkflowDefinition {
    return this.of(this.#catalogue.get(name) as WorkflowDefinition);
  }

  of(definition: WorkflowDefinition): WorkflowDefinition {
    const { name, run, options } = checkWorkflow(definition);
    const known = this.#standIns.get(name);
    if (known) return known;
    this.#catalogue.set(name, definition);
    const kept = this.#catalogue.keepsRetention ? options : { ...options, retention: undefined };
    const standIn = workflow(
      name,
      (ctx, input) => this.#execute(this.#withChildren(ctx), (wrapped) => run(wrapped, input as never)),
      kept,
    );
    this.#standIns.set(name, standIn);
    return standIn;
  }

  #withChildren(ctx: WorkflowContext): WorkflowContext {
    const child: WorkflowContext["child"] = (definition, ...rest) =>
      ctx.child(isWorkflow(definition) ? (this.of(definition) as typeof definition) : definition, ...rest);
    return { ...ctx, child };
  }
}
