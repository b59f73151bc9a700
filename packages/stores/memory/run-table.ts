import { Heap } from "../../core/heap.ts";
import type {
  Append,
  AppendOutcome,
  Chunk,
  ClaimDueRequest,
  ClaimDueResult,
  Claimed,
  ClaimRequest,
  ClaimResult,
  Commit,
  CommitResult,
  CreateResult,
  InboxEntry,
  LeaseRequest,
  ListQuery,
  NewRun,
  ReadRequest,
  ReadResult,
  RowGuard,
  RunRow,
  RunStatus,
} from "../../core/store/contract.ts";
import * as rules from "../../core/store/rules.ts";

interface StoredRun {
  row: RunRow;
  readonly log: Chunk[];
  readonly inbox: InboxEntry[];
  readonly inboxIds: Set<string>;
  /** The one entry of the due queue that counts; others for this run are stale. */
  due: DueEntry | undefined;
}

interface DueEntry {
  readonly run: StoredRun;
  readonly at: number;
  readonly order: number;
}

const isCurrent = (entry: DueEntry) => entry.run.due === entry;
const isDueSooner = (a: DueEntry, b: DueEntry) => (a.at - b.at || a.order - b.order) < 0;

/** The store contract on plain maps: synchronous, and given the time by its caller. */
export class RunTable {
  readonly #runs = new Map<string, StoredRun>();
  readonly #keyHolders = new Map<string, StoredRun>();
  readonly #dueByWorkflow = new Map<string, Heap<DueEntry>>();
  #dueEntries = 0;

  get(runId: string): RunRow | null {
    return this.#runs.get(runId)?.row ?? null;
  }

  getByKey(key: string): RunRow | null {
    return this.#keyHolders.get(key)?.row ?? null;
  }

  create(run: NewRun, now: number): CreateResult {
    const row = rules.newRow(run, now);
    const existing = this.get(run.runId) ?? (row.holdsKey && row.key !== null ? this.getByKey(row.key) : null);
    if (existing) return { created: false, row: existing };

    const inbox = [...(run.restore?.inbox ?? [])];
    const stored = { row, log: [...run.log], inbox, inboxIds: new Set(inbox.map(({ id }) => id)), due: undefined };
    this.#runs.set(run.runId, stored);
    if (row.holdsKey && row.key !== null) this.#keyHolders.set(row.key, stored);
    this.#update(stored, row);
    return { created: true, row };
  }

