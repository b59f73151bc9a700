import type { Limits } from "../limits.ts";
import type { Clock } from "../time.ts";

// Times are whole epoch milliseconds by the store's clock, read while the run is locked, so that no later write to
// that run is stamped earlier. Fields called opaque are well-formed text without NUL, returned exactly as given.
// A member that names a feature is sent only to a store that has it: see `StoreFeatures`.

export const RUN_STATUSES = [
  "pending",
  "running",
  "sleeping",
  "retrying",
  "waiting",
  "blocked",
  "completed",
  "failed",
  "cancelled",
] as const;

export type RunStatus = (typeof RUN_STATUSES)[number];

/** Begins the ids, keys and workflow names of the runs that dacapo makes for its own ends. */
export const INTERNAL_PREFIX = "$dacapo:";

/** Names and values are ids: 1 to 512 UTF-16 units of well-formed text without NUL, compared exactly. */
export type Tags = Readonly<Record<string, string>>;

/** The part of a run's row that its writers set. */
export interface RowState {
  readonly status: RunStatus;
  /** While true, no other run can be created with this run's key. Only ever changes to false. */
  readonly holdsKey: boolean;
  /** While false, `append` answers `closed` unless it is told to go on. */
  readonly inboxOpen: boolean;
  /** Claims in a row that expired. The store adds one at each takeover. */
  readonly strikes: number;
  /** Opaque: the open waits. */
  readonly waits: string;
  /** The event names that `list({ waitingFor })` matches. */
  readonly waitNames: readonly string[];
  /** Opaque: everything else that the runtime indexes. */
  readonly note: string;
  /** Where the current generation begins in each sequence. */
  readonly logStart: number;
  readonly inboxStart: number;
  /** How many inbox entries no longer count towards `untakenMax`. */
  readonly inboxTaken: number;
  readonly finishedAt: number | null;
  /** Feature `flow`. From this instant on, a claim only ends the run, so it takes no slot. Absent or null for never. */
  readonly endsAt?: number | null;
  /** Feature `search`. A patch replaces them all. Absent while there are none. */
  readonly tags?: Tags;
}

/** Fields that are absent or undefined stay as they are. */
export type RowPatch = Partial<RowState>;

export interface RunRow extends RowState {
  readonly runId: string;
  readonly workflow: string;
  /** Tells this run from an earlier, deleted one with the same id. ASCII, at most 64 characters. */
  readonly nonce: string;
  readonly key: string | null;
  /** When the run next needs a worker, or null for never. While it is claimed, this is the end of the lease. */
  readonly dueAt: number | null;
  /** The claim, which stays after its lease has ended, until a release or a takeover. ASCII, at most 64 characters. */
  readonly token: string | null;
  readonly owner: string | null;
  readonly logLength: number;
  readonly inboxLength: number;
  readonly createdAt: number;
  /** The last create, claim, commit or append. */
  readonly updatedAt: number;
  /** Feature `flow`. Absent for a run with no group. */
  readonly group?: string;
  /** Feature `flow`. Absent for 0. */
  readonly priority?: number;
  /** Feature `flow`. Present while the run's claim is one that was counted against a limit. */
  readonly holdsSlot?: true;
  /** Feature `inboxBytes`. Absent for 0. */
  readonly untakenBytes?: number;
}

/** The events of one commit. */
export interface Chunk {
  /** The position of its first event in the log. */
  readonly start: number;
  readonly count: number;
  /** Opaque, and on one line. May be larger than `limits.payloadBytes`: allow for four times that. */
  readonly text: string;
}

export interface InboxEntry {
  /** Dense from 0, in the order of arrival. */
  readonly index: number;
  readonly at: number;
  /** Unique within the run. At most 128 UTF-16 units. */
  readonly id: string;
  /** Opaque, and on one line. */
  readonly body: string;
}

/**
 * A run to create. Its row starts `pending`, due now, with an open inbox, no waits (`""` and `[]`), zeros in the
 * counters, and `holdsKey` true if it has a key; `logLength` and `inboxLength` count what is given here.
 */
export interface NewRun {
  readonly runId: string;
  readonly workflow: string;
  readonly nonce: string;
  readonly key: string | null;
  readonly note: string;
  /** Dense from 0, and never empty. */
  readonly log: readonly Chunk[];
  /** Feature `flow`. Both are fixed for good. `priority` fits 32 signed bits. */
  readonly group?: string;
  readonly priority?: number;
  readonly endsAt?: number;
  /** Feature `search`. */
  readonly tags?: Tags;
  /** For a run that does not start as above, such as an imported one. With `state.holdsKey` false the key is not taken. */
  readonly restore?: {
    readonly inbox: readonly InboxEntry[];
    readonly state: RowPatch & Pick<RunRow, "untakenBytes">;
    readonly createdAt: number;
    readonly dueAt: number | null;
  };
}

