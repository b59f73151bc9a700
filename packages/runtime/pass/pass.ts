import type { WorkflowDefinition } from "../../core/definition.ts";
import { isProblem, NondeterminismError, quote, refusal, type WorkflowError } from "../../core/errors.ts";
import { decoder } from "../../core/log/decode.ts";
import type { CursorEvent, FinalEvent, History } from "../../core/log/events.ts";
import type { Host, Machine } from "../../core/machine/machine.ts";
import { replay, replayMore } from "../../core/machine/replay.ts";
import { statusOf } from "../../core/row/finish.ts";
import { type Blockage, isOver, statusBeforeClaim } from "../../core/row/note.ts";
import type { NewRun, RunRow } from "../../core/store/contract.ts";
import { toIso } from "../../core/time.ts";
import { doFinishDuties } from "./finish-duties.ts";
import { cancelChildren } from "./children.ts";
import { type Claim, ClaimLost } from "./claim.ts";
import { Driver, type Halt, type Mode } from "./driver.ts";
import { endByForce } from "./force.ts";
import { gateOf } from "./gates.ts";
import { createHost } from "./host.ts";
import { charsOf, checkResumable, type LoadedHistory, loadFinal, loadHistory, unknownRun } from "../reading/load.ts";
import { outcomeOfRow, resultOf } from "../reading/outcome.ts";
import { outsideRequests } from "../process/async-context.ts";
import { retryTransient } from "../process/retry-transient.ts";
import { isInWorkflowCode } from "../process/scope.ts";
import { sealedMachines } from "../process/sealed.ts";
import { startPassSpan } from "../telemetry/spans.ts";
import type { Logger, RunOutcome } from "../types.ts";
import { announce } from "../process/waiters.ts";
import type { Admission } from "./quarantine.ts";
import { upkeepOf } from "./upkeep.ts";
import type { WarmRun, WarmRuns } from "./warm.ts";
import { Writer } from "./writer.ts";

export interface PassOptions {
  readonly definition: WorkflowDefinition;
  readonly logger: Logger;
  /** The run as this claim created it, which spares reading it back. */
  readonly created?: NewRun | undefined;
  readonly warm?: WarmRuns | undefined;
  /** Someone awaits this pass, so it belongs to their trace. */
  readonly hasCaller?: boolean;
  readonly onClaim?: (() => unknown) | undefined;
}

/** All that is done for a run under one claim. If `run` rejects, the claim may still be held. */
export class Pass {
  readonly claim: Claim;
  /** For a suspect, before `run`. */
  admission: Admission | undefined;
  readonly #options: PassOptions;
  readonly #host: Host;
  #driver: Driver | undefined;
  #hasBeenOver = false;
  #mode: Mode = "running";

  constructor(claim: Claim, options: PassOptions) {
    this.claim = claim;
    this.#options = options;
    const wake = () => this.#driver?.wake();
    claim.onNews = wake;
    const host = createHost({
      limits: claim.store.limits,
      logger: options.logger,
      now: claim.now,
      random: claim.virtual?.random,
      uuid: claim.virtual?.uuid,
      signal: (operation, why) => this.#driver?.signal(operation, why),
      wake,
    });
    this.#host = options.warm && options.hasCaller ? forAnyCaller(host, claim) : host;
  }

  setMode(mode: Mode): void {
    this.#mode = mode;
    this.#driver?.setMode(mode);
  }

  async run(): Promise<RunOutcome> {
    const { store, runId } = this.claim;
    try {
      return await this.#run();
    } catch (error) {
      // A log that comes up short may be that of a run which was taken over and deleted while we stalled.
      if (isProblem(error, "corrupt-log")) await this.claim.reread().catch(() => {});
      if (!(error instanceof ClaimLost || (this.claim.isLost && isProblem(error, "corrupt-log")))) throw error;
      // However we came to know, a run that has been deleted since is then no error of ours to report.
      this.claim.isLost = true;
      const row = await retryTransient(() => store.get(runId));
      if (!row) throw unknownRun(runId);
      // A forced end cancels the children that exist. Those that we were still creating are left to us.
      if (row.status === "cancelled" && row.nonce === this.claim.row.nonce && row.logStart === this.claim.row.logStart)
        await cancelChildren(store, this.claim.children, retryTransient);
      return await outcomeOfRow(store, row);
    } finally {
      this.claim.close();
      // A long-lived Map keeps what was deleted from it until the next full collection, and with it the whole machine.
      this.#driver = undefined;
    }
  }

