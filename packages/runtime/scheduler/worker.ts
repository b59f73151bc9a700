import { clearInterval, setInterval } from "node:timers";
import type { WorkflowDefinition } from "../../core/definition.ts";
import { isProblem, messageOf, quote, refusal, WorkflowError } from "../../core/errors.ts";
import { isOver, statusBeforeClaim } from "../../core/row/note.ts";
import type { Claimed } from "../../core/store/contract.ts";
import type { Clock } from "../../core/time.ts";
import { Claim, ClaimLost } from "../pass/claim.ts";
import type { Mode } from "../pass/driver.ts";
import { Pass, STRIKES_ALONE } from "../pass/pass.ts";
import { releaseAsBlocked } from "../pass/release-after-error.ts";
import { recordWake } from "../telemetry/metrics.ts";
import { afterMs } from "../process/timers.ts";
import type { RunOutcome } from "../types.ts";
import { WarmRuns } from "../pass/warm.ts";
import { isInternal } from "../../core/row/internal.ts";
import type { Settings } from "./options.ts";

const PUT_OFF_MS = 250;
export const TICK = "(tick)";

export interface PassEnd {
  readonly runId: string;
  readonly hasProgressed: boolean;
  /** Milliseconds until the run is due again, if we know. */
  readonly dueInMs: number | undefined;
}

interface Held {
  readonly pass: Pass;
  done: Promise<PassEnd>;
  wasPoked: boolean;
}

/** Runs the passes of one scheduler, within its concurrency. */
export class Worker {
  readonly warm: WarmRuns = new WarmRuns();
  readonly #settings: Settings;
  readonly #endListeners = new Set<(end: PassEnd) => void>();
  readonly #held = new Set<Held>();
  readonly #byRun = new Map<string, Held>();
  /** A run that may be what kills workers. Until it records something, nothing else is started. */
  #suspect: Held | undefined;
  #mode: Mode = "running";

  constructor(settings: Settings) {
    this.#settings = settings;
  }

  /** False from the moment that its scheduler begins to stop. */
  get isOpen(): boolean {
    return this.#mode === "running";
  }

  /** Returns the function that ends the calls. */
  onPassEnd(listener: (end: PassEnd) => void): () => void {
    this.#endListeners.add(listener);
    return () => void this.#endListeners.delete(listener);
  }

  get freeSlots(): number {
    const isWary = this.#suspect !== undefined && !this.#suspect.pass.claim.hasAppended;
    return isWary || this.#mode !== "running" ? 0 : this.#settings.concurrency - this.#held.size;
  }

