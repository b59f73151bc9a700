import type { Compensation, StepContext, StepOptions, WorkflowContext } from "../../core/context.ts";
import { wrapEveryScope } from "../../core/machine/scopes.ts";
import { watched } from "./ambient.ts";
import { Tally } from "./schedule.ts";
import type { VirtualTime } from "./virtual-time.ts";

export type Body = (step: StepContext) => unknown;

export interface BodyCall {
  readonly runId: string;
  readonly kind: "step" | "compensation";
  readonly name: string;
  readonly n: number;
  readonly hasTimeout: boolean;
  readonly isPipelined: boolean;
}

/** Is given each attempt at a body, to run as it likes. */
export type AroundBody = (call: BodyCall, body: Body, step: StepContext) => unknown;

/** A ctx whose steps and compensations go through `around`. Bad arguments are left for the engine to refuse. */
export function aroundBodies(ctx: WorkflowContext, around: AroundBody): WorkflowContext {
  const counts = new Tally();
  return wrapEveryScope(ctx, (each) => withBodies(each, around, counts));
}

function withBodies(ctx: WorkflowContext, around: AroundBody, counts: Tally): WorkflowContext {
  const call = <Result>(name: string, options: StepOptions | undefined, make: (wrap: Wrap) => Result): Result => {
    let n = 0;
    const hasTimeout = options?.timeout !== undefined;
    const isPipelined = options?.pipelined === true;
    const result = make((kind, body, step) =>
      around({ runId: ctx.runId, kind, name, n, hasTimeout, isPipelined }, body, step),
    );
    // A call that is refused takes no identity.
    n = counts.next(name);
    return result;
  };

  return {
    ...ctx,
    step: (name: string, body: Body, options?: StepOptions) =>
      call(name, options, (wrap) => {
        const wrapped: Body = typeof body === "function" ? (step) => wrap("step", body, step) : body;
        return ctx.step(name, wrapped, wrapCompensation(options, wrap));
      }),
    transaction: (name, body, options) =>
      call(name, options as StepOptions, (wrap) =>
        ctx.transaction(name, body, wrapCompensation(options as StepOptions, wrap)),
      ),
  } as WorkflowContext;
}

type Wrap = (kind: BodyCall["kind"], body: Body, step: StepContext) => unknown;

function wrapCompensation(options: StepOptions | undefined, wrap: Wrap): StepOptions | undefined {
  const wrapped =
    (undo: Compensation<unknown>): Compensation<unknown> =>
    (result, step) =>
      wrap("compensation", (context) => undo(result, context), step);
  const compensate = options?.compensate;
  if (typeof compensate === "function") return { ...options, compensate: wrapped(compensate) };
  if (typeof compensate?.run !== "function") return options;
  return { ...options, compensate: { ...compensate, run: wrapped(compensate.run) } };
}

/**
 * Runs a body for real, and holds its answer until `endsAt`. Answers of one instant are given in the order in which
 * their bodies began, so the real time that a body takes decides nothing.
 */
export async function runBody(time: VirtualTime, body: Body, step: StepContext, endsAt: number): Promise<unknown> {
  const order = time.nextOrder();
  const work = trackWork(time, step);
  try {
    return await watched(undefined, () => body(work.step));
  } finally {
    work.end();
    await time.hold(endsAt, { order });
  }
}

/** Time waits for a body, except while the body itself waits for a memo's commit, which may be held or never come. */
function trackWork(time: VirtualTime, step: StepContext): { step: StepContext; end(): void } {
  let memos = 0;
  let computing = 0;
  let isOver = false;
  let done: (() => void) | undefined;
  let stopWaiting: (() => void) | undefined;

  const update = () => {
    done?.();
    done = !isOver && (memos === 0 || computing > 0) ? time.begin("body") : undefined;
  };
  const onAbort = () => (stopWaiting = time.afterPatience(end));
  const end = () => {
    isOver = true;
    stopWaiting?.();
    step.signal.removeEventListener("abort", onAbort);
    update();
  };
  const counting = async <Value>(change: (by: number) => void, work: () => Value | PromiseLike<Value>) => {
    change(1);
    update();
    try {
      return await work();
    } finally {
      change(-1);
      update();
    }
  };
  const memo: StepContext["memo"] = (name, compute) =>
    counting(
      (by) => (memos += by),
      () =>
        step.memo(name, typeof compute === "function" ? () => counting((by) => (computing += by), compute) : compute),
    );

  step.signal.addEventListener("abort", onAbort);
  update();
  return { step: { ...step, memo }, end };
}
