import type { WorkflowDefinition } from "../../core/definition.ts";
import { isProblem, messageOf, quote, refusal, WorkflowError } from "../../core/errors.ts";
import { isSuspect } from "../../core/row/blame.ts";
import { isInternal } from "../../core/row/internal.ts";
import { isOver, type RunNote, statusBeforeClaim } from "../../core/row/note.ts";
import type { Claimed } from "../../core/store/contract.ts";
import type { Clock } from "../../core/time.ts";
import { Claim, ClaimLost } from "../pass/claim.ts";
import type { Mode } from "../pass/driver.ts";
import { Pass } from "../pass/pass.ts";
import { needsAdmission, Quarantine } from "../pass/quarantine.ts";
import { releaseAsBlocked } from "../pass/release-after-error.ts";
import { WarmRuns } from "../pass/warm.ts";
import { shareOfHeap } from "../process/heap.ts";
import { recordWake } from "../telemetry/metrics.ts";
import type { RunOutcome } from "../types.ts";
import { BlockedRuns } from "./blocked-runs.ts";
import { FailingCalls } from "./failing-calls.ts";
import { Hooks } from "./hooks.ts";
import { MemoryBudget } from "./memory-budget.ts";
import type { Settings } from "./options.ts";

const PUT_OFF_MS = 250;
const PUT_OFF_MS_MAX = 1000;

export interface PassEnd {
  readonly runId: string;
  readonly hasProgressed: boolean;
  /** Milliseconds until a look for due runs is worth its while, if we know. */
  readonly dueInMs: number | undefined;
}

/** How the runs came to be claimed. */
export interface Occasion {
  readonly clock: Clock | undefined;
  readonly isTick: boolean;
}

interface Held {
  readonly pass: Pass;
  done: Promise<PassEnd>;
  wasPoked: boolean;
  failing: FailingCalls | undefined;
}

/** Runs the passes of one scheduler, within its concurrency, from a start until the next stop. */
export class Worker {
  readonly hooks: Hooks;
  readonly blocked: BlockedRuns;
  readonly #settings: Settings;
  readonly #warm = new WarmRuns();
  readonly #memory: MemoryBudget;
  readonly #quarantine = new Quarantine(() => this.askForLook());
  readonly #endListeners = new Set<(end: PassEnd) => void>();
  readonly #held = new Set<Held>();
  readonly #byRun = new Map<string, Held>();
  #mode: Mode = "running";
  #reserved = 0;

  constructor(settings: Settings) {
    this.#settings = settings;
    this.hooks = new Hooks(settings);
    this.blocked = new BlockedRuns(settings.store, settings.workflows);
    this.#memory = new MemoryBudget(shareOfHeap(1 / 16), settings.concurrency);
  }

  /** False from the moment that its scheduler begins to stop. */
  get isOpen(): boolean {
    return this.#mode === "running";
  }

