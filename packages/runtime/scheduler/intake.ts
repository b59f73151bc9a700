import { randomUUID } from "node:crypto";
import { requireFeature } from "../../core/store/features.ts";
import { quote } from "../../core/errors.ts";
import type { ClaimDueRequest, ClaimDueResult, Claimed, ConcurrencyLimit, RunRow } from "../../core/store/contract.ts";
import { outsideRequests } from "../process/async-context.ts";
import { retryTransient } from "../process/retry-transient.ts";
import { monotonicMs } from "../process/scope.ts";
import { EagerClaims } from "./eager-claims.ts";
import { TICK } from "./hooks.ts";
import type { Settings } from "./options.ts";
import { SERVICES } from "./services.ts";
import type { Occasion, PassEnd, Worker } from "./worker.ts";

const CLAIMS_AT_ONCE_MAX = 1000;
/** No notice tells of a slot that another process has freed, so a worker that was refused one asks this often. */
const SLOT_POLL_MS = 200;

export interface Haul {
  readonly claimed: Claimed[];
  readonly passes: Promise<PassEnd>[];
  /** More runs may be due than there was room for. */
  isCapped: boolean;
  nextDueInMs: number | undefined;
}

interface Taken {
  readonly claimed: readonly Claimed[];
  readonly askedAt: number;
}

/** On a store that can, claims are always made in turns: any run may have been given a group or a priority. */
function turnsOf({ store, workflows }: Settings): ClaimDueRequest["inTurns"] {
  const concurrency = new Map<string, ConcurrencyLimit>();
  for (const { name, options } of workflows.values()) {
    if (!options.concurrency) continue;
    requireFeature(store, "flow", `The concurrency of workflow ${quote(name)}`);
    concurrency.set(name, options.concurrency);
  }
  return store.features?.flow && { concurrency };
}

/** Claims runs for a worker's free slots. */
export class Intake {
  readonly eager: EagerClaims;
  readonly #settings: Settings;
  readonly #worker: Worker;
  readonly #names: readonly string[];
  readonly #inTurns: ClaimDueRequest["inTurns"];
  readonly #unstarted = new Set(SERVICES);
  #wasCapped = true;
  #last: Promise<unknown> = Promise.resolve();

  constructor(settings: Settings, worker: Worker) {
    this.#settings = settings;
    this.#worker = worker;
    this.#names = [...settings.workflows.keys()];
    this.#inTurns = turnsOf(settings);
    this.eager = new EagerClaims(settings, worker, () => this.#wasCapped);
  }

  /** One at a time, so that no slot is filled twice. */
  fill(occasion: Occasion): Promise<Haul> {
    // A tick, or a notice, may come from inside a request, whose context the passes must not inherit.
    const fill = () => outsideRequests(() => this.#fill(occasion));
    return (this.#last = this.#last.then(fill, fill));
  }

  async settled(): Promise<void> {
    await Promise.allSettled([this.#last, this.eager.settled()]);
  }

  get #room(): number {
    return Math.min(this.#worker.freeSlots, CLAIMS_AT_ONCE_MAX);
  }

  async #fill(occasion: Occasion): Promise<Haul> {
    const worker = this.#worker;
    if (this.#names.length === 0) return { claimed: [], passes: [], isCapped: false, nextDueInMs: undefined };
    if (this.#unstarted.size > 0 && worker.isOpen) await this.#startServices(occasion);
    const haul: Haul = { claimed: [], passes: [], isCapped: true, nextDueInMs: undefined };
    const take = async <Found extends Taken>(limit: number, claim: () => Promise<Found>): Promise<Found> => {
      const giveBack = worker.reserve(limit);
      const found = await claim().catch((error: unknown) => (giveBack(), Promise.reject(error)));
      giveBack();
      haul.claimed.push(...found.claimed);
      haul.passes.push(...worker.take(found.claimed, found.askedAt, occasion));
      return found;
    };
    const revisit = async () => {
      const room = this.#room;
      if (room > 0 && worker.blocked.isDue) await take(room, () => this.#claimBlocked(room));
    };
    // An idle worker starts what is due before it searches. A busy one would never have room left afterwards.
    const searchesFirst = this.#wasCapped;
    if (searchesFirst) await revisit();
    const limit = this.#room;
    if (limit > 0) {
      const { claimed, nextDueInMs, isFull } = await take(limit, () => this.#claimDue(limit, occasion));
      haul.isCapped = claimed.length === limit;
      haul.nextDueInMs = isFull ? Math.min(nextDueInMs ?? SLOT_POLL_MS, SLOT_POLL_MS) : nextDueInMs;
    }
    if (!searchesFirst) await revisit().catch((error: unknown) => worker.hooks.report(TICK, error));
    this.#wasCapped = haul.isCapped ||= worker.blocked.isPressing;
    return haul;
  }

  #claimDue(limit: number, { clock }: Occasion): Promise<ClaimDueResult & Taken> {
    const { store, owner, leaseMs } = this.#settings;
    const dueBy = clock && Math.floor(clock.now());
    const request = {
      workflows: this.#names,
      limit,
      dueBy,
      inTurns: this.#inTurns,
      token: randomUUID(),
      owner,
      leaseMs,
    };
    return retryTransient(async () => {
      const askedAt = monotonicMs();
      return { ...(await store.claimDue(request)), askedAt };
    });
  }

  /** One that fails holds no run up, and is tried again at the next look. */
  async #startServices({ clock }: Occasion): Promise<void> {
    for (const service of this.#unstarted) {
      try {
        await service.start?.({ ...this.#settings.host, clock });
        this.#unstarted.delete(service);
      } catch (error) {
        this.#worker.hooks.report(TICK, error);
      }
    }
  }

  async #claimBlocked(limit: number): Promise<Taken> {
    const askedAt = monotonicMs();
    const { store, owner, leaseMs } = this.#settings;
    const claim = async ({ runId, workflow }: RunRow): Promise<Claimed[]> => {
      const concurrency = this.#inTurns?.concurrency.get(workflow);
      const request = { runId, workflow, concurrency, token: randomUUID(), owner, leaseMs };
      // One that we miss here is met again, or tried after its backoff.
      const answer = await retryTransient(() => store.claim(request)).catch(() => undefined);
      return answer?.outcome === "claimed" ? [answer] : [];
    };
    return { claimed: (await Promise.all((await this.#worker.blocked.next(limit)).map(claim))).flat(), askedAt };
  }
}
