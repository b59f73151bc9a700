import type {
  ClaimDueRequest,
  ClaimDueResult,
  Commit,
  CommitResult,
  RunCount,
  RunStatus,
  StoreFeatures,
  StoreNotice,
  StoreReader,
} from "../../core/store/contract.ts";
import type { AnswerTo, Write } from "../../core/store/writes.ts";

/** `repeated` is `committed` to the runtime. A transaction must tell them apart, to roll the user's writes back. */
export type CommitAnswer = CommitResult & { readonly repeated?: true };

export type Reader = Omit<StoreReader, "limits">;

/** One kind of storage. Each call connects, and migrates, if that has not been done. */
export interface Backend {
  readonly reader: Reader;
  readonly readOnlyReader: Reader;
  /** Its `streams.subscribe` need only tell of other processes' writes. */
  readonly features?: StoreFeatures | undefined;
  write<W extends Write>(write: W): Promise<AnswerTo<W>>;
  claimDue(request: ClaimDueRequest): Promise<ClaimDueResult>;
  countDue(workflows: readonly string[]): Promise<number>;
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

/** Tells `notify` what a commit that was applied means to those who wait. */
export function announceCommit({ runId, patch, release }: Commit, notify: (notice: StoreNotice) => void): void {
  if (typeof patch?.finishedAt === "number") notify({ kind: "finished", runId });
  if (release?.dueAt === "now") notify({ kind: "due", runId });
}

export function withoutRepeated(answer: CommitAnswer): CommitResult {
  if (!answer.repeated) return answer;
  const { repeated, ...result } = answer;
  return result;
}

export function byStatus(totals: readonly RunCount[]): Partial<Record<RunStatus, number>> {
  const counts: Partial<Record<RunStatus, number>> = {};
  for (const { status, count } of totals) counts[status] = (counts[status] ?? 0) + count;
  return counts;
}