/** `row` is the new run; or else the run with that id; or else the run that holds that key. */
export interface CreateResult {
  readonly created: boolean;
  readonly row: RunRow;
}

/**
 * A claim under a limit **needs a slot**, unless the run is finished, `endsAt <= now`, or the token holds the run
 * with `dueAt > now`. It gets one, and sets `holdsSlot`, if fewer than `total` other runs of the workflow, and fewer than
 * `perGroup` of its group, have `holdsSlot`, a token, and `dueAt > now`. Runs with no group are one group. The count
 * and the claim are atomic across processes. Any other new claim, and a release, clears `holdsSlot`.
 */
export interface ConcurrencyLimit {
  readonly perGroup?: number | undefined;
  readonly total?: number | undefined;
}

export interface LeaseRequest {
  /** New for each claim. */
  readonly token: string;
  readonly owner: string;
  readonly leaseMs: number;
}

/**
 * Claiming sets `token`, `owner` and `dueAt` (now + `leaseMs`), and the status `running` unless the run is finished
 * or `blocked`. Taking over another token adds a strike. It is refused, with nothing changed, when:
 * - the run belongs to another workflow;
 * - another token's lease has not ended (`dueAt > now`), unless `steal` is set;
 * - the run is finished, unclaimed and not due (`dueAt` null or later than now);
 * - `ifDue` is set, and the run is unclaimed and not due;
 * - it needs a slot, and none is free. Only this answer has `isFull`.
 *
 * Sent again with the token that holds the run, it succeeds again and adds no strike.
 */
export interface ClaimRequest extends LeaseRequest {
  readonly runId: string;
  readonly workflow: string;
  readonly steal?: boolean;
  /** Created, already claimed, if no run has this id. If its key is held, the answer is `refused` with the holder. */
  readonly create?: NewRun;
  /** Feature `flow`. With no slot free, the run of `create` is created all the same, unclaimed. */
  readonly concurrency?: ConcurrencyLimit;
  /** Feature `eagerClaims`. A store may then answer `missing`, with no change, for a run or key that stays locked. */
  readonly ifDue?: true;
}

export interface Claimed {
  /** The row after the claim. */
  readonly row: RunRow;
  readonly now: number;
  /** The row's `dueAt` before the claim. */
  readonly dueSince: number | null;
  /** The whole log and inbox, exactly as long as `row` says. A store may give them for a short run, to spare a read. */
  readonly whole?: ReadResult;
}

export type ClaimResult =
  | ({ readonly outcome: "claimed"; readonly created: boolean } & Claimed)
  | { readonly outcome: "refused"; readonly row: RunRow; readonly isFull?: true }
  | { readonly outcome: "missing" };

/**
 * Claims up to `limit` due runs, longest due first, passing over any that are locked. An unclaimed run is due when
 * `dueAt <= max(now, dueBy)`; a claimed one only when `dueAt <= now`. Finished runs can be due too.
 *
 * With `inTurns`, the order is: higher priority first; within a priority, workflows take turns, and within a workflow,
 * groups do; within a group, the longest due. Turns go on from call to call: between two claims from one group, each
 * other group of its workflow and priority that had a due run and a free slot all along gets one. Likewise for
 * workflows. Runs whose lease has ended, and those that need no slot, may go ahead of that order. A full group is
 * passed over, at a cost that does not grow with its runs. `claimed` is in the order of the turns.
 */
export interface ClaimDueRequest extends LeaseRequest {
  readonly workflows: readonly string[];
  readonly limit: number;
  readonly dueBy?: number;
  /** Feature `flow`: claim in turns, and within these limits. A workflow with no entry has no limit. */
  readonly inTurns?: { readonly concurrency: ReadonlyMap<string, ConcurrencyLimit> };
}

export interface ClaimDueResult {
  readonly claimed: readonly Claimed[];
  /** A hint, which a store may leave out: milliseconds until another run of these workflows falls due. */
  readonly nextDueInMs?: number;
  /** Feature `flow`. Due runs may have been passed over for want of a slot. `nextDueInMs` does not count those. */
  readonly isFull?: true;
}

