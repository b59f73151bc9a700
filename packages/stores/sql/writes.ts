import type {
  Append,
  AppendOutcome,
  ClaimRequest,
  ClaimResult,
  Commit,
  CommitResult,
  CreateResult,
  NewRun,
  RowGuard,
  StoreNotice,
} from "../../core/store/contract.ts";

/** `repeated` is `committed` to the runtime. A transaction must tell them apart, to roll the user's writes back. */
export type CommitAnswer = CommitResult & { readonly repeated?: true };

export interface Requests {
  create: NewRun;
  claim: ClaimRequest;
  renew: { readonly runId: string; readonly token: string; readonly leaseMs: number };
  commit: Commit;
  append: Append;
  remove: { readonly runId: string; readonly guard: RowGuard };
}

export interface Answers {
  create: CreateResult;
  claim: ClaimResult;
  renew: boolean;
  commit: CommitAnswer;
  append: AppendOutcome;
  remove: boolean;
}

export type Kind = keyof Requests;

/** A call that changes one run, as data, so that many can share a transaction. */
export type Write = { [K in Kind]: { readonly kind: K; readonly request: Requests[K] } }[Kind];

export type Answer = Answers[Kind];

export type AnswerTo<W extends Write> = Answers[W["kind"]];

export function runToCreate(write: Write): NewRun | undefined {
  if (write.kind === "create") return write.request;
  return write.kind === "claim" ? write.request.create : undefined;
}

/** Roughly how much a write sends, in UTF-16 units. */
export function sizeOf(write: Write): number {
  if (write.kind === "append") return write.request.body.length + (write.request.patch?.note?.length ?? 0);
  if (write.kind === "commit") {
    const { text, patch } = write.request;
    return text.length + (patch?.waits?.length ?? 0) + (patch?.note?.length ?? 0);
  }
  const run = runToCreate(write);
  let size = run?.note.length ?? 0;
  for (const chunk of run?.log ?? []) size += chunk.text.length;
  for (const entry of run?.restore?.inbox ?? []) size += entry.body.length;
  return size;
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
