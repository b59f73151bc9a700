import type { StepContext } from "../../context.ts";
import { quote } from "../../errors.ts";
import { decodeValue } from "../../values/codec.ts";
import { newOperation, type Operation, operationId, type Work } from "../operation.ts";

/** The steps that can be undone, and the compensations that run one at a time. */
export class Compensations {
  readonly #undoable: Operation<Work>[] = [];
  readonly #queue: Operation<Work>[] = [];
  readonly queue: readonly Operation<Work>[] = this.#queue;
  /** Those before this index have settled. */
  #settled = 0;

  register(step: Operation<Work>): void {
    this.#undoable.push(step);
  }

  /** Queues the compensation of each registered step, last first. */
  undoAll(): void {
    for (const step of this.#undoable.splice(0).reverse()) this.#queue.push(compensationOf(step));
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

const ignore = () => {};

function compensationOf(step: Operation<Work>): Operation<Work> {
  const { run, policy } = step.request.undo as NonNullable<Work["undo"]>;
  const body = async (context: StepContext) => {
    const { result, schema } = step.request;
    const subject = () => `result of step ${quote(step.name)}`;
    await run(result && (await decodeValue(JSON.parse(result.text), result.revive, schema, subject)), context);
  };
  const request: Work = { kind: "compensation", body, policy, failedAttempts: 0 };
  return newOperation(request, step.name, step.n, step.turn, { resolve: ignore, reject: ignore, site: step.site });
}
