import type { StepContext } from "../../core/context.ts";
import { checkFunction } from "../../core/definition.ts";
import { isProblem, quote, refusal } from "../../core/errors.ts";
import { checkId } from "../../core/limits.ts";
import type { Machine } from "../../core/machine/machine.ts";
import type { Operation, Work } from "../../core/machine/operation.ts";
import { encodeValue } from "../../core/values/codec.ts";
import { type Encoded, encodeJson } from "../../core/values/json.ts";
import { inCallContext } from "./attempt-context.ts";
import type { Claim } from "./claim.ts";
import type { Memos } from "./memos.ts";
import { runInStep, type StepScope } from "../process/scope.ts";
import { type OpenSpan, startAttemptSpan } from "../telemetry/spans.ts";
import { StepStream } from "../streams/step-stream.ts";
import type { Writer } from "./writer.ts";

export type AttemptEnd = { readonly result: Encoded } | { readonly error: unknown; readonly isRetryable: boolean };

export const abortError = (why: string): Error => new DOMException(`The step was aborted: ${why}.`, "AbortError");

/** How long a body that was signalled is waited for. */
const GRACE_MS = 20_000;

const NULL: Encoded = { text: "null" };
const ignore = () => {};

/** One run of a body. It ends once: with the body, at its timeout, or when it calls ctx. */
export class Attempt implements StepScope {
  readonly machine: Machine;
  readonly operation: Operation<Work>;
  onAbandon: ((reason: Error) => void) | undefined;
  readonly #writer: Writer;
  readonly #claim: Claim;
  readonly #memos: Memos;
  #onEnd: ((end: AttemptEnd) => void) | undefined;
  #span: OpenSpan | undefined;
  #controller: AbortController | undefined;
  #abortReason: Error | undefined;
  #cancelTimeout: (() => void) | undefined;
  #grace: AbortController | undefined;
  #stream: StepStream | undefined;
  #pendingMemos: Promise<unknown>[] | undefined;
  /** A value that cannot be stored would be the same on a retry. */
  #unstorable: unknown;

  constructor(writer: Writer, operation: Operation<Work>, onEnd: (end: AttemptEnd) => void) {
    const { claim, machine, memos } = writer;
    this.#writer = writer;
    this.machine = machine;
    this.operation = operation;
    this.#claim = claim;
    this.#memos = memos;
    this.#onEnd = onEnd;
  }

