import type {
  Append,
  AppendOutcome,
  Claimed,
  ClaimDueRequest,
  ClaimRequest,
  ClaimResult,
  Commit,
  CommitResult,
  LeaseRequest,
  NewRun,
  RowGuard,
  RunRow,
} from "../../core/store/contract.ts";
import * as rules from "../../core/store/rules.ts";
import { type Creation, type Decision, rowChange, type RunState } from "./ledger.ts";

// The contract's rules, as the answer to a call and the change that must be durable before it is given.

type Run = RunState | undefined;

export function creation(run: NewRun, now: number): Creation {
  return { row: rules.newRow(run, now), log: run.log, inbox: run.restore?.inbox };
}

function take(before: RunRow, lease: LeaseRequest, now: number): Decision<Claimed> {
  const row = rules.claimedRow(before, lease, now);
  return { answer: { row, now, dueSince: before.dueAt }, change: { row: rowChange(before, row) } };
}

export function claim(run: Run, request: ClaimRequest, now: number): Decision<ClaimResult> {
  if (!run) return { answer: { outcome: "missing" } };
  if (!rules.canClaim(run.row, request, now)) return { answer: { outcome: "refused", row: run.row } };
  const { answer, change } = take(run.row, request, now);
  return { answer: { outcome: "claimed", created: false, ...answer }, change };
}

export function claimIfDue(run: Run, request: ClaimDueRequest, now: number): Decision<Claimed | undefined> {
  const isDue = run && request.workflows.includes(run.row.workflow) && rules.isDue(run.row, now, request.dueBy);
  return isDue ? take(run.row, request, now) : { answer: undefined };
}

export function renew(run: Run, token: string, dueAt: number): Decision<boolean> {
  return run?.row.token === token ? { answer: true, change: { row: { dueAt } } } : { answer: false };
}

export function commit(run: Run, request: Commit, now: number): Decision<CommitResult> {
  const verdict = run ? rules.judgeCommit(run.row, request) : "fenced";
  if (!run || verdict === "fenced") return { answer: { outcome: "fenced" } };
  const outcome = verdict === "inbox-grew" ? verdict : "committed";
  const answer: CommitResult = { outcome, inboxLength: run.row.inboxLength, now };
  if (verdict !== "apply") return { answer };
  const { position: start, count, text } = request;
  const row = rowChange(run.row, rules.committedRow(run.row, request, now));
  return { answer, change: { row, log: count > 0 ? [{ start, count, text }] : [] } };
}

export function append(run: Run, request: Append, now: number): Decision<AppendOutcome> {
  if (!run) return { answer: "missing" };
  const answer = rules.judgeAppend(run.row, request, run.inboxIds.has(request.id), now);
  if (answer !== "accepted") return { answer };
  const entry = { index: run.row.inboxLength, at: now, id: request.id, body: request.body };
  return { answer, change: { row: rowChange(run.row, rules.appendedRow(run.row, request, now)), inbox: [entry] } };
}

export function remove(run: Run, guard: RowGuard): Decision<boolean> {
  return run && rules.canRemove(run.row, guard) ? { answer: true, change: "remove" } : { answer: false };
}
