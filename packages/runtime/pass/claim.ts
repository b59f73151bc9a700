import { hostname } from "node:os";
import { clearTimeout, setTimeout } from "node:timers";
import { problem, quote, refusal, WorkflowError } from "../../core/errors.ts";
import type { ChildRef } from "../../core/log/queries.ts";
import type { Batch } from "../../core/machine/journal.ts";
import { HEARTBEAT_MS } from "../../core/row/blame.ts";
import { isInternal } from "../../core/row/internal.ts";
import { noteOf, noteText, type RunNote } from "../../core/row/note.ts";
import type {
  Claimed,
  Commit,
  CommitResult,
  EventStore,
  ReadRequest,
  ReadResult,
  RowPatch,
  RunRow,
} from "../../core/store/contract.ts";
import type { Clock } from "../../core/time.ts";
import { RateGate } from "../flow/rate-gate.ts";
import { captureContext, type InContext } from "../process/async-context.ts";
import { type KeepTrying, retryAfter, retryTransient } from "../process/retry-transient.ts";
import { monotonicMs, yieldIfDue } from "../process/scope.ts";
import { countCommit } from "../telemetry/metrics.ts";
import { afterMsBy, pauseBy, type Virtual, virtualOf } from "../process/virtual.ts";
import type { OpenSpan } from "../telemetry/spans.ts";
import { excuseLostClaim } from "./excuse.ts";
import { Lease } from "./lease.ts";
import { StoreTime } from "./store-time.ts";
import { runWrapped, type StepInfo, type WrapStep } from "./wrap-step.ts";

export const DEFAULT_LEASE_MS = 30_000;

/** How soon a pass that is busy with a long step hears of a delivery or a cancellation, without notifications. */
const POLL_MS = HEARTBEAT_MS;
const UNANSWERED_MS = 20_000;

let owner: string | undefined;
export const defaultOwner = (): string => (owner ??= `${hostname()}:${process.pid}`);

const claimsByStore = new WeakMap<EventStore, Map<string, Claim>>();

/** A pass in this process hears of our own append at once, with no notification and no poll. */
export function pokeHolder(store: EventStore, runId: string): void {
  claimsByStore.get(store)?.get(runId)?.poke();
}

/** Unwinds a pass whose run now belongs to someone else. It never reaches users. */
export class ClaimLost extends WorkflowError {
  constructor() {
    super(problem("conflict", "The run has been taken over."));
  }
}

export interface ClaimTerms {
  readonly store: EventStore;
  readonly leaseMs: number;
  readonly clock: Clock | undefined;
  readonly keepTrying: KeepTrying;
  /** By `monotonicMs`, when the claim was asked for. */
  readonly askedAt: number;
  readonly wrapStep?: WrapStep | undefined;
  /** A run that the store calls due, and a lagging `clock` does not, is looked at again after at most this long. */
  readonly lagPauseMs?: number | undefined;
  readonly hasCaller?: boolean;
  /** Is told of trouble that does not end the pass. */
  readonly report?: ((error: WorkflowError) => void) | undefined;
}

/** Counts what a claim reads and writes, and may hold a read back until there is room for it. */
export interface MemoryMeter {
  read(request: ReadRequest): Promise<ReadResult>;
  committed(commit: Commit): void;
}

export type Write = Pick<Commit, "patch" | "release" | "ifInboxLength"> & { readonly batch?: Batch | undefined };

