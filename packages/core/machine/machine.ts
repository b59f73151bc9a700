import type { WorkflowDefinition } from "../definition.ts";
import type { NondeterminismError } from "../errors.ts";
import { Heap } from "../heap.ts";
import { deriveUuid } from "../ids.ts";
import type { Limits } from "../limits.ts";
import type { Draft } from "../log/encode.ts";
import type { CursorEvent, DataOf, EventOf, ExternalEvent } from "../log/events.ts";
import type { Feature } from "../log/features.ts";
import { after } from "../time.ts";
import type { Encoded } from "../values/json.ts";
import type { Journal } from "./journal.ts";
import { addressOf, Mailbox } from "./mailbox.ts";
import {
  type Child,
  is,
  type Operation,
  operationId,
  publicId,
  type Request,
  type Settlement,
  type Timer,
  type Wait,
  type Work,
} from "./operation.ts";
import type { Kept } from "./script.ts";

export type LogLevel = "debug" | "info" | "warn" | "error";

/** All that the machine needs from the process. It has no clock, timer or I/O of its own. */
export interface Host {
  readonly limits: Limits;
  now(): number;
  random(): number;
  uuid(): string;
  /** Calls `begin` as workflow code, and resolves once the microtask queue has drained. */
  runTurn(machine: Machine, begin: () => void): Promise<void>;
  /** Now and then a promise, which lets timers and sockets have their turn. */
  yieldIfDue(): Promise<void> | undefined;
  /** If the caller is inside one of this machine's step bodies: fails that step, and returns the error to throw. */
  refuseInsideStep(machine: Machine, call: string): Error | undefined;
  readonly callSite?: (() => string | undefined) | undefined;
  log(level: LogLevel, message: string, fields: Record<string, unknown>): void;
  /** Aborts the signal of a running body. */
  signal(operation: Operation<Work>, reason: string): void;
  /** Tells of a fault that was found between turns. */
  wake(): void;
}

export interface Turn {
  /** The `seq` of the event that began it. */
  readonly seq: number;
  readonly cause: Operation | undefined;
  readonly isLive: boolean;
  /** Patches that the log holds for it. */
  readonly marked: ReadonlySet<string> | undefined;
  /** Which other patches are true: all, those of the turn that it repeats, or none. */
  readonly mayMark: ReadonlySet<string> | boolean;
  readonly newMarks: string[];
  readonly issued: Operation[];
  readonly lost: Operation[];
}

/** How an attempt at a body ended. */
export type Report = { readonly operation: Operation<Work>; readonly at: number } & (
  | { readonly result: Encoded }
  | { readonly error: unknown; readonly isRetryable: boolean }
);

/** A write to another run. Each is idempotent, and is done only once the event that calls for it is durable. */
export type ChildEffect = { readonly child: Operation<Child> } & (
  | { readonly type: "start"; readonly mayBeDone: boolean }
  | { readonly type: "cancel" }
  | { readonly type: "retry"; readonly finalSeq: number }
);

export interface Memo {
  readonly scope: string;
  readonly name: string;
  readonly text: string;
}

export type CodeResult = { readonly returned: unknown } | { readonly threw: unknown };

export type Ending = DataOf<"run-ending"> & {
  /** The output, or the next generation's input. */
  readonly value?: Encoded | undefined;
  isRecorded: boolean;
};

/** One generation of one run, in memory: its function's open operations, and what is yet to be written and done. */
export class Machine {
  readonly runId: string;
  readonly definition: WorkflowDefinition;
  readonly start: EventOf<"run-started">;
  readonly kept: Kept;
  readonly journal: Journal;
  readonly mailbox: Mailbox;
  host: Host;

  readonly open: Map<string, Operation> = new Map();
  /** Steps that lost a race or outlived the code, and whose result may still be recorded. */
  readonly unheard: Map<string, Operation<Work>> = new Map();
  readonly undoable: Operation<Work>[] = [];
  readonly instants: Operation[] = [];
  readonly timers: Heap<Timer> = new Heap((a, b) => (a.at - b.at || a.order - b.order) < 0);
  readonly repeats: Heap<{ operation: Operation; settlement: Settlement }> = new Heap(
    (a, b) => a.settlement.seq < b.settlement.seq,
  );
  readonly memos: Map<string, Map<string, string>> = new Map();
  /** Patches that were false somewhere in the replay: the run still needs their old side. */
  readonly unpatched: Set<string> = new Set();
  /** The `seq` of the failure behind each `StepError`. */
  readonly failureSeqs: WeakMap<object, number> = new WeakMap();

  /** Work to start once the journal is durable. */
  ready: Operation<Work>[] = [];
  readonly running: Set<Operation<Work>> = new Set();
  readonly reports: Heap<Report & { readonly order: number }> = new Heap((a, b) => a.order < b.order);
  newMemos: Memo[] = [];
  effects: ChildEffect[] = [];
  /** Children that could not be started or retried. */
  readonly refusals: { readonly child: Operation<Child>; readonly error: unknown }[] = [];

  readonly features: Set<string> = new Set();
  /** Its `startAt` lies ahead, so no code has run. */
  isScheduled = false;
  turn: Turn | undefined;
  lastTurn: Turn | undefined;
  turns = 0;
  liveTurns = 0;
  result: CodeResult | undefined;
  continuation: { readonly input: unknown } | undefined;
  ending: Ending | undefined;
  /** Last first. Set once the run fails or is cancelled. */
  compensations: Operation<Work>[] | undefined;
  /** Those before this index have settled. */
  compensated = 0;
  fault: NondeterminismError | undefined;

