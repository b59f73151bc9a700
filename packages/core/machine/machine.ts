import type { WorkflowDefinition } from "../definition.ts";
import { deriveUuid } from "../ids.ts";
import type { Limits } from "../limits.ts";
import type { Draft } from "../log/encode.ts";
import type { CursorEvent, EventOf, ExternalEvent } from "../log/events.ts";
import type { Feature } from "../log/features.ts";
import { after } from "../time.ts";
import type { Journal } from "./journal.ts";
import { is, type Operation, type Work } from "./operation.ts";
import { Bodies } from "./parts/bodies.ts";
import { Children } from "./parts/children.ts";
import { Code } from "./parts/code.ts";
import { Compensations } from "./parts/compensations.ts";
import { Contest } from "./parts/contest.ts";
import { Features } from "./parts/features.ts";
import { Lifecycle } from "./parts/lifecycle.ts";
import { Mailbox } from "./parts/mailbox.ts";
import { MemoTable } from "./parts/memos.ts";
import { Operations } from "./parts/operations.ts";
import { Progress } from "./parts/progress.ts";
import { Timers } from "./parts/timers.ts";
import { Waits } from "./parts/waits.ts";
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
  readonly captureContext?: (() => object) | undefined;
  readonly callSite?: (() => string | undefined) | undefined;
  log(level: LogLevel, message: string, fields: Record<string, unknown>): void;
  /** Aborts the signal of a running body. */
  signal(operation: Operation<Work>, reason: string): void;
  /** Tells of a fault that was found between turns. */
  wake(): void;
}

/** One generation of one run, in memory. Its state is in its parts, each of which only its own methods change. */
export class Machine {
  readonly runId: string;
  readonly definition: WorkflowDefinition;
  readonly start: EventOf<"run-started">;
  /** No code runs before this instant. */
  readonly startAt: number;
  /** The run's own deadline. A retry grants the whole budget again. */
  readonly deadline: number | undefined;
  host: Host;
  readonly journal: Journal;
  readonly memos: MemoTable = new MemoTable();

  // What a replay builds.
  kept!: Kept;
  lifecycle!: Readonly<Lifecycle>;
  code!: Readonly<Code>;
  operations!: Operations;
  timers!: Timers;
  mailbox!: Readonly<Mailbox>;
  waits!: Readonly<Waits>;
  contest!: Readonly<Contest>;
  bodies!: Bodies;
  children!: Children;
  compensations!: Compensations;
  features!: Features;
  progress!: Readonly<Progress>;

  constructor(
    run: Pick<Machine, "runId" | "definition" | "start" | "kept" | "host" | "journal">,
    inherited?: Readonly<Mailbox>,
  ) {
    const { startAt, deadline, timeoutMs = 0 } = run.start.data;
    this.runId = run.runId;
    this.definition = run.definition;
    this.start = run.start;
    this.host = run.host;
    this.journal = run.journal;
    this.reset(run.kept, inherited);
    this.startAt = startAt === undefined ? Number.NEGATIVE_INFINITY : Date.parse(startAt);
    if (deadline !== undefined) {
      this.deadline = run.kept.retry ? after(Date.parse(run.kept.retry.at), timeoutMs) : Date.parse(deadline);
    }
  }

  /** Forgets all that the code has done, for a replay from the top. */
  reset(kept: Kept, mailbox: Readonly<Mailbox> = new Mailbox(this.start.data.inbox?.from ?? 0, this.generation)): void {
    this.kept = kept;
    this.lifecycle = new Lifecycle(this.runId);
    this.code = new Code();
    this.operations = new Operations();
    this.timers = new Timers();
    this.mailbox = mailbox;
    this.waits = new Waits();
    this.contest = new Contest();
    this.bodies = new Bodies();
    this.children = new Children();
    this.compensations = new Compensations();
    this.features = new Features();
    this.progress = new Progress();
  }

  get generation(): number {
    return this.start.data.generation;
  }

  /** True until more than its start is durable. */
  get isNew(): boolean {
    return this.journal.durable - this.start.seq <= 1 + this.features.count;
  }

  /** Hands a parked machine to a new pass. */
  moveTo(host: Host): void {
    this.host = host;
    this.mailbox.forgetReadTimes();
  }

  /** The same for every pass, and different for every operation of every run. */
  derive(purpose: "idempotency" | "child", { request, name, n }: Operation): string {
    return deriveUuid(purpose, this.start.data.nonce, this.generation, request.kind, name, n);
  }

  record<Type extends CursorEvent["type"]>(type: Type, name: string, data: Draft<Type>): number {
    return this.journal.add(this.host.now(), type, name, data);
  }

  /** Keeps releases that lack the feature from taking the run up. It is recorded before any memo that follows. */
  require(feature: Feature): void {
    this.features.need(feature);
  }

  recordFeatures(): void {
    for (const feature of this.features.takeNeeded()) this.record("feature-required", feature, {});
  }

  receive(events: readonly ExternalEvent[]): void {
    const now = this.host.now();
    for (const event of events) {
      this.mailbox.receive(event, now);
      // A sender's mark is out of view from the next generation on, so the log has to repeat it.
      if (event.type === "successor-required") this.require("successor");
    }
    if (events.length > 0 && this.waits.count > 0) this.waits.markChanged();
  }

  /** Puts an attempt off until `at`. */
  retryAt(operation: Operation<Work>, at: number): void {
    this.bodies.holdBack(operation);
    this.timers.set(operation, at);
  }

  retryNow(operation: Operation<Work>): void {
    this.timers.clear(operation);
    this.bodies.makeReady(operation);
  }

  /** Takes an operation out of play. */
  close(operation: Operation, state: Exclude<Operation["state"], "open">): void {
    this.operations.close(operation, state);
    this.timers.clear(operation);
    if (is(operation, "step") || is(operation, "compensation")) return this.bodies.holdBack(operation);
    this.waits.remove(operation);
    this.mailbox.stopListening(operation);
  }
}