/** The right to write one run's log. It keeps its lease alive, and knows the row as its own commits left it. */
export class Claim {
  readonly store: EventStore;
  readonly runId: string;
  readonly leaseMs: number;
  /** The row's `dueAt` before the claim. */
  readonly dueSince: number | null;
  readonly virtual: Virtual | undefined;
  /** The async context of whoever made the claim. */
  readonly inContext: InContext = captureContext();
  readonly lease: Lease;
  readonly time: StoreTime;
  meter: MemoryMeter | undefined;
  /** Completes the patch of each commit that a writer makes. */
  upkeep: ((batch: Batch, patch: RowPatch | undefined, releases: boolean) => RowPatch | undefined) | undefined;
  /** The row as it was claimed. */
  readonly claimed: RunRow;
  row: RunRow;
  /** The inbox had `row.inboxLength` entries at this instant of the store's clock. */
  storeNow: number;
  /** Entries from this index on may have changed the row, as `retryRun` does, in ways that `row` does not show. */
  inboxAccountedFor: number;
  /** The children that were created under this claim. */
  readonly children: ChildRef[] = [];
  isLost = false;
  hasAppended = false;
  /** The pass failed while bodies were running, so another would start them again. */
  hasCutStepsOff = false;
  /** Called when the claim is lost, and after each look at the row. */
  onNews: (() => void) | undefined;

  readonly #token: string;
  readonly #wrapStep: WrapStep | undefined;
  readonly #clock: Clock | undefined;
  readonly #terms: ClaimTerms;
  #rates: RateGate | undefined;
  readonly #keepTrying: KeepTrying;
  readonly #stopPolls: (() => void) | undefined;
  #note: { readonly text: string; readonly value: RunNote } | undefined;
  #whole: ReadResult | undefined;
  /** When the commit under way was sent. */
  #sentAt: number | undefined;
  #committedAt: number;
  /** By the run's clock. */
  #confirmedAt: number;
  #isExcused = false;
  #timer: NodeJS.Timeout | undefined;
  #look: "idle" | "looking" | "again" = "idle";

