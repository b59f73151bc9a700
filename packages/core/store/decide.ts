import type {
  Append,
  AppendOutcome,
  Chunk,
  ClaimDueRequest,
  Claimed,
  ClaimRequest,
  ClaimResult,
  Commit,
  CommitResult,
  CreateResult,
  InboxEntry,
  LeaseRequest,
  NewRun,
  RunRow,
} from "./contract.ts";
import * as rules from "./rules.ts";
import type { Answer, AnswerTo, Write } from "./writes.ts";

/** What a store has read for one write. None of it may change until the decision is saved. */
export interface Facts {
  readonly now: number;
  /** The run that the write names. */
  readonly row: RunRow | undefined;
  /** For a write that would create a run with a key: the run that holds that key. */
  readonly holder?: RunRow | undefined;
  /** For an append: whether the run's inbox has an entry with its id. */
  readonly hasEntry?: boolean | undefined;
  /** For a claim under a limit: the slots taken in the run's workflow and group. Without it, none is free. */
  readonly slotsTaken?: rules.SlotsTaken | undefined;
}

/** What to save, all or nothing. `before` is null for a new run, and `after` for a removed one. */
export interface RunChange {
  readonly runId: string;
  readonly before: RunRow | null;
  readonly after: RunRow | null;
  /** To be added to each sequence. */
  readonly log: readonly Chunk[];
  readonly inbox: readonly InboxEntry[];
}

/** The change must be durable before the answer is given. A commit that was applied before has none. */
export interface Decision<Result> {
  readonly answer: Result;
  readonly change?: RunChange | undefined;
}

/** The contract's answer to a write, for stores that decide in JavaScript while they hold the run. */
export function decide<W extends Write>(write: W, facts: Facts): Decision<AnswerTo<W>> {
  return decideAny(write, facts) as Decision<AnswerTo<W>>;
}

/** Claims a run for `claimDue`. There is no answer if it is not due for that request, or finds no slot. */
export function decideDue(request: ClaimDueRequest, { row, now, slotsTaken }: Facts): Decision<Claimed | undefined> {
  const { workflows, dueBy, token, inTurns } = request;
  if (!row || !workflows.includes(row.workflow) || !rules.isDue(row, now, dueBy)) return { answer: undefined };
  const slot = rules.judgeSlot(row, { token, concurrency: inTurns?.concurrency.get(row.workflow) }, slotsTaken, now);
  return slot === "full" ? { answer: undefined } : take(row, request, now, slot);
}

function decideAny({ kind, request }: Write, facts: Facts): Decision<Answer> {
  const { row, now } = facts;
  switch (kind) {
    case "create":
      return create(request, facts);
    case "claim":
      return claim(request, facts);
    case "commit":
      return commit(request, facts);
    case "append":
      return append(request, facts);
    case "renew":
      if (!row || !rules.canRenew(row, request.token, now)) return { answer: false };
      return { answer: true, change: changed(row, { ...row, dueAt: now + request.leaseMs }) };
    case "remove":
      return row && rules.canRemove(row, request.guard)
        ? { answer: true, change: changed(row, null) }
        : { answer: false };
  }
}

function changed(before: RunRow, after: RunRow | null, log: Chunk[] = [], inbox: InboxEntry[] = []): RunChange {
  return { runId: before.runId, before, after, log, inbox };
}

function create(run: NewRun, { row, holder, now }: Facts): Decision<CreateResult> {
  const after = rules.newRow(run, now);
  const existing = row ?? (after.holdsKey ? holder : undefined);
  if (existing) return { answer: { created: false, row: existing } };
  const change = { runId: run.runId, before: null, after, log: run.log, inbox: run.restore?.inbox ?? [] };
  return { answer: { created: true, row: after }, change };
}

function take(
  before: RunRow,
  lease: LeaseRequest,
  now: number,
  holdsSlot: boolean,
): { answer: Claimed; change: RunChange } {
  const row = rules.claimedRow(before, lease, now, holdsSlot);
  return { answer: { row, now, dueSince: before.dueAt }, change: changed(before, row) };
}

function claim(request: ClaimRequest, facts: Facts): Decision<ClaimResult> {
  const creation = request.create && !facts.row ? create(request.create, facts) : undefined;
  const row = creation?.answer.row ?? facts.row;
  if (!row) return { answer: { outcome: "missing" } };
  if (creation?.answer.created === false || !rules.canClaim(row, request, facts.now)) {
    return { answer: { outcome: "refused", row }, change: creation?.change };
  }
  const slot = rules.judgeSlot(row, request, facts.slotsTaken, facts.now);
  if (slot === "full") return { answer: { outcome: "refused", row, isFull: true }, change: creation?.change };
  const { answer, change } = take(row, request, facts.now, slot);
  return {
    answer: { outcome: "claimed", created: creation !== undefined, ...answer },
    change: creation?.change ? { ...creation.change, after: answer.row } : change,
  };
}

function commit(request: Commit, { row, now }: Facts): Decision<CommitResult> {
  const verdict = row ? rules.judgeCommit(row, request) : "fenced";
  if (!row || verdict === "fenced") return { answer: { outcome: "fenced" } };
  const { inboxLength } = row;
  if (verdict === "inbox-grew") return { answer: { outcome: verdict, inboxLength, now } };
  if (verdict === "repeated") return { answer: { outcome: "committed", inboxLength, now } };
  const { position: start, count, text } = request;
  const change = changed(row, rules.committedRow(row, request, now), count > 0 ? [{ start, count, text }] : []);
  return { answer: { outcome: "committed", inboxLength, now }, change };
}

function append(request: Append, { row, hasEntry = false, now }: Facts): Decision<AppendOutcome> {
  if (!row) return { answer: "missing" };
  const answer = rules.judgeAppend(row, request, hasEntry, now);
  if (answer !== "accepted") return { answer };
  const entry = { index: row.inboxLength, at: now, id: request.id, body: request.body };
  return { answer, change: changed(row, rules.appendedRow(row, request, now), [], [entry]) };
}
