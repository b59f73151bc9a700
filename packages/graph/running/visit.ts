import { AsyncLocalStorage } from "node:async_hooks";
import type { StepContext } from "../../dacapo/index.ts";
import { copy } from "../storing/changes.ts";
import type { Codec } from "../authoring/codec.ts";
import type { Answer, Call } from "../compiling/driver.ts";
import { checkName, messageOf, misuse, show } from "../errors.ts";
import { learnClass, learnedClass, prototypeFor, withPrototype } from "../authoring/memo-classes.ts";
import type { MemoContext, NodeInternals, NodeTools } from "../authoring/node.ts";
import { type InterruptRequest, SleepUntilRequest, termsOf, WaitForEventRequest } from "../authoring/requests.ts";
import { escapePart, sha256 } from "../storing/wire.ts";

/** Why a node did not reach its end. */
export type Stop =
  | { readonly request: InterruptRequest; readonly key: string; readonly rejected?: string }
  | { readonly error: unknown };

/** The node's body, or one memo's closure. Each counts its own waits, since a recalled memo skips them. */
interface Scope {
  readonly visit: Visit;
  readonly parent: Scope | undefined;
  readonly prefix: string;
  waits: number;
  /** Says that the scope's code is held at a wait, and will never finish. */
  readonly park: () => void;
}

const scopes = new AsyncLocalStorage<Scope>();

const never = () => new Promise<never>(() => {});
const ignore = () => {};

function uuidOf(text: string): string {
  return sha256(text).replace(/^(.{8})(.{4}).(.{3}).(.{3})(.{12}).*/, "$1-$2-8$3-8$4-$5");
}

/** One run of a node's code: its memos and its waits. Pausing leaves the code's promise pending, and throws nothing. */
export class Visit {
  readonly #call: Call;
  readonly #step: StepContext;
  readonly #codec: Codec;
  readonly #root: Scope = { visit: this, parent: undefined, prefix: "", waits: 0, park: ignore };
  readonly #computing = new Map<string, Promise<unknown>>();
  /** Memos that `recallMemo` was asked for with no class. */
  readonly #recalledBare = new Set<string>();
  readonly #unsettled = new Set<Promise<void>>();
  readonly #stopped = Promise.withResolvers<void>();
  #resuming: Answer | undefined;
  #stop: Stop | undefined;
  #isOver = false;

  constructor(call: Call, step: StepContext, codec: Codec) {
    this.#call = call;
    this.#step = step;
    this.#codec = codec;
    this.#resuming = call.answers.at(-1);
  }

  get isStopped(): boolean {
    return this.#stop !== undefined;
  }

