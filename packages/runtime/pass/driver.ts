import { isProblem, NondeterminismError } from "../../core/errors.ts";
import type { FinalEvent, History } from "../../core/log/events.ts";
import { advance, passBarrier, takeTurn } from "../../core/machine/advance.ts";
import { isWoundDown, recordContinuation, recordFinal } from "../../core/machine/closing.ts";
import { recordEnding } from "../../core/machine/ending.ts";
import type { Operation, Work } from "../../core/machine/operation.ts";
import type { Parked } from "../../core/row/note.ts";
import { heldBy, nextWake, parkedAs } from "../../core/row/parking.ts";
import { finishWrite } from "./finish-duties.ts";
import { abortError } from "./attempt.ts";
import { Attempts } from "./attempts.ts";
import { cancelIfDuplicate, mayBeDuplicate } from "./children-once.ts";
import { doEffects } from "./children.ts";
import { ClaimLost } from "./claim.ts";
import { yieldIfDue } from "../process/scope.ts";
import { traceparentOf } from "../telemetry/spans.ts";
import type { Writer } from "./writer.ts";

/** The results of pipelined steps are committed when they are so many events, or have waited so long. */
const PIPELINED_EVENTS_MAX = 1000;
const PIPELINED_MS_MAX = 25;

/** Why the driver let go of its machine. */
export type Halt =
  | { readonly parked: Parked }
  | { readonly final: FinalEvent; readonly isReleased: boolean }
  | { readonly continued: History }
  | { readonly forced: string | null }
  | { readonly handedOver: true };

/** `draining` starts no more bodies; `leaving` does not wait for those that run. */
export type Mode = "running" | "draining" | "leaving";

/** Takes one replayed generation as far as it can go: it runs bodies, commits, and parks or finishes the run. */
export class Driver {
  readonly #writer: Writer;
  readonly #attempts: Attempts;
  #mode: Mode = "running";
  #hasNews = false;
  #wake: (() => void) | undefined;
  #refusedParks = 0;
  #refusedFinishes = 0;
  #hasPutOffBodies = false;
  #cancelCommitTimer: (() => void) | undefined;
  #isCommitDue = false;

  constructor(writer: Writer) {
    this.#writer = writer;
    this.#attempts = new Attempts(writer, () => this.wake());
  }

  setMode(mode: Mode): void {
    this.#mode = mode;
    if (mode !== "running") this.#attempts.startNoMore();
    if (mode === "leaving") this.#attempts.abandon("its worker is stopping");
    this.wake();
  }

