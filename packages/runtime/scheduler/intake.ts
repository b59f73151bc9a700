import { randomUUID } from "node:crypto";
import type { Claimed, ListQuery, RunRow } from "../../core/store/contract.ts";
import type { Clock } from "../../core/time.ts";
import { STRIKES_MAX } from "../pass/pass.ts";
import { outsideRequests } from "../process/async-context.ts";
import { retryTransient } from "../process/retry-transient.ts";
import { monotonicMs } from "../process/scope.ts";
import type { Settings } from "./options.ts";
import { SERVICES } from "./services.ts";
import { type PassEnd, TICK, type Worker } from "./worker.ts";

const CLAIMS_AT_ONCE_MAX = 1000;

export interface Haul {
  readonly claimed: readonly Claimed[];
  readonly passes: readonly Promise<PassEnd>[];
  /** More runs may be due than there was room for. */
  readonly isCapped: boolean;
  readonly nextDueInMs: number | undefined;
}

/** Claims runs for a worker's free slots. */
export class Intake {
  readonly #settings: Settings;
  readonly #worker: Worker;
  readonly #names: readonly string[];
  /** Where the search for blocked runs has got to. New code may unblock them, so each is tried once at the start. */
  #revisit: Pick<ListQuery, "after"> | undefined = {};
  readonly #unstarted = new Set(SERVICES);
  #last: Promise<unknown> = Promise.resolve();

  constructor(settings: Settings, worker: Worker) {
    this.#settings = settings;
    this.#worker = worker;
    this.#names = [...settings.workflows.keys()];
  }

  /** One at a time, so that no slot is filled twice. */
  fill(clock: Clock | undefined): Promise<Haul> {
    // A tick, or a notice, may come from inside a request, whose context the passes must not inherit.
    const fill = () => outsideRequests(() => this.#fill(clock));
    return (this.#last = this.#last.then(fill, fill));
  }

  async settled(): Promise<void> {
    await this.#last.catch(() => {});
  }

  async #fill(clock: Clock | undefined): Promise<Haul> {
    const { store, owner, leaseMs } = this.#settings;
    const limit = Math.min(this.#worker.freeSlots, CLAIMS_AT_ONCE_MAX);
    if (limit <= 0) return { claimed: [], passes: [], isCapped: true, nextDueInMs: undefined };
    if (this.#names.length === 0) return { claimed: [], passes: [], isCapped: false, nextDueInMs: undefined };
    if (this.#unstarted.size > 0) await this.#startServices(clock);
    const askedAt = monotonicMs();
    const revisited = this.#revisit ? await this.#claimBlocked(limit) : [];
    const passes = this.#worker.take(revisited, askedAt, clock);
    const room = Math.min(this.#worker.freeSlots, limit);
    if (room <= 0) return { claimed: revisited, passes, isCapped: true, nextDueInMs: undefined };

    const dueBy = clock && Math.floor(clock.now());
    const request = { workflows: this.#names, limit: room, dueBy, token: randomUUID(), owner, leaseMs };
    const { claimed, nextDueInMs } = await retryTransient(() => store.claimDue(request));
    return {
      claimed: revisited.concat(claimed),
      passes: passes.concat(this.#worker.take(claimed, askedAt, clock)),
      isCapped: claimed.length === room || this.#revisit !== undefined,
      nextDueInMs,
    };
  }

  /** One that fails holds no run up, and is tried again at the next look. */
  async #startServices(clock: Clock | undefined): Promise<void> {
    for (const service of this.#unstarted) {
      try {
        await service.start?.({ ...this.#settings.host, clock });
        this.#unstarted.delete(service);
      } catch (error) {
        this.#worker.report(TICK, error);
      }
    }
  }

  async #claimBlocked(limit: number): Promise<Claimed[]> {
    const { store, owner, leaseMs, workflows } = this.#settings;
    const query = { statuses: ["blocked" as const], limit, ...this.#revisit };
    const rows = await retryTransient(() => store.list(query));
    const last = rows[limit - 1];
    this.#revisit = last && { after: { createdAt: last.createdAt, runId: last.runId } };
    const claim = async ({ runId, workflow }: RunRow): Promise<Claimed[]> => {
      const request = { runId, workflow, token: randomUUID(), owner, leaseMs };
      // One that we miss here is tried after its backoff.
      const answer = await retryTransient(() => store.claim(request)).catch(() => undefined);
      return answer?.outcome === "claimed" ? [answer] : [];
    };
    const ours = rows.filter((row) => workflows.has(row.workflow) && row.strikes < STRIKES_MAX);
    return (await Promise.all(ours.map(claim))).flat();
  }
}