/**
 * One atomic, durable write by the claim's holder. The store decides in this order:
 * 1. No such run, or another token: `fenced`.
 * 2. `count > 0` and `logLength === position + count`: this commit was applied before. `committed`, with no change.
 * 3. `logLength !== position`: `fenced`.
 * 4. `ifInboxLength` is given and is not the inbox's length: `inbox-grew`, with no change.
 * 5. Append the chunk (if `count > 0`), apply `patch`, and `release` or else leave the lease as it is: `committed`.
 */
export interface Commit {
  readonly runId: string;
  readonly token: string;
  readonly position: number;
  readonly count: number;
  readonly text: string;
  readonly ifInboxLength?: number;
  readonly patch?: RowPatch;
  /** Clears `token` and `owner` and sets `dueAt`. */
  readonly release?: { readonly dueAt: number | null | "now" };
  /** Feature `inboxBytes`. Taken off `untakenBytes`, down to 0 at most. Only with `count > 0`. */
  readonly freedBytes?: number;
}

export type CommitResult =
  | { readonly outcome: "committed" | "inbox-grew"; readonly inboxLength: number; readonly now: number }
  | { readonly outcome: "fenced" };

/** Every field that is given must equal the row's. */
export type RowGuard = Partial<Pick<RunRow, "nonce" | "logLength" | "inboxLength" | "waits">>;

/**
 * One atomic, durable write by anyone. The store answers the first that holds:
 * `missing`; `duplicate` (the run has an entry with this id); `closed` (the inbox is, and `evenIfClosed` is not set);
 * `changed` (`guard` fails); `late` (`now >= before`); `full` (`inboxLength - inboxTaken >= untakenMax`, or by `weight`).
 * Otherwise it appends the entry stamped now, applies `patch`, and, if the run has no token, sets `dueAt` to now
 * unless it is earlier already: `accepted`.
 */
export interface Append {
  readonly runId: string;
  readonly id: string;
  readonly body: string;
  readonly evenIfClosed?: boolean;
  readonly guard?: RowGuard;
  readonly before?: number;
  readonly untakenMax?: number;
  /**
   * Feature `inboxBytes`. `bytes` is added to `untakenBytes`, and the answer is `full` if the sum would pass
   * `untakenBytesMax`. While `inboxLength <= inboxTaken`, the row's `untakenBytes` counts as 0, whatever it says.
   */
  readonly weight?: { readonly bytes: number; readonly untakenBytesMax: number };
  readonly patch?: Pick<RowPatch, "status" | "inboxOpen" | "strikes" | "note" | "finishedAt" | "endsAt">;
}

export type AppendOutcome = "accepted" | "missing" | "duplicate" | "closed" | "changed" | "late" | "full";

/** A sequence whose `…From` is left out is not read. */
export interface ReadRequest {
  readonly runId: string;
  /** Every chunk that holds an event at or after this position. */
  readonly logFrom?: number;
  readonly inboxFrom?: number;
  /** Exclusive. */
  readonly inboxTo?: number;
}

/** Both in order, and empty for an unknown run. The inbox is read no earlier than the log. */
export interface ReadResult {
  readonly log: readonly Chunk[];
  readonly inbox: readonly InboxEntry[];
}

/** Runs that pass every filter, newest first: by `createdAt`, then by `runId` in an order of the store's own. */
export interface ListQuery {
  readonly workflow?: string;
  readonly statuses?: readonly RunStatus[];
  readonly waitingFor?: string;
  /** Held or released. */
  readonly key?: string;
  /** The run's id or key starts with this text, taken literally and by case. */
  readonly prefix?: string;
  /** `finishedAt` is earlier than this. */
  readonly finishedBefore?: number;
  /** Feature `search`, as are the next four. The run has all of these tags. */
  readonly tags?: Tags;
  /** `createdAt` is this or later. */
  readonly createdFrom?: number;
  /** `createdAt` is earlier than this. */
  readonly createdBefore?: number;
  /** `finishedAt` is this or later. */
  readonly finishedFrom?: number;
  /** Leaves out the runs whose workflow's name starts with `INTERNAL_PREFIX`. */
  readonly withoutInternal?: boolean;
  readonly limit: number;
  /** The last run of the previous page, which may have been removed since. */
  readonly after?: { readonly createdAt: number; readonly runId: string };
}

/** A hint that a run became due, had an entry appended, or finished. It may be lost, late or repeated. */
export interface StoreNotice {
  readonly kind: "due" | "finished";
  /** Absent when the store cannot say which run, as after a reconnection or a large batch. */
  readonly runId?: string;
}

/** A connection inside a transaction. A `pg` client is one. Placeholders are the database's own. */
export interface SqlClient {
  query(text: string, params?: unknown[]): Promise<unknown>;
}

