import type { RaceArm, WorkflowContext } from "../context.ts";

/** What a function arm of `ctx.race` has begun through its own ctx. */
export class Scope<Operation extends object> {
  readonly parent: Scope<Operation> | undefined;
  isLost = false;
  /** For each race that it is an arm of, the arms that are ctx calls. */
  readonly rivals: (readonly Operation[])[] = [];
  readonly #members = new Set<Operation | Scope<Operation> | (() => void)>();

  constructor(parent: Scope<Operation> | undefined) {
    this.parent = parent;
    parent?.add(this);
  }

  /** An open operation, an inner scope, or a function to call if it loses. */
  add(member: Operation | Scope<Operation> | (() => void)): void {
    this.#members.add(member);
  }

  remove(member: Operation | Scope<Operation>): void {
    this.#members.delete(member);
  }

  isWithin(outer: Scope<Operation>): boolean {
    return this === outer || this.parent?.isWithin(outer) === true;
  }

  /** Hands each open operation, those of inner scopes too, to `close`. */
  lose(close: (operation: Operation) => void): void {
    this.isLost = true;
    this.parent?.remove(this);
    for (const member of this.#members) {
      if (member instanceof Scope) member.lose(close);
      else if (typeof member === "function") (member as () => void)();
      else close(member);
    }
    this.#members.clear();
  }
}

/** Where the ctx of a function arm keeps its scope. It is enumerable, so `{ ...ctx }` keeps it. */
export const SCOPE: unique symbol = Symbol.for("dacapo.scope");

/** Calls `callback` in the turn in which the arm that was given this ctx loses, on replay too, or now if it has. */
export function onScopeLost(ctx: WorkflowContext, callback: () => void): void {
  const scope = (ctx as { [SCOPE]?: Scope<object> })[SCOPE];
  if (scope?.isLost) callback();
  else scope?.add(() => callback());
}

/** `wrap(ctx)`, whose races give their function arms a ctx that is wrapped in the same way. */
export function wrapEveryScope(ctx: WorkflowContext, wrap: (ctx: WorkflowContext) => WorkflowContext): WorkflowContext {
  const wrapped = wrap(ctx);
  const wrapArm = (arm: RaceArm): RaceArm =>
    typeof arm === "function" && !("then" in arm) ? (own) => arm(wrapEveryScope(own, wrap)) : arm;
  const race: WorkflowContext["race"] = (arms) => {
    const entries = armsOf(arms).map(([key, arm]) => [key, wrapArm(arm)]);
    return wrapped.race(Object.fromEntries(entries) as typeof arms);
  };
  return { ...wrapped, race };
}

/** None, for anything but an object of named arms. */
export function armsOf(arms: Readonly<Record<string, RaceArm>>): [string, RaceArm][] {
  return typeof arms === "object" && arms !== null && !Array.isArray(arms) ? Object.entries(arms) : [];
}