  claim(request: ClaimRequest, now: number): ClaimResult {
    const creation = request.create && !this.#runs.has(request.runId) ? this.create(request.create, now) : undefined;
    if (creation && !creation.created) return { outcome: "refused", row: creation.row };
    const run = this.#runs.get(request.runId);
    if (!run) return { outcome: "missing" };
    if (!rules.canClaim(run.row, request, now)) return { outcome: "refused", row: run.row };
    return { outcome: "claimed", created: creation !== undefined, ...this.#take(run, request, now) };
  }

  claimDue(request: ClaimDueRequest, now: number): ClaimDueResult {
    const horizon = Math.max(now, request.dueBy ?? now);
    const due: StoredRun[] = [];
    const leased: DueEntry[] = [];
    let next = this.#soonest(request.workflows);
    for (; next && next.at <= horizon && due.length < request.limit; next = this.#soonest(request.workflows)) {
      this.#queueOf(next.run.row.workflow).pop();
      if (rules.isDue(next.run.row, now, horizon)) {
        next.run.due = undefined;
        due.push(next.run);
      } else leased.push(next);
    }
    for (const entry of leased) this.#queueOf(entry.run.row.workflow).push(entry);
    const claimed = due.map((run) => this.#take(run, request, now));
    return next ? { claimed, nextDueInMs: Math.max(0, next.at - now) } : { claimed };
  }

  renew(runId: string, token: string, leaseMs: number, now: number): boolean {
    const run = this.#runs.get(runId);
    if (run?.row.token !== token) return false;
    this.#update(run, { ...run.row, dueAt: now + leaseMs });
    return true;
  }

  commit(commit: Commit, now: number): CommitResult {
    const run = this.#runs.get(commit.runId);
    const verdict = run ? rules.judgeCommit(run.row, commit) : "fenced";
    if (!run || verdict === "fenced") return { outcome: "fenced" };
    if (verdict === "apply") {
      if (commit.count > 0) run.log.push({ start: commit.position, count: commit.count, text: commit.text });
      this.#update(run, rules.committedRow(run.row, commit, now));
    }
    return { outcome: verdict === "inbox-grew" ? verdict : "committed", inboxLength: run.row.inboxLength, now };
  }

  append(append: Append, now: number): AppendOutcome {
    const run = this.#runs.get(append.runId);
    if (!run) return "missing";
    const outcome = rules.judgeAppend(run.row, append, run.inboxIds.has(append.id), now);
    if (outcome !== "accepted") return outcome;
    run.inbox.push({ index: run.inbox.length, at: now, id: append.id, body: append.body });
    run.inboxIds.add(append.id);
    this.#update(run, rules.appendedRow(run.row, append, now));
    return outcome;
  }

  remove(runId: string, guard: RowGuard): boolean {
    const run = this.#runs.get(runId);
    if (!run || !rules.canRemove(run.row, guard)) return false;
    this.#update(run, { ...run.row, holdsKey: false, dueAt: null });
    return this.#runs.delete(runId);
  }

  read({ runId, logFrom, inboxFrom, inboxTo }: ReadRequest): ReadResult {
    const run = this.#runs.get(runId);
    if (!run) return { log: [], inbox: [] };
    const before = (from: number) => run.log.findLastIndex((chunk) => chunk.start + chunk.count <= from);
    return {
      log: logFrom === undefined ? [] : run.log.slice(before(logFrom) + 1),
      inbox: inboxFrom === undefined ? [] : run.inbox.slice(inboxFrom, inboxTo),
    };
  }

  list(query: ListQuery): RunRow[] {
    const rows: RunRow[] = [];
    for (const { row } of this.#runs.values()) if (rules.matchesQuery(row, query)) rows.push(row);
    return rows.sort(rules.newestFirst).slice(0, query.limit);
  }

  count(workflow: string | undefined): Partial<Record<RunStatus, number>> {
    const counts: Partial<Record<RunStatus, number>> = {};
    for (const { row } of this.#runs.values()) {
      if (workflow === undefined || row.workflow === workflow) counts[row.status] = (counts[row.status] ?? 0) + 1;
    }
    return counts;
  }

  countDue(workflows: readonly string[], now: number): number {
    let due = 0;
    for (const { row } of this.#runs.values()) if (workflows.includes(row.workflow) && rules.isDue(row, now)) due++;
    return due;
  }

  #take(run: StoredRun, lease: LeaseRequest, now: number): Claimed {
    const dueSince = run.row.dueAt;
    this.#update(run, rules.claimedRow(run.row, lease, now));
    return { row: run.row, now, dueSince };
  }

  #update(run: StoredRun, row: RunRow): void {
    if (run.row.holdsKey && !row.holdsKey && row.key !== null) this.#keyHolders.delete(row.key);
    run.row = row;
    if ((run.due?.at ?? null) === row.dueAt) return;
    const queue = this.#queueOf(row.workflow);
    run.due = row.dueAt === null ? undefined : { run, at: row.dueAt, order: this.#dueEntries++ };
    if (run.due) queue.push(run.due);
    // Sheds stale entries, also where nobody ever calls claimDue.
    queue.peek(isCurrent);
  }

  #soonest(workflows: readonly string[]): DueEntry | undefined {
    let soonest: DueEntry | undefined;
    for (const workflow of workflows) {
      const head = this.#dueByWorkflow.get(workflow)?.peek(isCurrent);
      if (head && (!soonest || isDueSooner(head, soonest))) soonest = head;
    }
    return soonest;
  }

  #queueOf(workflow: string): Heap<DueEntry> {
    let queue = this.#dueByWorkflow.get(workflow);
    if (!queue) this.#dueByWorkflow.set(workflow, (queue = new Heap(isDueSooner)));
    return queue;
  }
}