/** The transaction that `ctx.transaction` hands to its body. */
export interface SqlTransaction {
  query<Row = Record<string, unknown>>(
    text: string,
    params?: readonly unknown[],
    options?: { readonly rowMode?: "array" | undefined },
  ): Promise<{ readonly rows: Row[]; readonly rowCount: number }>;
}

/**
 * Opens a top-level transaction of the application's, on the store's database, and calls `work` once. It commits if
 * `work` resolves, and otherwise rolls back. `client` sends statements inside that same transaction.
 */
export type TransactionSource<Trx> = <Result>(
  work: (trx: Trx, client: SqlClient) => Promise<Result>,
) => Promise<Result>;

/** The claim that a transaction runs under. If its process is silent for `leaseMs`, the database should end it. */
export interface TransactTerms {
  readonly runId: string;
  readonly token: string;
  readonly leaseMs: number;
  /** Lock the run's row first. Under snapshot isolation, a renewal or a delivery would otherwise undo each try. */
  readonly locksRun: boolean;
  /** Once aborted, the call rejects without waiting for a connection or a statement, and frees its locks. */
  readonly signal: AbortSignal;
}

/** What only SQL stores offer. */
export interface SqlFeatures {
  /** As the store's own methods, through the application's open transaction, which they never end or abort. */
  create(run: NewRun, tx: SqlClient): Promise<CreateResult>;
  /** As `create` for each in order, in fewer trips. */
  createMany?(runs: readonly NewRun[], tx: SqlClient): Promise<readonly CreateResult[]>;
  append(append: Append, tx: SqlClient): Promise<AppendOutcome>;
  get(runId: string, tx: SqlClient): Promise<RunRow | null>;
  /** Without it, a delivery by key does not find a run that its own transaction created. */
  getByKey?(key: string, tx: SqlClient): Promise<RunRow | null>;
  read(request: ReadRequest, tx: SqlClient): Promise<ReadResult>;
  /**
   * Begins a transaction, runs `work`, applies the commit that it returns inside that transaction, and commits only
   * if the outcome is `committed`. If `work` throws, it rolls back and rethrows. `tx.query` refuses once it has ended.
   * A lost connection or a deadlock, in `tx.query` too, is a `store-unavailable` error; a transaction that the
   * database refuses to commit (it was aborted, or a deferred constraint fails) is a `validation` error.
   */
  transact(work: (tx: SqlTransaction) => Promise<Commit>, terms?: TransactTerms): Promise<CommitResult>;
  /**
   * As `transact`, inside the transaction that `source` opens. That is not let go before `work` has settled, even
   * after an abort. An error's `cause` counts as the error. The caller confirms a `committed` on the store itself.
   */
  transactUsing?<Trx>(
    source: TransactionSource<Trx>,
    work: (trx: Trx) => Promise<Commit>,
    terms: TransactTerms,
  ): Promise<CommitResult>;
}

/** Runs that are due and unclaimed. */
export interface Backlog {
  readonly workflow: string;
  readonly due: number;
  /** The earliest `dueAt` among them. */
  readonly dueSince: number;
}

export interface FlowReader {
  /** How many runs hold a slot now, in the workflow and in this group of it. */
  slotsTaken(workflow: string, group: string | undefined): Promise<{ readonly total: number; readonly group: number }>;
  /** For these workflows, or for all. One with nothing due is left out. */
  backlog(workflows?: readonly string[]): Promise<readonly Backlog[]>;
}

export type CountQuery = Omit<ListQuery, "limit" | "after">;

export interface RunCount {
  readonly workflow: string;
  readonly status: RunStatus;
  readonly count: number;
}

export interface SearchFeature {
  /**
   * The runs that pass every filter, for each workflow and status that has any, in no order. With no filter but
   * `workflow`, `statuses` and `withoutInternal`, its cost does not grow with the number of runs.
   */
  count(query: CountQuery): Promise<readonly RunCount[]>;
}

/**
 * A named counter holds one instant, `next`, which is now if it is absent or past. Let `at` be
 * max(now, `next` - `toleranceMs`). If `at` <= now + `aheadMs`, the store adds `intervalMs` to `next`, durably and
 * atomically across processes. These times may have fractions. A repeat reserves again, which only wastes a place.
 */
export interface RateRequest {
  /** At most 128 ASCII characters. */
  readonly name: string;
  readonly intervalMs: number;
  readonly toleranceMs: number;
  readonly aheadMs: number;
}

export interface Reservation {
  readonly isReserved: boolean;
  readonly at: number;
  readonly now: number;
}