  wake(): void {
    this.#hasNews = true;
    if (this.#writer.claim.isLost) this.#attempts.abandon("its run was taken over");
    this.#attempts.onNews();
    this.#wake?.();
    this.#wake = undefined;
  }

  signal(operation: Operation<Work>, why: string): void {
    this.#attempts.signal(operation, why);
  }

  async drive(): Promise<Halt> {
    const writer = this.#writer;
    const turnsBefore = writer.machine.code.turns;
    try {
      if (mayBeDuplicate(writer)) await cancelIfDuplicate(writer);
      return await this.#loop();
    } catch (error) {
      const willRecur = error instanceof NondeterminismError || isProblem(error, "unsupported");
      writer.claim.hasCutStepsOff = willRecur && writer.machine.bodies.running.size > this.#attempts.notBegun;
      // The results that led up to a foreign await are sound, and their steps must not run again.
      if (error instanceof NondeterminismError && writer.machine.code.turns > turnsBefore) await writer.flush();
      throw error;
    } finally {
      this.#stopCommitTimer();
      this.#attempts.abandon(writer.machine.mailbox.cancel ? "the run was cancelled" : "its pass ended");
      if (writer.memos.isUsed) writer.memos.close(abortError("its pass ended"));
    }
  }

  async #loop(): Promise<Halt> {
    const writer = this.#writer;
    const { claim, machine } = writer;
    for (;;) {
      // Retries and memos take no turn, and a store may answer without leaving the microtask queue.
      const pause = yieldIfDue();
      if (pause) await pause;
      if (claim.isLost) throw new ClaimLost();
      this.#hasNews = false;
      if (writer.isBehind) await writer.catchUp();
      else writer.markInboxRead();
      const { cancel } = machine.mailbox;
      if (cancel?.data.force) return { forced: cancel.data.reason };

      writer.throwIfFailed();
      this.#attempts.returnTurnedBack();
      const need = await advance(machine);
      if (need === "contest") await writer.settleContest();
      else if (writer.hasTagsToRefuse && machine.lifecycle.phase !== "undoing") await writer.refuseTags();
      else if (need !== "idle") {
        await this.#flush(need === "barrier");
        if (this.#mode === "leaving" && need === "commit" && !machine.bodies.nextReport()) return this.#handOver();
        await writer.catchUp();
        if (need === "barrier") passBarrier(machine);
      } else if (machine.children.effects.length > 0 && this.#mode !== "leaving") {
        await this.#flush();
        await doEffects(writer);
      } else if (this.#mode === "running" && !this.#startPipelined()) {
        await this.#flush();
        if (this.#putsOffBodies()) continue;
        if (claim.mayHaveExpired) await claim.confirm();
        await this.#startReady();
      } else if (machine.bodies.running.size > 0 && this.#mode !== "leaving") {
        if (!this.#mayPutOffCommit()) await this.#flush();
        if (!this.#hasNews && !writer.isBehind) await this.#idle();
      } else {
        const halt = await this.#letGo();
        if (halt) return halt;
      }
    }
  }

  /** True while all that is pending belongs to pipelined steps, and has not waited long. */
  #mayPutOffCommit(): boolean {
    const { claim, machine } = this.#writer;
    const { journal } = machine;
    const pending = journal.length - journal.durable;
    if (pending === 0 || pending >= PIPELINED_EVENTS_MAX || !journal.mayWait || this.#isCommitDue) return false;
    this.#cancelCommitTimer ??= claim.afterMs(PIPELINED_MS_MAX, () => ((this.#isCommitDue = true), this.wake()));
    return true;
  }

  #flush(isForced?: boolean): Promise<void> {
    this.#stopCommitTimer();
    return this.#writer.flush(isForced);
  }

  #stopCommitTimer(): void {
    this.#cancelCommitTimer?.();
    this.#cancelCommitTimer = undefined;
    this.#isCommitDue = false;
  }

  /** Starts the ready steps that wait for no commit. False if another is left. */
  #startPipelined(): boolean {
    const { claim, machine } = this.#writer;
    const { ready } = machine.bodies;
    for (const operation of ready) {
      if (operation.request.isPipelined && !claim.mayHaveExpired) this.#attempts.start(operation);
    }
    return ready.size === 0;
  }

  /** What arrived may be a cancellation. Only once, so that a stream of deliveries cannot starve the steps. */
  #putsOffBodies(): boolean {
    return (this.#hasPutOffBodies = this.#writer.isBehind && !this.#hasPutOffBodies);
  }

  /** Resolves once there is news. */
  #startReady(): Promise<void> | undefined {
    const writer = this.#writer;
    const { claim, machine } = writer;
    if (claim.isLost || this.#mode !== "running" || machine.code.fault) return undefined;
    const { ready } = machine.bodies;
    for (const operation of ready) if (!operation.request.transaction) this.#attempts.start(operation);
    for (const transaction of ready) {
      return this.#attempts.transact(transaction).then((decided) => decided && takeTurn(machine, decided));
    }
    return this.#hasNews || writer.isBehind ? undefined : this.#idle();
  }

  #idle(): Promise<void> {
    const { claim, machine } = this.#writer;
    const wakeAt = nextWake(machine);
    const woken = new Promise<void>((resolve) => (this.#wake = resolve));
    return wakeAt === undefined ? woken : woken.then(claim.afterMs(wakeAt - claim.now(), () => this.wake()));
  }

  /** `undefined` if something arrived meanwhile. */
  async #letGo(): Promise<Halt | undefined> {
    const writer = this.#writer;
    const { claim, machine } = writer;
    if (machine.bodies.isBusy || machine.children.effects.length > 0) {
      await writer.flush();
      return this.#handOver();
    }
    if (isWoundDown(machine)) {
      return machine.lifecycle.ending?.status === "continued" ? this.#continueAsNew() : this.#finish();
    }

    const parked = parkedAs(machine);
    const patch = { status: claim.row.finishedAt === null ? parked.status : undefined, strikes: 0 };
    const note = { parked, heldBy: heldBy(machine), trace: traceparentOf(machine) };
    const release = { dueAt: nextWake(machine) ?? null };
    if (await writer.commitIfCaughtUp({ patch, release }, note)) return { parked };
    // Under a stream of deliveries, parking may be refused for long. What was decided must not wait for it.
    if (++this.#refusedParks > 1) await writer.flush();
    return undefined;
  }

  async #handOver(): Promise<Halt> {
    const { claim } = this.#writer;
    const status = claim.row.finishedAt === null ? "pending" : undefined;
    await claim.commit({ patch: { status, strikes: 0 }, release: { dueAt: "now" } });
    return { handedOver: true };
  }

  async #finish(): Promise<Halt | undefined> {
    const writer = this.#writer;
    const { claim, machine } = writer;
    // A stream of deliveries must not keep the run from ending, so after two refusals its inbox closes first.
    if (this.#refusedFinishes >= 2 && claim.row.inboxOpen) {
      recordEnding(machine);
      await writer.flush();
      await claim.commit({ patch: { inboxOpen: false } });
      return undefined;
    }
    const final = recordFinal(machine);
    const { patch, release } = finishWrite(claim, final, machine.definition, {
      ...claim.note,
      ...writer.changedState(),
    });
    if (await writer.commitIfCaughtUp({ patch, release })) return { final, isReleased: release !== undefined };
    machine.journal.retract();
    this.#refusedFinishes++;
    return undefined;
  }

  /** Unconditional, because what arrives meanwhile belongs to the next generation. */
  async #continueAsNew(): Promise<Halt> {
    const writer = this.#writer;
    const { claim, machine } = writer;
    const continued = recordContinuation(machine);
    const batch = machine.journal.nextBatch(true);
    const patch = {
      ...writer.patch(batch, { generation: machine.generation + 1, effectsDone: undefined }),
      logStart: machine.journal.length - continued.cursor.length,
      inboxStart: machine.mailbox.length,
    };
    await claim.commit({ batch, patch });
    return this.#mode === "running" ? { continued } : this.#handOver();
  }
}
