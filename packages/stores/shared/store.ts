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
  StoreFeatures,
  StoreNotice,
  StoreOptions,
  StoreReader,
} from "../../core/store/contract.ts";
import type { AnswerTo, Write } from "../../core/store/writes.ts";
import { refusal } from "../../core/errors.ts";
import type { WorkflowEvent } from "../../core/log/events.ts";
import type { Clock } from "../../core/time.ts";
import { announceCommit, type Backend, type BackendContext, type Reader, withoutRepeated } from "./backend.ts";
import { Gate, Listeners } from "./lifecycle.ts";
import { loadEvents } from "./load.ts";

/** What every store shares: the contract's surface, notices within the process, and closing. */
export class BackedStore implements EventStore {
  readonly clock: Clock | undefined;
  readonly limits: Limits;
  readonly features: StoreFeatures | undefined;
  readonly #backend: Backend;
  readonly #reader: Reader;
  readonly #gate: Gate;
  readonly #notices: Listeners<StoreNotice>;
  #closed: Promise<void> | undefined;

  protected constructor(options: StoreOptions, makeBackend: (context: BackendContext) => Backend, gate = new Gate()) {
    const { clock } = options;
    this.clock = clock;
    this.limits = resolveLimits(options.limits);
    const backend = makeBackend({ givenNow: () => (clock ? Math.floor(clock.now()) : null), closing: gate.closing });
    this.#backend = backend;
    this.#gate = gate;
    this.#reader = gate.guard(backend.reader);
    this.#notices = new Listeners(gate.closing, (hear) => backend.watch?.(hear));
    this.features = backend.features && guardFeatures(backend.features, gate);
  }

  get(runId: string): Promise<RunRow | null> {
    return this.#reader.get(runId);
  }

  getByKey(key: string): Promise<RunRow | null> {
    return this.#reader.getByKey(key);
  }

  read(request: ReadRequest): Promise<ReadResult> {
    return this.#reader.read(request);
  }

  /** Every event of a run, or none if it is unknown. For programs from @neutron-build/workflow: see `getHistory`. */
  load(runId: string): Promise<WorkflowEvent[]> {
    return loadEvents(this, runId);
  }

  list(query: ListQuery): Promise<readonly RunRow[]> {
    return this.#reader.list(query);
  }

  count(query: { readonly workflow?: string }): Promise<Partial<Record<RunStatus, number>>> {
    return this.#reader.count(query);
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
    return this.#gate.admit(() => this.#backend.claimDue({ ...request, workflows: [...new Set(request.workflows)] }));
  }

  countDue(workflows: readonly string[]): Promise<number> {
    return this.#gate.admit(async () => (workflows.length === 0 ? 0 : this.#backend.countDue([...new Set(workflows)])));
  }

  renew(runId: string, token: string, leaseMs: number): Promise<boolean> {
    return this.#write({ kind: "renew", request: { runId, token, leaseMs } });
  }

  async commit(commit: Commit): Promise<CommitResult> {
    this.#gate.enter();
    try {
      const answer = await this.#backend.write({ kind: "commit", request: commit });
      if (answer.outcome === "committed") announceCommit(commit, this.#announce);
      return withoutRepeated(answer);
    } finally {
      this.#gate.leave();
    }
  }

  async append(append: Append): Promise<AppendOutcome> {
    if (typeof append === "string")
      throw refusal("bad-request", "A store takes no event by a run's id. Use deliverEvent.");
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
    return this.#notices.add(listener);
  }

  readOnly(): StoreReader {
    return { ...this.#gate.guard(this.#backend.readOnlyReader), limits: this.limits };
  }

  /** Waits for the calls in flight, and ends the connections. */
  close(): Promise<void> {
    return (this.#closed ??= this.#gate.close().then(() => this.#backend.close()));
  }

  #write<W extends Write>(write: W): Promise<AnswerTo<W>> {
    return this.#gate.admit(() => this.#backend.write(write));
  }

  readonly #announce = (notice: StoreNotice): void => {
    this.#notices.tell(notice);
    this.#backend.announce?.(notice);
  };
}

function guardFeatures(features: StoreFeatures, gate: Gate): StoreFeatures {
  const guarded = gate.guard(features);
  if (!guarded.streams) return guarded;
  const { append } = guarded.streams;
  const hints = new Listeners<string | undefined>(gate.closing, (hear) => features.streams?.subscribe?.(hear));
  const streams: StoreFeatures["streams"] = {
    ...guarded.streams,
    subscribe: (listener) => hints.add(listener),
    async append(request) {
      const outcome = await append(request);
      if (outcome === "appended") hints.tell(request.runId);
      return outcome;
    },
  };
  return { ...guarded, streams };
}