/** A stream belongs to one run, and not to a later one with the same id. */
export interface StreamRef {
  readonly runId: string;
  readonly nonce: string;
}

export interface StreamReader {
  /** In order: the first `limit` chunks that hold a position at or after `from`. Empty if there is no such run. */
  read(request: StreamRef & { readonly from: number; readonly limit: number }): Promise<readonly Chunk[]>;
  last(stream: StreamRef): Promise<Chunk | null>;
}

export interface StreamsFeature extends StreamReader {
  /**
   * Durable. `fenced` if the run is missing or has another nonce or token. Else `appended` if the chunk starts where
   * the stream ends, or, with no change, if it ends there. Else `fenced`. It leaves the run's row as it is.
   */
  append(request: StreamRef & { readonly token: string; readonly chunk: Chunk }): Promise<"appended" | "fenced">;
  /** Hints that a run's stream grew, or with no id, that any may have. Returns the function that ends them. */
  subscribe?(listener: (runId: string | undefined) => void): () => void;
}

export interface ReaderFeatures {
  readonly flow?: FlowReader | undefined;
  readonly search?: SearchFeature | undefined;
  readonly streams?: StreamReader | undefined;
}

/** What a store may offer beyond the core. A feature also covers the members above that name it. */
export interface StoreFeatures extends ReaderFeatures {
  readonly rates?: { reserve(request: RateRequest): Promise<Reservation> } | undefined;
  readonly streams?: StreamsFeature | undefined;
  readonly inboxBytes?: true | undefined;
  /** For a store whose writes are slow. A claim with `ifDue` that is sent right behind an append shares its trip. */
  readonly eagerClaims?: true | undefined;
  /**
   * A bounded share of housekeeping, which schedulers ask for now and then: it drops idle rate counters, and the tags
   * and streams that a release which does not know them left behind when it removed their run.
   */
  sweep?(): Promise<void>;
}

export interface StoreReader {
  readonly limits: Limits;
  readonly features?: ReaderFeatures | undefined;
  /** What runs store here is kept secret, so the logs and traces that dacapo emits leave errors' text out. */
  readonly isSealed?: boolean | undefined;
  get(runId: string): Promise<RunRow | null>;
  /** The run that holds this key. */
  getByKey(key: string): Promise<RunRow | null>;
  read(request: ReadRequest): Promise<ReadResult>;
  list(query: ListQuery): Promise<readonly RunRow[]>;
  /** Statuses with no run may be left out. */
  count(query: { readonly workflow?: string }): Promise<Partial<Record<RunStatus, number>>>;
}

/**
 * Where runs are kept. Each call is atomic for one run, and a store is free to group concurrent calls into one trip.
 *
 * A call that rejects may or may not have been applied. The runtime sends it again, unless the error is a
 * `WorkflowError` whose status is not 503, which is how a store says that trying again cannot help.
 */
export interface EventStore extends StoreReader {
  /** The clock that the store was given, if any. Runs on this store use it unless they are given their own. */
  readonly clock?: Clock | undefined;
  readonly sql?: SqlFeatures | undefined;
  readonly features?: StoreFeatures | undefined;
  create(run: NewRun): Promise<CreateResult>;
  claim(request: ClaimRequest): Promise<ClaimResult>;
  claimDue(request: ClaimDueRequest): Promise<ClaimDueResult>;
  /** How many runs of these workflows have `dueAt <= now`. For metrics. */
  countDue?(workflows: readonly string[]): Promise<number>;
  /**
   * Moves the lease's end to now + `leaseMs`, even if it has passed. False if the token no longer holds the run, or
   * if the run `holdsSlot` and its lease has ended: the slot may be another's by now.
   */
  renew(runId: string, token: string, leaseMs: number): Promise<boolean>;
  commit(commit: Commit): Promise<CommitResult>;
  append(append: Append): Promise<AppendOutcome>;
  /** Removes a finished run whole, and frees its key. False if it is missing, unfinished, or fails `guard`. */
  remove(runId: string, guard: RowGuard): Promise<boolean>;
  /** Returns the function that ends the subscription. */
  subscribe?(listener: (notice: StoreNotice) => void): () => void;
  /**
   * A view that never creates, migrates, locks or writes anything. Its calls reject with `not-found` if the store
   * has never been set up. It is closed with the store.
   */
  readOnly(): StoreReader;
  /** Calls made afterwards are refused with `store-refused`. */
  close(): Promise<void>;
}

/** Options that every store takes. */
export interface StoreOptions {
  /** Replaces the store's own clock, for tests. */
  readonly clock?: Clock;
  readonly limits?: Partial<Limits>;
}