  constructor({ row, now, dueSince, whole }: Claimed, terms: ClaimTerms) {
    this.store = terms.store;
    this.runId = row.runId;
    this.leaseMs = terms.leaseMs;
    this.dueSince = dueSince;
    this.row = this.claimed = row;
    this.#whole = whole;
    this.inboxAccountedFor = row.inboxLength;
    this.storeNow = this.#confirmedAt = now;
    this.#token = row.token as string;
    this.#wrapStep = isInternal(row.workflow) ? undefined : terms.wrapStep;
    this.#clock = terms.clock;
    this.#terms = terms;
    this.time = new StoreTime(terms.store);
    this.time.observe(now, monotonicMs() - terms.askedAt);
    this.lease = new Lease(terms.leaseMs, terms.askedAt, () => this.store.renew(this.runId, this.#token, this.leaseMs));
    this.#keepTrying = (failingForMs, error) => !this.isLost && terms.keepTrying(failingForMs, error);
    this.#committedAt = terms.askedAt;
    this.#timer = setTimeout(() => this.#beat(), Math.min(POLL_MS, terms.leaseMs / 3));
    let claims = claimsByStore.get(terms.store);
    if (!claims) claimsByStore.set(terms.store, (claims = new Map()));
    claims.set(row.runId, this);
    this.virtual = virtualOf(terms.clock);
    this.#stopPolls = this.virtual?.onPoll(() => this.poke());
    // A test may end while a step is still waiting for virtual time.
    if (this.virtual) this.#timer.unref();
  }

  /** Calls `fire` after so long by the run's clock. Returns the function that cancels it. */
  afterMs(ms: number, fire: () => void): () => void {
    return afterMsBy(this.#clock, ms, fire);
  }

  /** Resolves after so long by the run's clock, or as soon as the signal aborts. */
  pause(ms: number, signal?: AbortSignal): Promise<void> {
    return pauseBy(this.#clock, ms, signal);
  }

  /** Calls an attempt's body in a copy of the claimant's context, inside its span and the application's `wrapStep`. */
  runBody(which: Pick<StepInfo, "step" | "attempt">, body: () => unknown, span?: OpenSpan): unknown {
    const wrap = this.#wrapStep;
    const { runId, workflow, tags } = this.row;
    const call = wrap ? () => runWrapped(wrap, { runId, workflow, ...which, tags: { ...tags } }, body) : body;
    return this.inContext(span ? () => span.within(call) : call);
  }

  readonly now = (): number => (this.#clock ? Math.floor(this.#clock.now()) : this.time.storeNow());

  /** How far the run's clock is ahead of the store's, as in a tick for a later instant. */
  get clockOffsetMs(): number {
    return this.#clock && this.#clock !== this.store.clock ? this.now() - this.time.storeNow() : 0;
  }

  get rates(): RateGate {
    return (this.#rates ??= new RateGate(this, this.claimed, this.#terms.hasCaller === true));
  }

  get usesRates(): boolean {
    return this.#rates !== undefined;
  }

  get note(): RunNote {
    if (this.#note?.text !== this.row.note) this.#note = { text: this.row.note, value: noteOf(this.row) };
    return this.#note.value;
  }

  /** The text of the note with these changes. */
  noteWith(changes: RunNote): string {
    return noteText({ ...this.note, ...changes });
  }

  ask<Value>(call: (isRepeat: boolean) => Promise<Value>): Promise<Value> {
    return retryTransient(call, this.#keepTrying);
  }

  /** As the store's `read`, at least as far as `row` goes. What came with the claim serves while the run is unchanged. */
  async read(request: ReadRequest): Promise<ReadResult> {
    const whole = this.#whole;
    if (!whole || this.claimed.logLength !== this.row.logLength || whole.inbox.length !== this.row.inboxLength) {
      this.#whole = undefined;
      return this.readFrom(this.meter ?? this.store, request);
    }
    const { logFrom = Infinity, inboxFrom = Infinity, inboxTo } = request;
    return {
      log: whole.log.filter(({ start, count }) => start + count > logFrom),
      inbox: whole.inbox.slice(inboxFrom, inboxTo),
    };
  }

  /** Always asks, and so may give entries that are newer than the store's last answer. */
  async readFrom(source: Pick<EventStore, "read">, request: ReadRequest): Promise<ReadResult> {
    const stored = await source.read(request);
    for (const { at } of stored.inbox.slice(-1)) this.time.observeStamp(at);
    return stored;
  }

  toCommit({ batch, patch: given, release, ifInboxLength }: Write): Commit {
    const patch = batch && this.upkeep ? this.upkeep(batch, given, release !== undefined) : given;
    const { runId, logLength: position } = this.row;
    return {
      runId,
      token: this.#token,
      position,
      count: batch?.count ?? 0,
      text: batch?.text ?? "",
      ifInboxLength,
      patch,
      release: release && this.#paced(release),
      freedBytes: this.store.features?.inboxBytes && batch?.freedBytes,
    };
  }

  /** False if the inbox grew past `ifInboxLength`, and nothing was written. */
  async commit(write: Write): Promise<boolean> {
    if (this.isLost) throw new ClaimLost();
    const commit = this.toCommit(write);
    let sentAt = 0;
    const send = () => ((this.#sentAt = sentAt = monotonicMs()), this.store.commit(commit));
    let result: CommitResult;
    // As `ask`, with one promise fewer for each step.
    try {
      result = await send();
    } catch (error) {
      result = await retryAfter(error, send, this.#keepTrying);
    } finally {
      this.#sentAt = undefined;
    }
    if (result.outcome !== "fenced") this.time.observe(result.now, monotonicMs() - sentAt);
    const pause = yieldIfDue();
    if (pause) await pause;
    return this.absorb(commit, result);
  }

  absorb(commit: Commit, result: CommitResult): boolean {
    if (result.outcome === "fenced") {
      this.lose();
      throw new ClaimLost();
    }
    const isApplied = result.outcome === "committed";
    const row: { -readonly [Field in keyof RunRow]: unknown } = { ...this.row };
    if (isApplied) {
      for (const field in commit.patch) {
        const value = commit.patch[field as keyof RowPatch];
        if (value !== undefined) row[field as keyof RowPatch] = value;
      }
      row.logLength = commit.position + commit.count;
      this.inboxAccountedFor = commit.ifInboxLength ?? this.inboxAccountedFor;
      this.hasAppended ||= commit.count > 0;
      countCommit(this.row.workflow);
      this.meter?.committed(commit);
      if (commit.release) {
        // A look or a renewal that overtook this answer took our own release for a takeover.
        this.isLost = false;
        this.close();
      }
    }
    row.inboxLength = Math.max(this.row.inboxLength, result.inboxLength);
    this.row = row as RunRow;
    this.storeNow = result.now;
    this.#committedAt = monotonicMs();
    return isApplied;
  }

  /** True after a freeze or a long stall, when someone else may have taken the run without our knowing. */
  get mayHaveExpired(): boolean {
    // A simulated freeze takes no real time, and ends the lease however short it is.
    if (this.virtual) return this.now() > this.#confirmedAt;
    return this.lease.mayHaveEnded;
  }

  /** Makes sure that the run is still ours. */
  async confirm(): Promise<void> {
    this.#confirmedAt = this.now();
    if (!(await this.ask(() => this.lease.renew()))) this.lose();
    if (this.isLost) throw new ClaimLost();
  }

  /** Reads the whole row again, for what senders may have changed. */
  async reread(): Promise<RunRow> {
    const row = await this.ask(() => this.store.get(this.runId));
    if (row?.token === this.#token) {
      this.inboxAccountedFor = row.inboxLength;
      return (this.row = row);
    }
    this.lose();
    throw new ClaimLost();
  }

  /** Looks for new inbox entries now. */
  poke(): void {
    if (this.#look !== "idle") return void (this.#look = "again");
    this.#look = "looking";
    // A look that fails is made up for by the next.
    const looked = this.store.get(this.runId).then(
      (row) => this.#see(row),
      () => {},
    );
    void looked.then(() => {
      const again = this.#look === "again";
      this.#look = "idle";
      if (again && this.#timer) this.poke();
    });
  }

  lose(): void {
    if (!this.#timer) return;
    this.isLost = true;
    this.close();
    if (this.lease.wasCutOff && !this.virtual) this.excuse();
    this.onNews?.();
  }

  /** Tells the store, when it is back, that this claim ended in an outage. A first strike is not worth that. */
  excuse(): void {
    if (this.row.strikes > 0 && !this.#isExcused) void excuseLostClaim(this.store, this.row);
    this.#isExcused = true;
  }

  /** Stops the heartbeat. */
  close(): void {
    clearTimeout(this.#timer);
    this.#timer = undefined;
    this.#stopPolls?.();
    const claims = claimsByStore.get(this.store);
    if (claims?.get(this.runId) === this) claims.delete(this.runId);
  }

  #see(row: RunRow | null): void {
    if (row?.token !== this.#token) return this.lose();
    if (row.inboxLength > this.row.inboxLength) this.row = { ...this.row, inboxLength: row.inboxLength };
    this.onNews?.();
  }

  #paced(release: NonNullable<Commit["release"]>): Commit["release"] {
    const { dueAt } = release;
    const { lagPauseMs } = this.#terms;
    if (!this.#clock || lagPauseMs === undefined || typeof dueAt !== "number") return release;
    const [storeNow, leftMs] = [this.time.storeNow(), dueAt - this.now()];
    return leftMs > 0 && dueAt <= storeNow ? { dueAt: storeNow + Math.ceil(Math.min(leftMs, lagPauseMs)) } : release;
  }

  #beat(): void {
    const now = monotonicMs();
    // The slot may be another run's by now, and a renewal would be refused.
    if (this.row.holdsSlot && this.lease.wasCutOff) return this.lose();
    this.lease.beat(() => this.lose());
    if (now - this.#committedAt >= POLL_MS / 2 && !this.virtual) this.poke();
    if (now - (this.#sentAt ?? now) >= UNANSWERED_MS) {
      this.#sentAt = undefined;
      const detail = `The store has not answered a commit of run ${quote(this.runId)} in ${UNANSWERED_MS / 1000}s.`;
      this.#terms.report?.(refusal("store-unavailable", `${detail} Check its locks and its connections.`));
    }
    this.#timer?.refresh();
  }
}
