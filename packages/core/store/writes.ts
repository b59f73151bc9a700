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
} from "./contract.ts";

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
  commit: CommitResult;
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