  async #run(): Promise<RunOutcome> {
    const { claim } = this;
    if (this.#options.onClaim) {
      await this.#options.onClaim();
      await claim.reread();
    }
    const gate = gateOf(claim, this.#options.definition);
    const held = gate && (await gate(claim));
    if (held) return held;
    for (let known = this.#createdHistory(); ; known = undefined) {
      const halt = isOver(claim.row) ? await this.#findFinal() : await this.#execute(known);
      if ("parked" in halt) return halt.parked;
      if ("handedOver" in halt) return { status: "running", wakeAt: toIso(claim.now()) };
      if ("forced" in halt) return this.#ended(await endByForce(claim, halt.forced));
      if (halt.isReleased || (await this.#doFinishDuties(halt.final))) return this.#ended(halt.final);
      this.#hasBeenOver = true;
    }
  }

  /** The result stands once the final event is durable, whoever does the rest. */
  async #doFinishDuties(final: FinalEvent): Promise<boolean> {
    try {
      return await doFinishDuties(this.claim, final, this.#options.definition);
    } catch (error) {
      if (error instanceof ClaimLost) return true;
      throw error;
    }
  }

  #ended(final: FinalEvent): RunOutcome {
    announce(this.claim.store, this.claim.runId, final);
    return resultOf(final);
  }

  #createdHistory(): LoadedHistory | undefined {
    const [chunk] = this.#options.created?.log ?? [];
    return (
      chunk && {
        runId: this.claim.runId,
        cursor: JSON.parse(chunk.text) as CursorEvent[],
        inbox: [],
        chars: chunk.text.length,
      }
    );
  }

