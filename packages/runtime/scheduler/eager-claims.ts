import { randomUUID } from "node:crypto";
import type { ClaimResult, CreateResult, NewRun } from "../../core/store/contract.ts";
import { outsideRequests } from "../process/async-context.ts";
import type { EagerWorker } from "../process/eager-workers.ts";
import { retryTransient } from "../process/retry-transient.ts";
import { monotonicMs } from "../process/scope.ts";
import type { Settings } from "./options.ts";
import type { Worker } from "./worker.ts";

/**
 * Claims a run in the write that starts or wakes it in this process, which saves a write. It does so only while no due
 * run is known to be waiting, and never under a limit, so that no run loses its turn.
 */
export class EagerClaims implements EagerWorker {
  readonly #settings: Settings;
  readonly #worker: Worker;
  readonly #hasBacklog: () => boolean;
  readonly #underWay = new Set<Promise<unknown>>();
  /** How many notices have come for each run that is being claimed behind an append. */
  readonly #notices = new Map<string, number>();

  constructor(settings: Settings, worker: Worker, hasBacklog: () => boolean) {
    this.#settings = settings;
    this.#worker = worker;
    this.#hasBacklog = hasBacklog;
  }

  create(run: NewRun): Promise<CreateResult> | undefined {
    if (run.restore || !this.#wants(run.workflow)) return undefined;
    return this.#claim(run.runId, run.workflow, run).then((answer) => {
      // The store passed over a locked id or key. A plain start can wait for it without a slot.
      if (answer.outcome === "missing") return retryTransient(() => this.#settings.store.create(run));
      return { created: answer.row.nonce === run.nonce, row: answer.row };
    });
  }

  claimWoken(runId: string): Promise<boolean> | undefined {
    const workflow = this.#worker.warmWorkflowOf(runId);
    if (workflow === undefined || this.#notices.has(runId) || !this.#wants(workflow)) return undefined;
    this.#notices.set(runId, 0);
    const end = (isClaimed: boolean) => {
      // The first notice is of the append that the claim has seen.
      const unheard = (this.#notices.get(runId) as number) - Number(isClaimed);
      this.#notices.delete(runId);
      if (unheard > 0 && !this.#worker.poke(runId)) this.#worker.askForLook();
      return isClaimed;
    };
    return this.#claim(runId, workflow).then(
      ({ outcome }) => end(outcome === "claimed"),
      () => end(false),
    );
  }

  /** True if the notice that this run is due can wait for the answer to its claim. */
  holdsNotice(runId: string): boolean {
    const notices = this.#notices.get(runId);
    if (notices !== undefined) this.#notices.set(runId, notices + 1);
    return notices !== undefined;
  }

  async settled(): Promise<void> {
    await Promise.allSettled(this.#underWay);
  }

  #wants(workflow: string): boolean {
    const options = this.#settings.workflows.get(workflow)?.options;
    return options !== undefined && !options.concurrency && this.#worker.freeSlots > 0 && !this.#hasBacklog();
  }

  #claim(runId: string, workflow: string, create?: NewRun): Promise<ClaimResult> {
    const { store, owner, leaseMs, clock } = this.#settings;
    const request = { runId, workflow, create, ifDue: true as const, token: randomUUID(), owner, leaseMs };
    const claim = async () => {
      const askedAt = monotonicMs();
      const giveBack = this.#worker.reserve(1);
      let answer: ClaimResult | undefined;
      try {
        return (answer = await retryTransient(() => store.claim(request)));
      } finally {
        giveBack();
        this.#underWay.delete(claiming);
        if (answer?.outcome === "claimed") {
          const whole = answer.created && create ? { log: create.log, inbox: [] } : answer.whole;
          void this.#worker.take([{ ...answer, whole }], askedAt, { clock, isTick: false });
        } else if (this.#hasBacklog()) this.#worker.askForLook();
      }
    };
    const claiming = outsideRequests(claim);
    this.#underWay.add(claiming);
    return claiming;
  }
}
