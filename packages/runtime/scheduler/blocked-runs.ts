import { readableNoteOf } from "../../core/row/note.ts";
import type { EventStore, ListQuery, RunRow } from "../../core/store/contract.ts";
import { retryTransient } from "../process/retry-transient.ts";
import { monotonicMs } from "../process/scope.ts";

const PAUSE_MS_MIN = 500;
const PAUSE_MS_MAX = 60_000;
/** The pause is this many times what a listing takes, which keeps the search cheap on any store. */
const PAUSE_FACTOR = 50;
const REMEMBERED_MAX = 10_000;

/** Whether other code, or a later release, might get further than the worker that blocked the run. */
function awaitsOtherCode(row: RunRow): boolean {
  const blocked = readableNoteOf(row)?.blocked;
  // A run that is never due had steps cut off, and each try would start them again.
  if (!blocked || row.dueAt === null) return false;
  return blocked.reason === "nondeterminism" || blocked.message.includes("Upgrade dacapo");
}

/**
 * Finds the blocked runs that this worker should try now, whatever their backoff: all of them when it starts, and
 * later those that other code blocked. Left to the backoff, a run could go back to the old code time after time.
 */
export class BlockedRuns {
  readonly #store: EventStore;
  readonly #workflows: ReadonlyMap<string, unknown>;
  /** The log's length at which our own code failed. */
  readonly #failedAt = new Map<string, number>();
  /** Of `#failedAt`, the runs that this round of the listing has not met. */
  #unmet = new Set<string>();
  #after: ListQuery["after"];
  #isFirstRound = true;
  #nextAt = 0;

  constructor(store: EventStore, workflows: ReadonlyMap<string, unknown>) {
    this.#store = store;
    this.#workflows = workflows;
  }

  /** There is more to look through at once. */
  get isPressing(): boolean {
    return this.#nextAt === 0;
  }

  get isDue(): boolean {
    return monotonicMs() >= this.#nextAt;
  }

  failed({ runId, logLength }: RunRow): void {
    if (this.#failedAt.size < REMEMBERED_MAX || this.#failedAt.has(runId)) this.#failedAt.set(runId, logLength);
    this.#unmet.delete(runId);
  }

  /** The next of them, `limit` at most. */
  async next(limit: number): Promise<RunRow[]> {
    const askedAt = monotonicMs();
    const rows = await retryTransient(() => this.#store.list({ statuses: ["blocked"], limit, after: this.#after }));
    for (const { runId } of rows) this.#unmet.delete(runId);
    const wanted = rows.filter((row) => this.#workflows.has(row.workflow) && this.#isWorthTrying(row));

    const last = rows[limit - 1];
    this.#after = last && { createdAt: last.createdAt, runId: last.runId };
    const now = monotonicMs();
    const pauseMs = Math.min(Math.max(PAUSE_FACTOR * (now - askedAt), PAUSE_MS_MIN), PAUSE_MS_MAX);
    // The first listing may have waited for a connection or a migration.
    this.#nextAt =
      last && (this.#isFirstRound || wanted.length > 0) ? 0 : now + (this.#isFirstRound ? PAUSE_MS_MIN : pauseMs);
    if (!last) this.#endRound();
    return wanted;
  }

  #isWorthTrying(row: RunRow): boolean {
    if (this.#failedAt.get(row.runId) === row.logLength) return false;
    if (this.#isFirstRound) return readableNoteOf(row)?.blocked?.reason !== "crashes";
    return this.#failedAt.size < REMEMBERED_MAX && awaitsOtherCode(row);
  }

  #endRound(): void {
    for (const runId of this.#unmet) this.#failedAt.delete(runId);
    this.#unmet = new Set(this.#failedAt.keys());
    this.#isFirstRound = false;
  }
}
