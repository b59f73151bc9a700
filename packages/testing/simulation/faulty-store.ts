import { refusal } from "../../core/errors.ts";
import type {
  Claimed,
  ClaimDueResult,
  ClaimResult,
  Commit,
  CommitResult,
  EventStore,
} from "../../core/store/contract.ts";
import type { Execution } from "./execution.ts";
import { intercept, type StoreCall, withTransact } from "./intercept.ts";
import { eventsOf } from "./ledger.ts";
import { describeCommit } from "./story.ts";
import type { World } from "./world.ts";

export const CRASH_BEFORE = "a crash before %";
export const CRASH_AFTER = "a crash after %";
const FREEZE_BEFORE = "the worker freezes before %, and wakes after a takeover";
const FREEZE_AFTER = "the worker freezes after %, and wakes after a takeover";
export const REFUSED = "the store fails once at %";
export const ANSWER_LOST = "the store's answer to % is lost";
export const OVERTAKEN = "the next delivery arrives just before %";
const NO_FAILURE = [CRASH_BEFORE, CRASH_AFTER, FREEZE_BEFORE, FREEZE_AFTER, OVERTAKEN];

/** The engine blocks a run whose claims keep expiring with no progress, which is not what is being tested. */
const STRIKES_MAX = 2;

/** One simulated process's way to the store. Once the process has crashed, nothing gets through. */
export class FaultyStore {
  readonly store: EventStore;
  isDead = false;
  /** Its claims were given up for dead while it was frozen. */
  isOusted = false;
  readonly #world: World;
  readonly #executions: ReadonlyMap<string, Execution>;
  readonly #claims = new Map<string, { readonly token: string; strikes: number }>();
  /** A second failure in a row would be retried after a pause in real time. */
  readonly #resends = new Set<string>();
  /** The engine repeats several messages to one run as a whole. So they are all spared, until the next commit. */
  readonly #spared = new Set<string>();
  #frozenUntil = 0;

  /** `executions` has the process's latest for each run. */
  constructor(world: World, executions: ReadonlyMap<string, Execution>) {
    this.#world = world;
    this.#executions = executions;
    const { sql } = world.store;
    this.store = {
      ...intercept(world.store, (call, send) => this.#around(call, send)),
      sql:
        sql && withTransact(sql, (work) => this.#transact((wrap) => sql.transact(async (tx) => wrap(await work(tx))))),
    };
  }

  async #around<Result>(call: StoreCall, send: () => Promise<Result>): Promise<Result> {
    if (call.method === "commit") this.#sign(call.request);
    await this.#awake();
    const key = call.method === "other" || call.method === "claimDue" ? "" : `${call.method} ${call.request.runId}`;
    const isResend = this.#resends.delete(key);
    if (isResend && call.method === "append") this.#spared.add(key);
    const fault = isResend ? undefined : this.#choose(call, this.#spared.has(key) ? NO_FAILURE : undefined);
    if (fault === REFUSED || fault === ANSWER_LOST) this.#resends.add(key);

    if (fault === CRASH_BEFORE) await this.#crash();
    if (fault === FREEZE_BEFORE) await this.#freeze();
    if (fault === OVERTAKEN) await this.#world.errands.sendNext();
    if (fault === REFUSED) throw new Error("The simulated store failed.");
    if (this.isDead) throw crashed();
    const result = await send();
    this.#observe(call, result);
    if (fault === CRASH_AFTER || this.isDead) await this.#crash();
    if (fault === FREEZE_AFTER) await this.#freeze();
    if (fault === ANSWER_LOST) throw new Error("The simulated store's answer was lost.");
    return result;
  }

  /** A frozen transaction would hold its locks against the takeover, so a transaction meets only crashes. */
  async #transact(send: (wrap: (commit: Commit) => Commit) => Promise<CommitResult>): Promise<CommitResult> {
    await this.#awake();
    let call: (StoreCall & { method: "commit" }) | undefined;
    let fault: string | undefined;
    try {
      const result = await send((request) => {
        call = { method: "commit", request };
        fault = this.#choose(call, [CRASH_BEFORE, CRASH_AFTER]);
        if (fault === CRASH_BEFORE || this.isDead) throw crashed();
        return this.#sign(request);
      });
      if (call) {
        this.#world.noteCommit(call.request, result);
        this.#observe(call, result);
      }
      return result;
    } finally {
      if (fault !== undefined) await this.#crash();
    }
  }

  #choose(call: StoreCall, only?: readonly string[]): string | undefined {
    const { ledger, schedule, errands } = this.#world;
    if (call.method === "other" || call.method === "claimDue" || this.isOusted) return undefined;
    const mayDie = call.method !== "claim" && [...this.#claims.values()].every(({ strikes }) => strikes < STRIKES_MAX);
    const options = [
      ...(mayDie ? [CRASH_BEFORE, CRASH_AFTER, FREEZE_BEFORE, FREEZE_AFTER] : []),
      REFUSED,
      ANSWER_LOST,
      ...(errands.hasSome ? [OVERTAKEN] : []),
    ].filter((option) => only?.includes(option) ?? true);

    let subject: string;
    if (call.method === "create") subject = `the creation of ${ledger.labelFor(call.request)}`;
    else if (call.method === "commit") {
      const { runId, release } = call.request;
      subject = ledger.of(runId).about(describeCommit(eventsOf(call.request), release !== undefined));
    } else {
      const label = ledger.runs.get(call.request.runId)?.label ?? "a child that was never started";
      subject = `${call.method === "claim" ? "the claim of" : "a message to"} ${label || "the run"}`;
    }
    return schedule.choose("write", subject, options);
  }

  #observe(call: StoreCall, result: unknown): void {
    const hold = ({ row }: Claimed) => this.#claims.set(row.runId, { token: row.token ?? "", strikes: row.strikes });
    if (call.method === "claimDue") (result as ClaimDueResult).claimed.forEach(hold);
    if (call.method === "claim" && (result as ClaimResult).outcome === "claimed") hold(result as Claimed);
    if (call.method !== "commit" || (result as CommitResult).outcome !== "committed") return;
    this.#spared.clear();
    const { runId, patch, release } = call.request;
    const claim = this.#claims.get(runId);
    if (claim) claim.strikes = patch?.strikes ?? claim.strikes;
    if (release) this.#claims.delete(runId);
  }

  #sign(commit: Commit): Commit {
    this.#world.authors.set(commit, this.#executions.get(commit.runId));
    return commit;
  }

  async #awake(): Promise<void> {
    const { time } = this.#world;
    if (this.#frozenUntil > time.now()) await time.hold(this.#frozenUntil);
    if (this.isDead) throw crashed();
  }

  async #crash(): Promise<never> {
    this.isDead = true;
    await this.#endLeases();
    throw crashed();
  }

  async #freeze(): Promise<void> {
    this.isOusted = true;
    this.#frozenUntil = this.#world.time.now() + 1;
    await this.#endLeases();
    await this.#awake();
  }

  /** Waiting for a lease to run out would move the run's deadlines, and so mix two faults. */
  async #endLeases(): Promise<void> {
    const claims = [...this.#claims];
    this.#claims.clear();
    for (const [runId, { token }] of claims) await this.#world.store.renew(runId, token, 0);
  }
}

/** The engine does not retry this one: it ends the pass. */
const crashed = () => refusal("store-refused", "The simulated worker has crashed.");