  /** Runs `work` until it returns, throws or pauses, then hears out the memos that are under way. */
  async settle<Value>(work: () => Promise<Value>): Promise<Stop | { readonly value: Value }> {
    const finished = scopes.run(this.#root, work).catch((error: unknown) => this.#halt({ error }));
    const value = await Promise.race([finished, this.#stopped.promise]);
    while (this.#unsettled.size > 0) await Promise.all(this.#unsettled);
    this.#isOver = true;
    return this.#stop ?? { value: value as Value };
  }

  tools(emit: NodeTools["emit"]): NodeTools {
    const memoize = (name: string, compute: (memo: MemoContext) => unknown, as?: unknown) =>
      this.#memoize(name, compute, as) as never;
    return {
      branchId: this.#call.branches.at(-1) ?? null,
      signal: this.#step.signal,
      memoize,
      checkpoint: memoize,
      recallMemo: (name, as) => this.#recall(name, as) as never,
      interrupt: (request) => this.#wait(true, request) as never,
      interruptIf: (condition, request) => this.#wait(condition, request) as never,
      awaitEvent: (name, expiresAt) => this.#wait(true, new WaitForEventRequest(name, expiresAt)) as never,
      sleepUntil: (wakeAt) => this.#wait(true, new SleepUntilRequest(wakeAt)).then(ignore),
      isResuming: () => this.#resuming !== undefined,
      getResumePayload: () => (copy(this.#call.answers.at(-1)?.payload) ?? null) as never,
      emit,
    };
  }

  internals(send: NodeInternals["send"]): NodeInternals {
    const { state, answers, askedIds } = this.#call;
    return {
      step: this.#step,
      send,
      stateBefore: () => [...state].map(([key, stored]) => [key, this.#codec.decode(stored)]),
      answeredRequest: () => {
        const { prefix, waits } = this.#scope();
        return answers.find(({ key }) => key === `${prefix}${waits}`)?.request;
      },
      unusedId(id) {
        let unused = id;
        for (let n = askedIds.size + 1; askedIds.has(unused); n++) unused = `${id.slice(0, 500)}_${n}`;
        askedIds.add(unused);
        return unused;
      },
    };
  }

  #recall(name: string, as: unknown): unknown {
    const prototype = prototypeFor(name, as) ?? learnedClass(this.#call.visitId, name);
    if (as === undefined) this.#recalledBare.add(name);
    return withPrototype(this.#codec.decode(this.#step.recall(name)) ?? null, prototype);
  }

  #scope(): Scope {
    let scope = scopes.getStore();
    if (scope?.visit !== this) scope = this.#root;
    return scope;
  }

  #halt(stop: Stop): void {
    if (!this.#isOver) this.#stop ??= stop;
    this.#stopped.resolve();
  }

  #park(scope: Scope, stop?: Stop): Promise<never> {
    if (stop) this.#halt(stop);
    for (let held: Scope | undefined = scope; held; held = held.parent) held.park();
    return never();
  }

  /** Once the node has stopped, only the closures that had begun may go on, so that their work is not lost. */
  #isHeld(scope: Scope): boolean {
    return this.#isOver || (this.#stop !== undefined && scope === this.#root);
  }

  async #memoize(name: string, compute: (memo: MemoContext) => unknown, as: unknown): Promise<unknown> {
    checkName(name, "memo's name", 512);
    const prototype = prototypeFor(name, as);
    if (typeof compute !== "function") {
      throw misuse(`The memo ${show(name)} was given ${show(compute)}. Pass a function, as in () => work().`);
    }
    const scope = this.#scope();
    if (this.#isHeld(scope)) return never();
    const prefix = `${scope.prefix}${escapePart(name)}/`;
    if (`/${scope.prefix}`.includes(`/${escapePart(name)}/`)) {
      throw misuse(`The memo ${show(name)} is used inside itself. Give the inner one a name of its own.`);
    }
    let stored = this.#step.recall(name);
    if (stored === undefined) {
      try {
        stored = await (this.#computing.get(name) ?? this.#compute(name, compute, scope, prefix));
      } catch (error) {
        if (!this.#isHeld(scope)) throw error;
      }
    } else if (this.#resuming?.key.startsWith(prefix)) this.#resuming = undefined;
    return this.#isHeld(scope) ? never() : withPrototype(this.#codec.decode(stored), prototype);
  }

  /** The closure runs outside `step.memo`, which would wait for ever for one that pauses. */
  #compute(name: string, compute: (memo: MemoContext) => unknown, parent: Scope, prefix: string): Promise<unknown> {
    const park = this.#keepOpen();
    const context = { signal: this.#step.signal, idempotencyKey: uuidOf(JSON.stringify([this.#call.visitId, name])) };
    const computing = scopes.run({ visit: this, parent, prefix, waits: 0, park }, async () => {
      const value = await compute(context);
      if (Symbol.asyncIterator in Object(value)) {
        throw misuse(`The memo ${show(name)} returned a stream. Yield its items, then memoize the final value.`);
      }
      if (this.#recalledBare.has(name) && !this.#codec.serializer) learnClass(this.#call.visitId, name, value);
      return this.#isOver ? never() : this.#step.memo(name, () => this.#codec.encode(value));
    });
    this.#computing.set(name, computing);
    const forget = () => (this.#computing.delete(name), park());
    computing.then(forget, forget);
    return computing;
  }

  async #wait(condition: unknown, request: InterruptRequest): Promise<unknown> {
    const terms = termsOf(request);
    if (!terms) {
      throw misuse(`Cannot wait for ${show(request)}. Pass an ApprovalRequest or another WaitForEventRequest.`);
    }
    const scope = this.#scope();
    const ordinal = scope.waits++;
    const key = `${scope.prefix}${ordinal}`;
    const answer = this.#call.answers.find((given) => given.key === key);
    if (answer) {
      if (answer.eventName === terms.eventName) return this.#take(answer, request, scope);
      return this.#park(scope, this.#outOfOrder(terms.eventName, answer));
    }
    if (!(typeof condition === "function" ? await (condition as () => unknown)() : condition)) return null;
    const resuming = this.#resuming;
    const isAhead = resuming?.key.startsWith(scope.prefix) && Number(resuming.key.slice(scope.prefix.length)) > ordinal;
    return this.#park(scope, resuming && isAhead ? this.#outOfOrder(terms.eventName, resuming) : { request, key });
  }

  async #take(answer: Answer, request: InterruptRequest, scope: Scope): Promise<unknown> {
    if (answer !== this.#resuming) return copy(answer.payload);
    const done = this.#keepOpen();
    try {
      if (answer.payload !== null) await (request as WaitForEventRequest).validate(copy(answer.payload));
      this.#resuming = undefined;
    } catch (error) {
      // This outranks a later wait that a Promise.all reached meanwhile: the answer must not stand.
      this.#stop = { request, key: answer.key, rejected: messageOf(error) };
      this.#stopped.resolve();
    }
    done();
    return this.#resuming ? this.#park(scope) : copy(answer.payload);
  }

  /** The visit does not end until the returned function is called. */
  #keepOpen(): () => void {
    const { promise, resolve } = Promise.withResolvers<void>();
    this.#unsettled.add(promise);
    return () => (this.#unsettled.delete(promise), resolve());
  }

  #outOfOrder(reached: string | null, answer: Answer): Stop {
    const describe = (eventName: string | null) => (eventName === null ? "a sleep" : `a wait for ${show(eventName)}`);
    const detail =
      `The node ${show(this.#call.node)} reached ${describe(reached)} ahead of the one that was answered, ` +
      `${describe(answer.eventName)}. A node must reach its waits in the same order every time: memoize what decides it.`;
    return { error: misuse(detail) };
  }
}