  async #findFinal(): Promise<{ final: FinalEvent; isReleased: false }> {
    const { claim } = this;
    const final = await claim.ask(() => loadFinal(claim.store, claim.row));
    if (!final) throw new ClaimLost();
    return { final, isReleased: false };
  }

  async #execute(known: LoadedHistory | undefined): Promise<Exclude<Halt, { continued: History }>> {
    const { claim } = this;
    const { definition, warm } = this.#options;
    const { admission } = this;
    this.admission = undefined;
    if (admission?.verdict === "try") await claim.commit({ patch: { note: claim.noteWith(admission.note) } });
    const isCondemned = admission?.verdict === "guilty" && claim.row.strikes > 0;
    if (isCondemned && claim.row.inboxOpen) throw crashesError(claim.row);
    let history = known;
    let run = history ? undefined : await this.#rewarm();
    for (;;) {
      if (!run) {
        const loaded = history ?? (await claim.ask(() => loadHistory(claim, claim.row)));
        await this.#checkStillOurs(loaded.cursor);
        const force = loaded.inbox.findLast((event) => event.type === "cancel-requested" && event.data.force);
        if (force?.type === "cancel-requested") return { forced: force.data.reason };
        if (isCondemned) throw crashesError(claim.row);
        checkResumable(loaded, claim.row);
        const { effectsDone } = claim.note;
        run = { machine: await replay(definition, loaded, this.#host, { effectsDone }), chars: loaded.chars };
      }
      const writer = new Writer(claim, run.machine, run.chars);
      if (this.#lacksSlot(run.machine) && (await this.#giveBack(run.machine))) return { handedOver: true };
      claim.upkeep = upkeepOf(writer);
      const halt = await this.#drive(writer).finally(() => (claim.upkeep = undefined));
      if ("parked" in halt) warm?.keep(toWarmRun(writer));
      if (!("continued" in halt)) return halt;
      // The children of an earlier generation are on their own.
      claim.children.length = 0;
      // Measured before the replay, which hands the history's values to code that may change them.
      history = { ...halt.continued, chars: JSON.stringify(halt.continued.cursor).length };
      run = undefined;
    }
  }

  /** A claim that seemed only to end or tidy a run took no slot, but `retryRun` has given that run more to do. */
  #lacksSlot({ mailbox, deadline }: Machine): boolean {
    const { row, storeNow } = this.claim;
    if (!this.#options.definition.options.concurrency || row.holdsSlot || row.finishedAt !== null) return false;
    const isEnding = mailbox.cancel !== undefined || (deadline ?? Number.POSITIVE_INFINITY) <= storeNow;
    return !isEnding && (this.#hasBeenOver || (row.endsAt ?? Number.POSITIVE_INFINITY) <= storeNow);
  }

  #giveBack({ mailbox, deadline }: Machine): Promise<boolean> {
    const patch = { status: statusBeforeClaim(this.claim.row), endsAt: deadline ?? null };
    return this.claim.commit({ patch, release: { dueAt: "now" }, ifInboxLength: mailbox.length });
  }

  /** Events past the claimed row's end are a successor's, written while we stalled, unless the store is damaged. */
  async #checkStillOurs(events: readonly CursorEvent[]): Promise<void> {
    if ((events.at(-1)?.seq ?? 0) >= this.claim.row.logLength) await this.claim.confirm();
  }

  #drive(writer: Writer): Promise<Halt> {
    const driver = (this.#driver = new Driver(writer));
    if (this.claim.store.isSealed) sealedMachines.add(writer.machine);
    if (this.#mode !== "running") driver.setMode(this.#mode);
    const span = startPassSpan(writer.machine, this.claim.note.trace, this.#options.hasCaller === true);
    if (!span) return driver.drive();
    const driving = span.within(() => driver.drive());
    driving.then(
      (halt) => span.end(...spanEndOf(halt)),
      (error: unknown) => (error instanceof ClaimLost ? span.end("taken over") : span.end("stopped", { error })),
    );
    return driving;
  }

  /** The machine that this process parked, brought up to date, unless that takes a whole replay. */
  async #rewarm(): Promise<WarmRun | undefined> {
    const { claim } = this;
    const { row, runId } = claim;
    const run = this.#options.warm?.take(runId);
    if (!run) return undefined;
    const { machine } = run;
    const { start, journal, mailbox } = machine;
    const isSame = machine.definition === this.#options.definition && start.data.nonce === row.nonce;
    if (!isSame || start.seq !== row.logStart || machine.code.fault) return undefined;
    machine.moveTo(this.#host);
    if (journal.length === row.logLength) return run;

    const [logFrom, inboxFrom] = [journal.length, mailbox.length];
    const stored = await claim.ask(() => claim.read({ runId, logFrom, inboxFrom }));
    machine.receive(decoder.inbox(runId, stored.inbox, inboxFrom, row.inboxLength));
    const events = decoder.log(runId, stored.log, logFrom, row.logLength);
    await this.#checkStillOurs(events);
    if (mailbox.cancel || !(await replayMore(machine, events, claim.note.effectsDone ?? 0))) return undefined;
    return { machine, chars: run.chars + charsOf(stored) };
  }
}

/**
 * Workflow code keeps the context of its first turn, and a warm machine may go on for another caller. So it gets
 * none, and logs in the present caller's, where a logger may look for a request.
 */
function forAnyCaller(host: Host, claim: Claim): Host {
  return {
    ...host,
    runTurn: (machine, begin) => outsideRequests(() => host.runTurn(machine, begin)),
    log: (...line) => (isInWorkflowCode() ? claim.inContext(() => host.log(...line)) : host.log(...line)),
  };
}

/** The row's count of untaken bytes is the one measure of a backlog that has outlived its generation. */
function toWarmRun({ claim, machine, chars }: Writer): WarmRun {
  const mayCarry = machine.generation > 0 && machine.mailbox.untakenDeliveries > 0;
  return { machine, chars, carriedChars: mayCarry ? claim.row.untakenBytes : 0 };
}

function spanEndOf(halt: Halt): [status: string, failure?: { error: unknown }] {
  if ("parked" in halt) return [halt.parked.status];
  if (!("final" in halt)) return ["continued" in halt ? "continued" : "forced" in halt ? "cancelled" : "handed over"];
  const { final } = halt;
  return final.type === "run-failed" ? ["failed", { error: final.data.problem.detail }] : [statusOf(final)];
}

const crashErrors = new WeakSet<object>();

function crashesError({ runId, strikes }: RunRow): WorkflowError {
  const error = refusal(
    "conflict",
    `Run ${quote(runId)} is blocked: ${strikes} workers in a row died or froze on it, the last ones with no other suspect. ` +
      "Fix the step that takes them down, then call retryRun; or end the run with cancelRun.",
  );
  crashErrors.add(error);
  return error;
}

/** Why a pass that threw this cannot take its run further. */
export function blockageOf(error: WorkflowError): Blockage {
  const { message } = error;
  if (error instanceof NondeterminismError) return { reason: "nondeterminism", message, mismatch: error.mismatch };
  return { reason: crashErrors.has(error) ? "crashes" : "unreadable", message };
}
