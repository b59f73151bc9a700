import { refusal } from "../../core/errors.ts";
import { type Limits, resolveLimits } from "../../core/limits.ts";
import type {
  Append,
  AppendOutcome,
  ClaimDueRequest,
  ClaimDueResult,
  ClaimRequest,
  ClaimResult,
  Commit,
  CommitResult,
  CreateResult,
  EventStore,
  ListQuery,
  NewRun,
  ReadRequest,
  ReadResult,
  RowGuard,
  RunRow,
  RunStatus,
  StoreNotice,
  StoreOptions,
  StoreReader,
} from "../../core/store/contract.ts";
import type { Clock } from "../../core/time.ts";
import { RunTable } from "./run-table.ts";

/** Keeps runs in this process, for tests and trials. Nothing survives a restart. */
export class MemoryEventStore implements EventStore {
  readonly clock: Clock | undefined;
  readonly limits: Limits;
  readonly #listeners = new Set<(notice: StoreNotice) => void>();
  #openTable: RunTable | undefined = new RunTable();

  constructor(options: StoreOptions = {}) {
    this.clock = options.clock;
    this.limits = resolveLimits(options.limits);
  }

  async get(runId: string): Promise<RunRow | null> {
    return this.#table.get(runId);
  }

  async getByKey(key: string): Promise<RunRow | null> {
    return this.#table.getByKey(key);
  }

  async read(request: ReadRequest): Promise<ReadResult> {
    return this.#table.read(request);
  }

  async list(query: ListQuery): Promise<readonly RunRow[]> {
    return this.#table.list(query);
  }

  async count(query: { readonly workflow?: string }): Promise<Partial<Record<RunStatus, number>>> {
    return this.#table.count(query.workflow);
  }

  async create(run: NewRun): Promise<CreateResult> {
    const result = this.#table.create(run, this.#now());
    if (result.created) this.#notify("due", run.runId);
    return result;
  }

  async claim(request: ClaimRequest): Promise<ClaimResult> {
    return this.#table.claim(request, this.#now());
  }

  async claimDue(request: ClaimDueRequest): Promise<ClaimDueResult> {
    return this.#table.claimDue(request, this.#now());
  }

  async countDue(workflows: readonly string[]): Promise<number> {
    return this.#table.countDue(workflows, this.#now());
  }

  async renew(runId: string, token: string, leaseMs: number): Promise<boolean> {
    return this.#table.renew(runId, token, leaseMs, this.#now());
  }

  async commit(commit: Commit): Promise<CommitResult> {
    const result = this.#table.commit(commit, this.#now());
    if (result.outcome === "committed") {
      if (typeof commit.patch?.finishedAt === "number") this.#notify("finished", commit.runId);
      if (commit.release?.dueAt === "now") this.#notify("due", commit.runId);
    }
    return result;
  }

  async append(append: Append): Promise<AppendOutcome> {
    const outcome = this.#table.append(append, this.#now());
    if (outcome === "accepted") this.#notify("due", append.runId);
    return outcome;
  }

  async remove(runId: string, guard: RowGuard): Promise<boolean> {
    return this.#table.remove(runId, guard);
  }

  subscribe(listener: (notice: StoreNotice) => void): () => void {
    this.#listeners.add(listener);
    return () => void this.#listeners.delete(listener);
  }

  readOnly(): StoreReader {
    return this;
  }

  async close(): Promise<void> {
    this.#openTable = undefined;
    this.#listeners.clear();
  }

  get #table(): RunTable {
    if (this.#openTable) return this.#openTable;
    throw refusal("store-refused", "This store has been closed. Close it only after its last use.");
  }

  #now(): number {
    return Math.floor(this.clock ? this.clock.now() : Date.now());
  }

  #notify(kind: StoreNotice["kind"], runId: string): void {
    for (const listener of this.#listeners) listener({ kind, runId });
  }
}