  setMode(mode: Mode): void {
    this.#mode = mode;
    for (const { pass } of this.#held) pass.setMode(mode);
  }

  /** Resolves when the passes that are under way now have ended. */
  async drained(): Promise<void> {
    await Promise.all([...this.#held].map(({ done }) => done));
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
  take(claims: readonly Claimed[], askedAt: number, clock: Clock | undefined): Promise<PassEnd>[] {
    // Suspects last, so that they wait for the rest of the batch.
    const isSuspect = ({ row }: Claimed) => row.strikes >= STRIKES_ALONE;
    return [...claims.filter((claimed) => !isSuspect(claimed)), ...claims.filter(isSuspect)].map((claimed) => {
      const { store, leaseMs, logger, workflows, wrapStep } = this.#settings;
      recordWake(claimed);
      const keepTrying = () => this.#mode !== "leaving";
      const claim = new Claim(claimed, { store, leaseMs, clock, keepTrying, askedAt, wrapStep });
      const definition = workflows.get(claimed.row.workflow) as WorkflowDefinition;
      const pass = new Pass(claim, { definition, logger, warm: this.warm });
      if (this.#mode !== "running") pass.setMode(this.#mode);
      const held = { pass, wasPoked: false } as Held;
      held.done = this.#hold(held, isSuspect(claimed));
      return held.done;
    });
  }

  report(runId: string, error: unknown): void {
    const { onError, onTickError, logger } = this.#settings;
    const log = (cause: unknown) => logger.error(`dacapo: ${messageOf(cause)}`, runId === TICK ? {} : { runId });
    const tell = async () => {
      if (runId === TICK && onTickError) await onTickError(error);
      else if (onError) await onError(runId, error);
      else log(error);
    };
    tell()
      .catch(log)
      .catch(() => {});
  }

  async #hold(held: Held, isSuspect: boolean): Promise<PassEnd> {
    const { claim } = held.pass;
    const { runId } = claim;
    const neighbours = isSuspect && !this.#suspect ? this.drained() : undefined;
    // Our own lease on it ended, and we took it over from ourselves.
    this.#byRun.get(runId)?.pass.claim.lose();
    this.#byRun.set(runId, held);
    this.#held.add(held);

    // A finished run is claimed only to be tidied up, as when its retention ends. That is no news to the callbacks.
    const wasOver = isOver(claim.row);
    let outcome: RunOutcome | undefined;
    let dueInMs: number | undefined;
    try {
      if (neighbours) {
        this.#suspect = held;
        await this.#atMostOneLease(neighbours);
      }
      // A second suspect is let go, or it would share the blame if the first takes this process down.
      outcome = isSuspect && !neighbours ? await this.#putOff(claim) : await this.#runLeased(held.pass);
      dueInMs = outcome
        ? outcome.wakeAt === undefined
          ? undefined
          : Date.parse(outcome.wakeAt) - claim.now()
        : PUT_OFF_MS;
    } catch (thrown) {
      // A run that was taken over or deleted under us needs nothing more.
      if (!(claim.isLost && (thrown instanceof ClaimLost || isProblem(thrown, "not-found")))) {
        const error =
          thrown instanceof WorkflowError
            ? thrown
            : refusal("internal", `The pass of run ${quote(runId)} failed: ${messageOf(thrown)}`, thrown);
        await releaseAsBlocked(claim, error);
        this.report(runId, error);
      }
    }
    claim.close();
    if (outcome && !isInternal(claim.row.workflow)) await this.#announce(claim, outcome, wasOver && !claim.hasAppended);

    this.#held.delete(held);
    if (this.#byRun.get(runId) === held) this.#byRun.delete(runId);
    if (this.#suspect === held) this.#suspect = undefined;
    // A notice may have come between the commit that parked the run and this line.
    const isParked = claim.row.finishedAt === null;
    const end = { runId, hasProgressed: claim.hasAppended, dueInMs: held.wasPoked && isParked ? 0 : dueInMs };
    for (const listener of this.#endListeners) listener(end);
    return end;
  }

  async #atMostOneLease(neighbours: Promise<void>): Promise<void> {
    let cancel: (() => void) | undefined;
    await Promise.race([
      neighbours,
      new Promise<void>((resolve) => (cancel = afterMs(this.#settings.leaseMs, resolve))),
    ]);
    cancel?.();
  }

  async #putOff(claim: Claim): Promise<undefined> {
    await claim.commit({
      patch: { status: statusBeforeClaim(claim.row) },
      release: { dueAt: claim.now() + PUT_OFF_MS },
    });
    return undefined;
  }

  async #runLeased(pass: Pass): Promise<RunOutcome | undefined> {
    const { leases, owner, onRunStart } = this.#settings;
    const { claim } = pass;
    if (isInternal(claim.row.workflow)) return pass.run();
    const failed = (error: unknown) => void this.report(claim.runId, error);
    const lease = leases && (await leases.acquire(claim.runId, owner).catch(failed));
    if (leases && !lease) return this.#putOff(claim);
    if (onRunStart && !isOver(claim.row)) (async () => onRunStart(claim.runId))().catch(failed);
    if (!lease) return pass.run();
    const renewals = setInterval(() => lease.renew().catch(failed), ((lease.ttlSeconds ?? 30) * 1000) / 3);
    try {
      return await pass.run();
    } finally {
      clearInterval(renewals);
      await lease.release().catch(failed);
    }
  }

  async #announce({ runId, row }: Claim, outcome: RunOutcome, isRepeat: boolean): Promise<void> {
    const { index, onComplete } = this.#settings;
    const failed = (error: unknown) => this.report(runId, error);
    if (index) await index.record(runId, row.workflow, outcome).catch(failed);
    if (onComplete && !isRepeat) (async () => onComplete(runId, outcome))().catch(failed);
  }
}
