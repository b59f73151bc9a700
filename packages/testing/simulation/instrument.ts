import type { WorkflowContext } from "../../core/context.ts";
import { checkWorkflow, indexWorkflows, isWorkflow, type WorkflowDefinition, workflow } from "../../core/definition.ts";
import { wrapEveryScope } from "../../core/machine/scopes.ts";

/** Runs one execution of a workflow's function, with whatever ctx it likes. */
export type Execute = (ctx: WorkflowContext, run: (ctx: WorkflowContext) => Promise<unknown>) => Promise<unknown>;

/** The workflows that a test has met, children included, by name. */
export class Catalogue extends Map<string, WorkflowDefinition> {
  /** A test reads a run after its end, so by default none is deleted. */
  keepsRetention = false;
  /** A simulation is of one run, which starts at once. */
  keepsTriggers = true;

  /** The workflow of an `onFailure` is left out, since a stand-in brings its own. */
  constructor(workflows: readonly WorkflowDefinition[] = []) {
    indexWorkflows(workflows);
    super(workflows.map((definition) => [definition.name, definition]));
  }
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

  get hasLimits(): boolean {
    return [...this.#catalogue.values()].some(({ options }) => options.concurrency);
  }

  named(name: string): WorkflowDefinition {
    const definition = this.#catalogue.get(name);
    return definition ? this.of(definition) : (indexWorkflows(this.all).get(name) as WorkflowDefinition);
  }

  of(definition: WorkflowDefinition): WorkflowDefinition {
    const { name, run, options } = checkWorkflow(definition);
    const known = this.#standIns.get(name);
    if (known) return known;
    this.#catalogue.set(name, definition);
    const standIn = workflow(name, this.#instrument(run), {
      ...options,
      ...(!this.#catalogue.keepsRetention && { retention: undefined }),
      ...(!this.#catalogue.keepsTriggers && { schedule: undefined, debounce: undefined }),
      onFailure: options.onFailure && this.#instrument(options.onFailure),
    });
    this.#standIns.set(name, standIn);
    return standIn;
  }

  #instrument(run: WorkflowDefinition["run"]): (ctx: WorkflowContext, input: unknown) => Promise<unknown> {
    return (ctx, input) => {
      const withChildren = wrapEveryScope(ctx, (scope) => this.#withChildren(scope));
      return this.#execute(withChildren, (wrapped) => run(wrapped, input as never));
    };
  }

  #withChildren(ctx: WorkflowContext): WorkflowContext {
    const child: WorkflowContext["child"] = (definition, ...rest) =>
      ctx.child(isWorkflow(definition) ? (this.of(definition) as typeof definition) : definition, ...rest);
    return { ...ctx, child };
  }
}