  get freeSlots(): number {
    if (!this.isOpen || this.#quarantine.isIsolating) return 0;
    return this.#settings.concurrency - this.#held.size - this.#reserved;
  }

  /** Keeps slots for a claim that is under way. Returns the function that gives them back. */
  reserve(slots: number): () => void {
    this.#reserved += slots;
    return () => void (this.#reserved -= slots);
  }

  /** The workflow of a run that this worker parked a moment ago. */
  warmWorkflowOf(runId: string): string | undefined {
    return this.#warm.peek(runId)?.machine.definition.name;
  }

  askForLook(): void {
    this.#tell({ runId: "", hasProgressed: false, dueInMs: 0 });
  }

  /** Also called by `askForLook`. Returns the function that ends the calls. */
  onPassEnd(listener: (end: PassEnd) => void): () => void {
    this.#endListeners.add(listener);
    return () => void this.#endListeners.delete(listener);
  }

  setMode(mode: Exclude<Mode, "running">): void {
    this.#mode = mode;
    for (const { pass } of this.#held) pass.setMode(mode);
  }

  /** Resolves when the passes that are under way now have ended. */
  async drained(): Promise<void> {
    await Promise.all([...this.#held].map(({ done }) => done));
  }

  /** Runs that it still holds are left to their leases. */
  close(): void {
    this.setMode("leaving");
    for (const { pass } of this.#held) pass.claim.lose();
    this.#warm.clear();
  }

  /** Tells a run's pass that something has arrived. False if this worker does not hold the run. */
  poke(runId: string): boolean {
    const held = this.#byRun.get(runId);
    if (!held) return false;
    held.wasPoked = true;
    held.pass.claim.poke();
    return true;
  }

  /** The promises never reject. */
  take(claims: readonly Claimed[], askedAt: number, { clock, isTick }: Occasion): Promise<PassEnd>[] {
    const { store, leaseMs, intervalMs, logger, workflows, wrapStep } = this.#settings;
    const lagPauseMs = isTick ? undefined : intervalMs;
    // Suspects last, so that they wait for the rest of the batch.
    const inOrder = claims.toSorted((a, b) => Number(isSuspect(a.row)) - Number(isSuspect(b.row)));
    return inOrder.map((claimed, index) => {
      recordWake(claimed);
      const report = (error: unknown) => this.hooks.report(claimed.row.runId, error, claimed.row.workflow);
      const keepTrying = (failingForMs: number, error: unknown): boolean =>
        this.#mode !== "leaving" && (held.failing ??= new FailingCalls(claim, report)).keepTrying(failingForMs, error);
      const claim = new Claim(claimed, { store, leaseMs, clock, askedAt, wrapStep, lagPauseMs, keepTrying, report });
      const definition = workflows.get(claimed.row.workflow) as WorkflowDefinition;
      const pass = new Pass(claim, { definition, logger, warm: this.#warm });
      if (!this.isOpen) pass.setMode(this.#mode);
      const held = { pass, wasPoked: false } as Held;
      // The more runs are put off together, the longer they stay away.
      held.done = this.#hold(held, Math.min(PUT_OFF_MS + 10 * index, PUT_OFF_MS_MAX));
      return held.done;
    });
  }

  async #hold(held: Held, putOffMs: number): Promise<PassEnd> {
    const { claim } = held.pass;
    const { runId, workflow } = claim.row;
    // Our own lease on it ended, and we took it over from ourselves.
    this.#byRun.get(runId)?.pass.claim.lose();
    this.#byRun.set(runId, held);
    this.#held.add(held);

    // A finished run is claimed only to be tidied up, as when its retention ends. That is no news to the callbacks.
    const wasOver = isOver(claim.row);
    let outcome: RunOutcome | undefined;
    let dueInMs: number | undefined;
    try {
      outcome = await this.#runOrPutOff(held.pass, putOffMs, !wasOver);
      if (!outcome) dueInMs = putOffMs;
      else if (outcome.wakeAt !== undefined) dueInMs = Date.parse(outcome.wakeAt) - claim.now();
    } catch (thrown) {
      await this.#block(claim, held.failing?.refused ?? thrown);
    }
    claim.close();
    this.#quarantine.leave(claim);
    this.#memory.release(claim);
    if (outcome && !isInternal(workflow)) {
      await this.hooks.passEnded(runId, workflow, outcome, !wasOver || claim.hasAppended);
    }

    this.#held.delete(held);
    if (this.#byRun.get(runId) === held) this.#byRun.delete(runId);
    // A notice may have come between the commit that parked the run and this line, and a freed slot may be wanted.
    if ((held.wasPoked && claim.row.finishedAt === null) || claim.row.holdsSlot) dueInMs = 0;
    const end = { runId, hasProgressed: claim.hasAppended, dueInMs };
    this.#tell(end);
    return end;
  }

  async #runOrPutOff(pass: Pass, putOffMs: number, isNews: boolean): Promise<RunOutcome | undefined> {
    const { claim } = pass;
    let note: RunNote | undefined;
    let mayRun = true;
    if (needsAdmission(claim)) {
      pass.admission = await this.#quarantine.admit(claim);
      mayRun = pass.admission.verdict !== "put off";
      if (!mayRun) note = pass.admission.note;
    } else this.#quarantine.enter(claim);
    const hasRoom = mayRun && this.#memory.admit(claim);
    if (hasRoom === true || (await hasRoom)) {
      const outcome = await (isInternal(claim.row.workflow) ? pass.run() : this.hooks.runLeased(pass, isNews));
      if (outcome) return outcome;
    }
    const patch = { status: statusBeforeClaim(claim.row), note: note && claim.noteWith(note) };
    await claim.commit({ patch, release: { dueAt: claim.now() + putOffMs } });
    return undefined;
  }

  async #block(claim: Claim, thrown: unknown): Promise<void> {
    // A run that was taken over or deleted under us needs nothing more.
    if (claim.isLost && (thrown instanceof ClaimLost || isProblem(thrown, "not-found"))) return;
    const error =
      thrown instanceof WorkflowError
        ? thrown
        : refusal("internal", `The pass of run ${quote(claim.runId)} failed: ${messageOf(thrown)}`, thrown);
    if (await releaseAsBlocked(claim, error)) this.blocked.failed(claim.row);
    this.hooks.report(claim.runId, error, claim.row.workflow);
  }

  #tell(end: PassEnd): void {
    for (const listener of this.#endListeners) listener(end);
  }
}
