import { resolveLimits } from "../../core/limits.ts";
import type {
  Append,
  AppendOutcome,
  ClaimDueRequest,
  ClaimDueResult,
  Claimed,
  ClaimRequest,
  ClaimResult,
  Commit,
  CommitResult,
  CreateResult,
  EventStore,
  NewRun,
  RowGuard,
  StoreNotice,
  StoreOptions,
  StoreReader,
} from "../../core/store/contract.ts";
import { canClaim, claimedRow, isDue } from "../../core/store/rules.ts";
import type { Clock } from "../../core/time.ts";
import * as decide from "./decisions.ts";
import type { Decision, Ledger, RunState } from "./ledger.ts";
import { Gate, LedgerView } from "./view.ts";

/** The store contract over a ledger. Its notices reach only its own subscribers; other processes poll. */
export class LedgerStore extends LedgerView implements EventStore {
  readonly clock: Clock | undefined;
  readonly #ledger: Ledger;
  readonly #gate: Gate;
  readonly #listeners = new Set<(notice: StoreNotice) => void>();
  #closing: Promise<void> | undefined;

  constructor(ledger: Ledger, options: StoreOptions) {
    const gate = new Gate();
    super(ledger, gate, resolveLimits(options.limits));
    this.clock = options.clock;
    this.#ledger = ledger;
    this.#gate = gate;
  }

  async create(run: NewRun): Promise<CreateResult> {
    const result = await this.#gate.admit(() => this.#ledger.insert(decide.creation(run, this.#now())));
    if (result.created) this.#notify("due", run.runId);
    return result;
  }

  claim(request: ClaimRequest): Promise<ClaimResult> {
    return this.#gate.admit(async () => {
      for (;;) {
        const result = await this.#update(request.runId, (run, now) => decide.claim(run, request, now));
        if (result.outcome !== "missing" || !request.create) return result;
        const now = this.#now();
        const fresh = decide.creation(request.create, now);
        const claimable = canClaim(fresh.row, request, now);
        const first = claimable ? { ...fresh, row: claimedRow(fresh.row, request, now) } : fresh;
        const { created, row } = await this.#ledger.insert(first);
        if (created && claimable) return { outcome: "claimed", created, row, now, dueSince: fresh.row.dueAt };
        if (row.runId !== request.runId) return { outcome: "refused", row };
      }
    });
  }

  claimDue(request: ClaimDueRequest): Promise<ClaimDueResult> {
    return this.#gate.admit(async () => {
      const workflows = new Set(request.workflows);
      const scheduled = [...(await this.#ledger.scheduled())].filter((row) => workflows.has(row.workflow));
      const now = this.#now();
      const due = scheduled.filter((row) => isDue(row, now, request.dueBy));
      due.sort((a, b) => Number(a.dueAt) - Number(b.dueAt));
      const claimed = await this.#claimAmong(
        due.map((row) => row.runId),
        request,
      );
      const taken = new Set(claimed.map(({ row }) => row.runId));
      let next = Number.POSITIVE_INFINITY;
      for (const { runId, dueAt } of scheduled) if (dueAt !== null && !taken.has(runId)) next = Math.min(next, dueAt);
      return Number.isFinite(next) ? { claimed, nextDueInMs: Math.max(0, next - this.#now()) } : { claimed };
    });
  }

  countDue(workflows: readonly string[]): Promise<number> {
    return this.#gate.admit(async () => {
      const [rows, now] = [[...(await this.#ledger.scheduled())], this.#now()];
      return rows.filter((row) => workflows.includes(row.workflow) && isDue(row, now)).length;
    });
  }

  renew(runId: string, token: string, leaseMs: number): Promise<boolean> {
    return this.#gate.admit(() => this.#update(runId, (run, now) => decide.renew(run, token, now + leaseMs)));
  }

  async commit(commit: Commit): Promise<CommitResult> {
    const { runId } = commit;
    const result = await this.#gate.admit(() => this.#update(runId, (run, now) => decide.commit(run, commit, now)));
    if (result.outcome !== "committed") return result;
    if (typeof commit.patch?.finishedAt === "number") this.#notify("finished", runId);
    if (commit.release?.dueAt === "now") this.#notify("due", runId);
    return result;
  }

  async append(append: Append): Promise<AppendOutcome> {
    const { runId } = append;
    const outcome = await this.#gate.admit(() => this.#update(runId, (run, now) => decide.append(run, append, now)));
    if (outcome === "accepted") this.#notify("due", runId);
    return outcome;
  }

  remove(runId: string, guard: RowGuard): Promise<boolean> {
    return this.#gate.admit(() => this.#update(runId, (run) => decide.remove(run, guard)));
  }

  subscribe(listener: (notice: StoreNotice) => void): () => void {
    this.#listeners.add(listener);
    return () => void this.#listeners.delete(listener);
  }

  readOnly(): StoreReader {
    return new LedgerView(this.#ledger.readOnly(), this.#gate, this.limits);
  }

  close(): Promise<void> {
    this.#listeners.clear();
    return (this.#closing ??= this.#gate.close().then(() => this.#ledger.close()));
  }

  /** A run that cannot be claimed holds up no other: its error is thrown only if nothing was claimed. */
  async #claimAmong(runIds: string[], request: ClaimDueRequest): Promise<Claimed[]> {
    const claimed: Claimed[] = [];
    const errors: unknown[] = [];
    const claimOne = (runId: string) => this.#update(runId, (run, now) => decide.claimIfDue(run, request, now));
    while (claimed.length < request.limit && runIds.length > 0 && errors.length <= request.limit) {
      for (const result of await Promise.allSettled(runIds.splice(0, request.limit - claimed.length).map(claimOne))) {
        if (result.status === "rejected") errors.push(result.reason);
        else if (result.value) claimed.push(result.value);
      }
    }
    if (claimed.length === 0 && errors.length > 0) throw errors[0];
    return claimed;
  }

  #update<Answer>(runId: string, rule: (run: RunState | undefined, now: number) => Decision<Answer>): Promise<Answer> {
    // Writers on several hosts have several clocks, and a run's times must not go back.
    return this.#ledger.update(runId, (run) => rule(run, Math.max(this.#now(), run?.row.updatedAt ?? 0)));
  }

  #now(): number {
    return Math.floor(this.clock ? this.clock.now() : Date.now());
  }

  #notify(kind: StoreNotice["kind"], runId: string): void {
    for (const listener of this.#listeners) listener({ kind, runId });
  }
}