  /** Never rejects. */
  async run(body: (step: StepContext) => unknown): Promise<void> {
    const { name, request } = this.operation;
    const { timeoutMs } = request.policy;
    if (timeoutMs !== undefined) this.#cancelTimeout = this.#claim.afterMs(timeoutMs, () => this.#timeOut(timeoutMs));
    if (request.body && this.#mayHaveRun) this.stream.restart();
    let end: AttemptEnd;
    let isRetryable = true;
    try {
      const call = () => inCallContext(request.context, () => runInStep(this, () => body(new Step(this))));
      const which = { step: name, attempt: request.failedAttempts + 1 };
      this.#span = startAttemptSpan(this.machine, this.operation);
      const value: unknown = await this.#claim.runBody(which, call, this.#span);
      isRetryable = false;
      const subject = () => `result of step ${quote(name)}`;
      const { limits } = this.machine.host;
      if (request.kind === "compensation") end = { result: NULL };
      else if (request.schema) end = { result: await encodeValue(value, request.schema, subject, limits) };
      else end = { result: { text: encodeJson(value, subject, limits) } };
    } catch (error) {
      end = { error, isRetryable: isRetryable && (error === undefined || error !== this.#unstorable) };
    }
    while (this.#pendingMemos?.length) await Promise.all(this.#pendingMemos.splice(0));
    if (this.#stream) await this.#writer.inOrderOfEnding(this.#stream.flushed());
    this.#end(end);
  }

  get stream(): StepStream {
    if (this.#stream) return this.#stream;
    this.#stream = new StepStream(this.#claim, this.machine, this.operation, (error) => this.#streamFailed(error));
    if (!this.#onEnd) this.#stream.close();
    return this.#stream;
  }

  get signal(): AbortSignal {
    if (!this.#controller) {
      this.#controller = new AbortController();
      if (this.#abortReason) this.#controller.abort(this.#abortReason);
    }
    return this.#controller.signal;
  }

  abort(reason: Error): void {
    this.#abortReason ??= reason;
    this.#controller?.abort(reason);
  }

  /** Aborts it, and gives it a while to end. A body that ignores its signal must not hold its run and its worker. */
  stop(reason: Error): void {
    if (this.#onEnd && !this.#grace) {
      const { signal } = (this.#grace = new AbortController());
      void this.#claim.pause(GRACE_MS, signal).then(() => signal.aborted || this.#giveUp(reason));
    }
    this.abort(reason);
  }

  /** Aborts it and drops whatever it goes on to do, so no retry is spent. */
  abandon(reason: Error): void {
    if (this.#onEnd) this.#span?.end("abandoned");
    this.#onEnd = undefined;
    this.#cancelTimeout?.();
    this.#grace?.abort();
    this.#stream?.close();
    this.abort(reason);
    this.onAbandon?.(reason);
  }

  refuse(call: string): Error {
    const error = refusal(
      "bad-request",
      `ctx.${call}() was called inside the body of step ${quote(this.operation.name)}, where it cannot be replayed. ` +
        "Move the call out of the step, or use the step's memo().",
    );
    this.#cutShort(error, false);
    return error;
  }

  recall(name: string): unknown {
    const text = this.#memos.committed(this.#memoScope, checkId(name, "memo name"));
    return text === undefined ? undefined : JSON.parse(text);
  }

  memo(name: string, compute: () => unknown): Promise<unknown> {
    checkId(name, "memo name");
    checkFunction(compute, `The body of memo ${quote(name)}`);
    const text = this.#onEnd
      ? this.#memos.obtain(this.#memoScope, name, this, async () => this.#encodeMemo(name, await compute()))
      : Promise.reject(this.#abortReason ?? abortError("it has ended"));
    const value = text.then((stored): unknown => JSON.parse(stored));
    (this.#pendingMemos ??= []).push(value.catch(ignore));
    return value;
  }

  /** A crash may have lost the start of a pipelined step, and a retry of the run has set the starts aside. */
  get #mayHaveRun(): boolean {
    const { mayHaveRun, failedAttempts, isPipelined } = this.operation.request;
    const mayHaveLostStart = isPipelined === true && this.#writer.isTakeover;
    return mayHaveRun === true || failedAttempts > 0 || mayHaveLostStart || this.machine.kept.retry !== undefined;
  }

  /** A value that is refused would be refused again. Anything else is the store's trouble, and no failure of the step. */
  #streamFailed(error: Error): void {
    if (isProblem(error, "too-large") || isProblem(error, "validation")) return this.#cutShort(error, false);
    this.abandon(error);
    this.#writer.fail(error);
  }

  get #memoScope(): string {
    const { memoKey } = this.operation.request;
    return memoKey === undefined ? this.operation.id : `key:${memoKey}`;
  }

  #encodeMemo(name: string, value: unknown): string {
    try {
      const subject = () => `memo ${quote(name)} of step ${quote(this.operation.name)}`;
      return encodeJson(value, subject, this.machine.host.limits);
    } catch (error) {
      throw (this.#unstorable = error);
    }
  }

  #timeOut(timeoutMs: number): void {
    this.#cutShort(Object.assign(new Error(`Timed out after ${timeoutMs}ms`), { name: "TimeoutError" }), true);
  }

  #giveUp(cause: Error): void {
    const message = `The step had not ended ${GRACE_MS / 1000}s after its signal was aborted, and may still be running.`;
    this.#cutShort(Object.assign(new Error(message, { cause }), { name: "TimeoutError" }), false);
  }

  #cutShort(error: Error, isRetryable: boolean): void {
    if (!this.#onEnd) return;
    this.#memos.disown(this);
    this.#end({ error, isRetryable });
    this.abort(error);
  }

  #end(end: AttemptEnd): void {
    const onEnd = this.#onEnd;
    this.#onEnd = undefined;
    if (!onEnd) return;
    this.#cancelTimeout?.();
    this.#grace?.abort();
    this.#stream?.close();
    if ("error" in end) this.#span?.end("failed", end);
    else this.#span?.end("completed");
    onEnd(end);
  }
}

/** Most bodies use neither the signal nor the key, so both are made on demand. */
class Step implements StepContext {
  declare readonly signal: AbortSignal;
  declare readonly idempotencyKey: string;
  readonly attempt: number;
  readonly memo: StepContext["memo"];
  readonly recall: StepContext["recall"];
  readonly write: StepContext["write"];
  readonly #attempt: Attempt;
  #key: string | undefined;

  // Own properties, so that `{ ...step }` keeps them.
  static readonly #signal: PropertyDescriptor = {
    enumerable: true,
    get(this: Step) {
      return this.#attempt.signal;
    },
  };
  static readonly #idempotencyKey: PropertyDescriptor = {
    enumerable: true,
    get(this: Step) {
      return (this.#key ??= this.#attempt.machine.derive("idempotency", this.#attempt.operation));
    },
  };

  constructor(attempt: Attempt) {
    this.#attempt = attempt;
    this.attempt = attempt.operation.request.failedAttempts + 1;
    this.memo = (name, compute) => attempt.memo(name, compute) as Promise<never>;
    this.recall = (name) => attempt.recall(name);
    this.write = (value) => attempt.stream.write(value);
    Object.defineProperty(this, "signal", Step.#signal);
    Object.defineProperty(this, "idempotencyKey", Step.#idempotencyKey);
  }
}
