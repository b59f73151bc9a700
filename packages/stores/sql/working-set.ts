import type {
  Append,
  AppendOutcome,
  Chunk,
  Claimed,
  ClaimRequest,
  ClaimResult,
  Commit,
  CreateResult,
  InboxEntry,
  LeaseRequest,
  NewRun,
  RunRow,
} from "../../core/store/contract.ts";
import * as rules from "../../core/store/rules.ts";
import type { Answer, CommitAnswer, Requests, Write } from "./writes.ts";

/** What a transaction has to write for one run. `before` is null for a new run, and `after` for a removed one. */
export interface Change {
  readonly runId: string;
  readonly before: RunRow | null;
  after: RunRow | null;
  readonly chunks: Chunk[];
  readonly entries: InboxEntry[];
}

/**
 * The rows that a transaction has locked, and the contract's decisions on them. A database loads what its writes
 * need, applies them here, and saves `changes`. A removal must be the last write to its run in one set.
 */
export class WorkingSet {
  readonly changes: Map<string, Change> = new Map();
  readonly #rows = new Map<string, RunRow>();
  readonly #keyHolders = new Map<string, RunRow>();
  readonly #entryIds = new Set<string>();
  readonly #now: number;

  constructor(now: number) {
    this.#now = now;
  }

  load(row: RunRow): void {
    this.#rows.set(row.runId, row);
    if (row.holdsKey && row.key !== null) this.#keyHolders.set(row.key, row);
  }

  loadEntryId(runId: string, id: string): void {
    this.#entryIds.add(`${runId}\0${id}`);
  }

  has(runId: string): boolean {
    return this.#rows.has(runId);
  }

  apply({ kind, request }: Write): Answer {
    switch (kind) {
      case "create":
        return this.#create(request);
      case "claim":
        return this.#claim(request);
      case "renew":
        return this.#renew(request);
      case "commit":
        return this.#commit(request);
      case "append":
        return this.#append(request);
      case "remove":
        return this.#remove(request);
    }
  }

  /** Claims a run that is known to be claimable. */
  take(row: RunRow, lease: LeaseRequest): Claimed {
    const claimed = rules.claimedRow(row, lease, this.#now);
    this.#put(row.runId, row, claimed);
    return { row: claimed, now: this.#now, dueSince: row.dueAt };
  }

  #create(run: NewRun): CreateResult {
    const row = rules.newRow(run, this.#now);
    const existing = this.#rows.get(run.runId) ?? (row.holdsKey ? this.#keyHolders.get(row.key ?? "") : undefined);
    if (existing) return { created: false, row: existing };
    const change = this.#put(run.runId, null, row);
    for (const chunk of run.log) change.chunks.push(chunk);
    for (const entry of run.restore?.inbox ?? []) this.#addEntry(change, entry);
    return { created: true, row };
  }

  #claim(request: ClaimRequest): ClaimResult {
    const creation = request.create && !this.has(request.runId) ? this.#create(request.create) : undefined;
    if (creation && !creation.created) return { outcome: "refused", row: creation.row };
    const row = this.#rows.get(request.runId);
    if (!row) return { outcome: "missing" };
    if (!rules.canClaim(row, request, this.#now)) return { outcome: "refused", row };
    return { outcome: "claimed", created: creation !== undefined, ...this.take(row, request) };
  }

  #renew({ runId, token, leaseMs }: Requests["renew"]): boolean {
    const row = this.#rows.get(runId);
    if (row?.token !== token) return false;
    this.#put(runId, row, { ...row, dueAt: this.#now + leaseMs });
    return true;
  }

  #commit(commit: Commit): CommitAnswer {
    const row = this.#rows.get(commit.runId);
    const verdict = row ? rules.judgeCommit(row, commit) : "fenced";
    if (!row || verdict === "fenced") return { outcome: "fenced" };
    const { inboxLength } = row;
    const now = this.#now;
    if (verdict === "inbox-grew") return { outcome: verdict, inboxLength, now };
    if (verdict === "repeated") return { outcome: "committed", inboxLength, now, repeated: true };
    const change = this.#put(row.runId, row, rules.committedRow(row, commit, now));
    if (commit.count > 0) change.chunks.push({ start: commit.position, count: commit.count, text: commit.text });
    return { outcome: "committed", inboxLength, now };
  }

  #append(append: Append): AppendOutcome {
    const { runId, id, body } = append;
    const row = this.#rows.get(runId);
    if (!row) return "missing";
    const outcome = rules.judgeAppend(row, append, this.#entryIds.has(`${runId}\0${id}`), this.#now);
    if (outcome !== "accepted") return outcome;
    const change = this.#put(runId, row, rules.appendedRow(row, append, this.#now));
    this.#addEntry(change, { index: row.inboxLength, at: this.#now, id, body });
    return outcome;
  }

  #remove({ runId, guard }: Requests["remove"]): boolean {
    const row = this.#rows.get(runId);
    if (!row || !rules.canRemove(row, guard)) return false;
    this.#put(runId, row, null);
    return true;
  }

  #addEntry(change: Change, entry: InboxEntry): void {
    change.entries.push(entry);
    this.loadEntryId(change.runId, entry.id);
  }

  #put(runId: string, before: RunRow | null, after: RunRow | null): Change {
    if (before?.holdsKey && before.key !== null) this.#keyHolders.delete(before.key);
    if (after) this.load(after);
    else this.#rows.delete(runId);
    let change = this.changes.get(runId);
    if (change) change.after = after;
    else this.changes.set(runId, (change = { runId, before, after, chunks: [], entries: [] }));
    return change;
  }
}

/** The wait names that a change adds to the index of waits, and those that it takes out. */
export function waitsChanged({ before, after }: Change): { added: string[]; dropped: string[] } {
  if (before?.waitNames === after?.waitNames) return { added: [], dropped: [] };
  const [was, is] = [new Set(before?.waitNames), new Set(after?.waitNames)];
  return { added: [...is].filter((name) => !was.has(name)), dropped: [...was].filter((name) => !is.has(name)) };
}
