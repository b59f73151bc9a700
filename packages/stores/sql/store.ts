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
  SqlFeatures,
  StoreNotice,
  StoreOptions,
  StoreReader,
} from "../../core/store/contract.ts";
import type { Clock } from "../../core/time.ts";
import { closedError } from "../shared/lifecycle.ts";
import { type OpenTransaction, runTransaction } from "./transactions.ts";
import { type AnswerTo, announceCommit, type Write, withoutRepeated } from "./writes.ts";

export type Reader = Omit<StoreReader, "limits">;

/** One kind of database. Each call connects, and migrates, if that has not been done. */
export interface Backend {
  readonly reader: Reader;
  readonly readOnlyReader: Reader;
  readonly throughTx: Omit<SqlFeatures, "transact">;
  write<W extends Write>(write: W): Promise<AnswerTo<W>>;
  claimDue(request: ClaimDueRequest): Promise<ClaimDueResult>;
  countDue(workflows: readonly string[]): Promise<number>;
  begin(): Promise<OpenTransaction>;
  /** Tells other processes. */
  announce?(notice: StoreNotice): void;
  /** Hears of other processes' writes, until the returned function is called. */
  watch?(hear: (notice: StoreNotice) => void): () => void;
  /** Called once the calls in flight have ended. Open transactions are rolled back. */
  close(): Promise<void>;
}

export interface BackendContext {
  /** The time by the clock that the store was given, if any. */
  readonly givenNow: () => number | null;
  /** Aborted when the store begins to close. */
  readonly closing: AbortSignal;
}

/** What the SQL stores share: the contract's surface, notices within the process, and closing. */
export class SqlEventStore implements EventStore {
  readonly clock: Clock | undefined;
  readonly limits: Limits;
  readonly sql: SqlFeatures;
  readonly #backend: Backend;
  readonly #listeners = new Set<(notice: StoreNotice) => void>();
  readonly #closing = new AbortController();
  #closed: Promise<void> | undefined;
  #callsInFlight = 0;
  #onIdle: (() => void) | undefined;
  #stopWatching: (() => void) | undefined;

  protected constructor(options: StoreOptions, makeBackend: (context: BackendContext) => Backend) {
    const { clock } = options;
    this.clock = clock;
    this.limits = resolveLimits(options.limits);
    const givenNow = () => (clock ? Math.floor(clock.now()) : null);
    this.#backend = makeBackend({ givenNow, closing: this.#closing.signal });
    const { throughTx } = this.#backend;
    this.sql = {
      create: (run, tx) => this.#call(() => throughTx.create(run, tx)),
      append: (append, tx) => this.#call(() => throughTx.append(append, tx)),
      get: (runId, tx) => this.#call(() => throughTx.get(runId, tx)),
      read: (request, tx) => this.#call(() => throughTx.read(request, tx)),
      transact: async (work) => {
        if (this.#closed) throw closedError();
        return runTransaction(await this.#backend.begin(), work);
      },
    };
  }

  get(runId: string): Promise<RunRow | null> {
    return this.#call(() => this.#backend.reader.get(runId));
  }

  getByKey(key: string): Promise<RunRow | null> {
    return this.#call(() => this.#backend.reader.getByKey(key));
  }

  read(request: ReadRequest): Promise<ReadResult> {
    return this.#call(() => this.#backend.reader.read(request));
  }

  list(query: ListQuery): Promise<readonly RunRow[]> {
    return this.#call(() => this.#backend.reader.list(query));
  }

  count(query: { readonly workflow?: string }): Promise<Partial<Record<RunStatus, number>>> {
    return this.#call(() => this.#backend.reader.count(query));
  }

  async create(run: NewRun): Promise<CreateResult> {
    const result = await this.#write({ kind: "create", request: run });
    if (result.created) this.#announce({ kind: "due", runId: run.runId });
    return result;
  }

  claim(request: ClaimRequest): Promise<ClaimResult> {
    return this.#write({ kind: "claim", request });
  }

  claimDue(request: ClaimDueRequest): Promise<ClaimDueResult> {
    return this.#call(() => this.#backend.claimDue({ ...request, workflows: [...new Set(request.workflows)] }));
  }

  countDue(workflows: readonly string[]): Promise<number> {
    return this.#call(async () => (workflows.length === 0 ? 0 : this.#backend.countDue([...new Set(workflows)])));
  }

  renew(runId: string, token: string, leaseMs: number): Promise<boolean> {
    return this.#write({ kind: "renew", request: { runId, token, leaseMs } });
  }

  async commit(commit: Commit): Promise<CommitResult> {
    const answer = await this.#write({ kind: "commit", request: commit });
    if (answer.outcome === "committed") announceCommit(commit, this.#announce);
    return withoutRepeated(answer);
  }

  async append(append: Append): Promise<AppendOutcome> {
    const outcome = await this.#write({ kind: "append", request: append });
    if (outcome !== "accepted") return outcome;
    this.#announce({ kind: "due", runId: append.runId });
    if (typeof append.patch?.finishedAt === "number") this.#announce({ kind: "finished", runId: append.runId });
    return outcome;
  }

  remove(runId: string, guard: RowGuard): Promise<boolean> {
    return this.#write({ kind: "remove", request: { runId, guard } });
  }

  subscribe(listener: (notice: StoreNotice) => void): () => void {
    if (this.#closed) return () => {};
    this.#listeners.add(listener);
    this.#stopWatching ??= this.#backend.watch?.(this.#hear);
    return () => {
      this.#listeners.delete(listener);
      if (this.#listeners.size === 0) this.#unwatch();
    };
  }

  readOnly(): StoreReader {
    const reader = this.#backend.readOnlyReader;
    return {
      limits: this.limits,
      get: (runId) => this.#call(() => reader.get(runId)),
      getByKey: (key) => this.#call(() => reader.getByKey(key)),
      read: (request) => this.#call(() => reader.read(request)),
      list: (query) => this.#call(() => reader.list(query)),
      count: (query) => this.#call(() => reader.count(query)),
    };
  }

  /** Waits for the calls in flight, and ends the connections. */
  close(): Promise<void> {
    return (this.#closed ??= this.#close());
  }

  async #close(): Promise<void> {
    this.#closing.abort();
    this.#listeners.clear();
    this.#unwatch();
    if (this.#callsInFlight > 0) await new Promise<void>((resolve) => (this.#onIdle = resolve));
    await this.#backend.close();
  }

  #write<W extends Write>(write: W): Promise<AnswerTo<W>> {
    return this.#call(() => this.#backend.write(write));
  }

  async #call<Result>(call: () => Promise<Result>): Promise<Result> {
    if (this.#closed) throw closedError();
    this.#callsInFlight++;
    try {
      return await call();
    } finally {
      if (--this.#callsInFlight === 0) this.#onIdle?.();
    }
  }

  #unwatch(): void {
    this.#stopWatching?.();
    this.#stopWatching = undefined;
  }

  readonly #hear = (notice: StoreNotice): void => {
    for (const listener of this.#listeners) listener(notice);
  };

  readonly #announce = (notice: StoreNotice): void => {
    this.#hear(notice);
    this.#backend.announce?.(notice);
  };
}
