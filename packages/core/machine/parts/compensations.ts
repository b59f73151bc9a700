import type { StepContext } from "../../context.ts";
import { quote } from "../../errors.ts";
import { decodeValue } from "../../values/codec.ts";
import { newOperation, type Operation, operationId, type Undo, type Work } from "../operation.ts";
import { Queue } from "../../queue.ts";
import type { DataOf } from "../../log/events.ts";

/** The steps that can be undone, and the compensations that run one at a time. */
export class Compensations {
  #undoable: Operation<Work>[] = [];
  readonly #queue: Operation<Work>[] = [];
  readonly queue: readonly Operation<Work>[] = this.#queue;
  /** Those before this index have settled. */
  #settled = 0;
  /** Calls of `ctx.compensate`, each with the length of the queue once its own were in it. */
  readonly #calls = new Queue<{ readonly call: Operation<Undo>; readonly end: number }>();

  register(step: Operation<Work>): void {
    this.#undoable.push(step);
  }

  /** Queues the compensation of each registered step, last first. */
  undoAll(): void {
    for (const step of this.#undoable.splice(0).reverse()) this.#queue.push(compensationOf(step));
  }

  /** Queues those of the steps in the call's scope that are no longer open. */
  undoFor(call: Operation<Undo>): void {
    const isDue = ({ state, scope }: Operation) => state !== "open" && (!call.scope || scope?.isWithin(call.scope));
    call.request.compensations = this.#undoable.filter(isDue).reverse().map(compensationOf);
    this.#undoable = this.#undoable.filter((step) => !isDue(step));
    for (const compensation of call.request.compensations) this.#queue.push(compensation);
    this.#calls.push({ call, end: this.#queue.length });
  }

  /** An open call of `ctx.compensate` whose compensations, and all earlier ones, have ended. */
  nextEndedCall(): Operation<Undo> | undefined {
    const first = this.#calls.peek(({ call }) => call.state === "open");
    this.next();
    return first && first.end <= this.#settled ? first.call : undefined;
  }

  /** The code has been told of their failures, so the run's end does not list them. */
  forgetFailures({ request }: Operation<Undo>): void {
    for (const compensation of request.compensations) compensation.request.error = undefined;
  }

  next(): Operation<Work> | undefined {
    while (this.#queue[this.#settled]?.state === "settled") this.#settled++;
    return this.#queue[this.#settled];
  }

  find(name: string, n: number): Operation<Work> | undefined {
    const id = operationId("compensation", name, n);
    return this.next()?.id === id ? this.next() : this.#queue.find((each) => each.id === id);
  }

  retry(compensation: Operation<Work>): void {
    compensation.state = "dropped";
    compensation.request.failedAttempts = 0;
    compensation.request.error = undefined;
    this.#settled = 0;
  }
}

export function failuresAmong(compensations: readonly Operation<Work>[]): DataOf<"compensate-ended">["failed"] {
  return compensations.flatMap(({ name, n, request: { error } }) => (error ? [{ step: name, n, error }] : []));
}

const ignore = () => {};

function compensationOf(step: Operation<Work>): Operation<Work> {
  const { run, policy } = step.request.undo as NonNullable<Work["undo"]>;
  const body = async (context: StepContext) => {
    const { result, schema } = step.request;
    const subject = () => `result of step ${quote(step.name)}`;
    await run(result && (await decodeValue(JSON.parse(result.text), result.revive, schema, subject)), context);
  };
  const request: Work = {
    kind: "compensation",
    body,
    policy,
    undoes: step.id,
    context: step.request.context,
    failedAttempts: 0,
  };
  return newOperation(request, step.name, step.n, step.turn, {
    resolve: ignore,
    reject: ignore,
    site: step.site,
    scope: undefined,
  });
}
