import { inspect } from "node:util";
import type { WorkflowContext } from "../../core/context.ts";
import { resolveEvent } from "../../core/definition.ts";
import { messageOf, quote } from "../../core/errors.ts";
import { describeOperation } from "../../core/machine/mismatch.ts";
import { wrapEveryScope } from "../../core/machine/scopes.ts";
import { type Watcher, watched } from "./ambient.ts";
import type { Drifts } from "./drift.ts";
import { Tally } from "./schedule.ts";
import { StaleWaiters } from "./stale-waiters.ts";

const WHOLE = { depth: null, maxArrayLength: null, maxStringLength: null, breakLength: Number.POSITIVE_INFINITY };

const textOf = (value: unknown) => inspect(value, WHOLE);

export interface Surroundings {
  readonly drifts: Drifts;
  /** The code is alive. */
  stir(): void;
  foreign(call: string): void;
}

/** One execution of a workflow's function from the top, live or replayed, and what its code did and saw. */
export class Execution {
  readonly trace: string[] = [];
  readonly staleWaiters: StaleWaiters = new StaleWaiters();
  readonly #counts = new Tally();
  readonly #around: Surroundings;
  readonly #watcher: Watcher;

  /** `place` is the same for every execution of one generation of one run. */
  constructor(place: string, around: Surroundings) {
    const occasion = (call: string) => `${place} ${this.#counts.next(call)}`;
    this.#around = around;
    this.#watcher = {
      random: (call) => around.drifts.random(call, occasion(call)),
      now: (call) => around.drifts.now(call, occasion(call)),
      foreign: (call) => around.foreign(call),
      race: (call, arms, endsOnRejection) => this.staleWaiters.raced(call, arms, endsOnRejection),
    };
  }

  /** The code gets the engine's own promises, so being watched adds no await to it. */
  run(ctx: WorkflowContext, code: (ctx: WorkflowContext) => Promise<unknown>): Promise<unknown> {
    const result = watched(this.#watcher, () => code(wrapEveryScope(ctx, (each) => this.#traced(each))));
    Promise.resolve(result).then(
      (output) => this.#did(`returned ${textOf(output)}`),
      (error: unknown) => this.#did(`threw ${quote(messageOf(error))}`),
    );
    return result;
  }

  #note(entry: string): void {
    this.trace.push(entry);
    this.#around.stir();
  }

  #did(entry: string): void {
    this.staleWaiters.reacted();
    this.#note(entry);
  }

  #operation(kind: string, name: string, promise: Promise<unknown>, detail = ""): void {
    const what = describeOperation({ kind, name, n: this.#counts.next(`${kind}:${name}`) });
    this.#did(`called ${what}${detail}`);
    if (kind === "wait") this.staleWaiters.wanted(name);
    promise.then(
      (value) => {
        this.staleWaiters.turnBegan(promise, kind === "wait" && value !== undefined ? name : undefined);
        this.#note(`got ${textOf(value)} from ${what}`);
      },
      (error: unknown) => {
        this.staleWaiters.turnBegan(promise, undefined);
        this.#note(`got the error ${quote(messageOf(error))} from ${what}`);
      },
    );
  }

  #traced(ctx: WorkflowContext): WorkflowContext {
    const after = <Method extends (...args: never[]) => unknown>(
      method: Method,
      note: (result: ReturnType<Method>, ...args: Parameters<Method>) => void,
    ) =>
      ((...args: Parameters<Method>) =>
        watched(undefined, () => {
          const result = method(...args) as ReturnType<Method>;
          note(result, ...args);
          return result;
        })) as unknown as Method;
    const unnamed = (kind: string) => (promise: Promise<unknown>) => this.#operation(kind, "", promise);
    const step = (promise: Promise<unknown>, name: string) => this.#operation("step", name, promise);
    const log = (method: WorkflowContext["log"]["info"]) => after(method, () => {});
    const { debug, info, warn, error } = ctx.log;

    return {
      ...ctx,
      log: Object.assign(log(info), { debug: log(debug), info: log(info), warn: log(warn), error: log(error) }),
      step: after(ctx.step, step),
      transaction: after(ctx.transaction, step),
      sleep: after(ctx.sleep, unnamed("sleep")),
      sleepUntil: after(ctx.sleepUntil, unnamed("sleep")),
      now: after(ctx.now, unnamed("now")),
      random: after(ctx.random, unnamed("random")),
      compensate: after(ctx.compensate, unnamed("compensate")),
      uuid: after(ctx.uuid, unnamed("uuid")),
      waitForEvent: after(ctx.waitForEvent, (promise, event) =>
        this.#operation("wait", resolveEvent(event).name, promise),
      ),
      child: after(ctx.child, (promise, { name }, ...[input]) =>
        this.#operation("child", name, promise, ` with ${textOf(input)}`),
      ),
      patched: after(ctx.patched, (isPatched, id) => this.#note(`found patched(${quote(id)}) ${isPatched}`)),
      continueAsNew: after(ctx.continueAsNew, (_, input) => {
        this.#did(`continued as new with ${textOf(input)}`);
        this.staleWaiters.wanted();
      }),
    };
  }
}