  /** Every arrival from before this instant has been read. */
  inboxReadUpTo = 0;
  /** The `inboxReadUpTo` that the barrier under way will establish. */
  inboxToReadUpTo = 0;
  /** Open waits, sleeps and children. */
  listening = 0;
  /** Open waits and sleeps, for the row. */
  readonly waits: Set<Operation> = new Set();
  waitsChanged = true;
  /** Waits that were taken off the row because they were about to lose a race. */
  readonly withdrawn: Operation<Wait>[] = [];
  /** The run's own deadline. A retry grants the whole budget again. */
  readonly deadline: number | undefined;

  readonly #counts = new Map<string, number>();
  #order = 0;

  constructor(run: Pick<Machine, "runId" | "definition" | "start" | "kept" | "host" | "journal">) {
    this.runId = run.runId;
    this.definition = run.definition;
    this.start = run.start;
    this.kept = run.kept;
    this.host = run.host;
    this.journal = run.journal;
    this.mailbox = new Mailbox(run.start.data.inbox?.from ?? 0);
    const { deadline, timeoutMs = 0 } = run.start.data;
    if (deadline !== undefined) {
      this.deadline = run.kept.retry ? after(Date.parse(run.kept.retry.at), timeoutMs) : Date.parse(deadline);
    }
  }

  get generation(): number {
    return this.start.data.generation;
  }

  get startAt(): number {
    const { startAt } = this.start.data;
    return startAt === undefined ? 0 : Date.parse(startAt);
  }

  /** Keeps releases that lack the feature from taking the run up. */
  require(feature: Feature): void {
    if (this.features.has(feature)) return;
    this.features.add(feature);
    this.record("feature-required", feature, {});
  }

  /** The same for every pass, and different for every operation of every run. */
  derive(purpose: "idempotency" | "child", operation: Operation): string {
    const { request, name, n } = operation;
    return deriveUuid(purpose, this.start.data.nonce, this.generation, request.kind, name, n);
  }

  record<Type extends CursorEvent["type"]>(type: Type, name: string, data: Draft<Type>): number {
    return this.journal.add(this.host.now(), type, name, data);
  }

  receive(events: readonly ExternalEvent[]): void {
    const now = this.host.now();
    for (const event of events) this.mailbox.receive(event, now);
    if (events.length > 0 && this.waits.size > 0) this.waitsChanged = true;
  }

  report(report: Report): void {
    this.reports.push({ ...report, order: this.#order++ });
  }

  nextCount(kind: string, name: string): number {
    const key = `${kind}:${name}`;
    const n = this.#counts.get(key) ?? 0;
    this.#counts.set(key, n + 1);
    return n;
  }

  create<Of extends Request>(
    request: Of,
    name: string,
    n: number,
    settle: Pick<Operation, "resolve" | "reject" | "site">,
  ): Operation<Of> {
    const id = operationId(request.kind, name, n);
    const { resolve, reject, site } = settle;
    const turn = this.turns;
    return { id, name, n, request, state: "open", turn, timer: undefined, rivals: undefined, site, resolve, reject };
  }

  setTimer(operation: Operation, at: number, inboxKnown: number): void {
    operation.timer = { operation, at, order: this.#order++, inboxKnown };
    this.timers.push(operation.timer);
  }

  nextTimer(): Timer | undefined {
    return this.timers.peek(isSet);
  }

  nextCompensation(): Operation<Work> | undefined {
    while (this.compensations?.[this.compensated]?.state === "settled") this.compensated++;
    return this.compensations?.[this.compensated];
  }

  addresses(operation: Operation): string[] {
    if (is(operation, "child")) return [addressOf.child(operation.request.nonce)];
    if (is(operation, "sleep")) return [addressOf.sleep(publicId(operation, this.generation))];
    if (!is(operation, "wait")) return [];
    return [addressOf.wait(publicId(operation, this.generation)), addressOf.event(operation.name)];
  }

  listen(operation: Operation): void {
    for (const address of this.addresses(operation)) this.mailbox.listen(address, operation);
    this.listening++;
    if (is(operation, "child")) return;
    this.waits.add(operation);
    this.waitsChanged = true;
  }

  /** Takes an operation out of play. */
  close(operation: Operation, state: Exclude<Operation["state"], "open">): void {
    operation.state = state;
    operation.timer = undefined;
    this.open.delete(operation.id);
    if (is(operation, "step")) {
      if (state !== "settled") this.unheard.set(operation.id, operation);
      return;
    }
    const wasWaiting = this.waits.delete(operation);
    if (!wasWaiting && !(is(operation, "child") && operation.request.nonce !== "")) return;
    this.listening--;
    this.waitsChanged ||= wasWaiting;
    for (const address of this.addresses(operation)) this.mailbox.listenerAt(address);
  }

  remember({ scope, name, text }: Memo): void {
    let memos = this.memos.get(scope);
    if (!memos) this.memos.set(scope, (memos = new Map()));
    if (!memos.has(name)) memos.set(name, text);
  }
}

const isSet = (timer: Timer) => timer.operation.timer === timer;
