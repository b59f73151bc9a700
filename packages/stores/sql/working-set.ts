import type { ClaimDueRequest, Claimed, RunRow } from "../../core/store/contract.ts";
import { type Decision, decide, decideDue, type RunChange } from "../../core/store/decide.ts";
import { type AnswerTo, runToCreate, type Write } from "../../core/store/writes.ts";

/**
 * The rows that a transaction has locked. A database loads what its writes need, applies them here, and saves
 * `changes`, which has one for each run. A removal must be the last write to its run in one set.
 */
export class WorkingSet {
  readonly changes: Map<string, RunChange> = new Map();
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

  apply<W extends Write>(write: W): AnswerTo<W> {
    const { runId } = write.request;
    const holder = this.#keyHolders.get(runToCreate(write)?.key ?? "");
    const hasEntry = write.kind === "append" && this.#entryIds.has(`${runId}\0${write.request.id}`);
    return this.#keep(decide(write, { now: this.#now, row: this.#rows.get(runId), holder, hasEntry }));
  }

  takeIfDue(row: RunRow, request: ClaimDueRequest): Claimed | undefined {
    return this.#keep(decideDue(request, { now: this.#now, row }));
  }

  #keep<Answer>({ answer, change }: Decision<Answer>): Answer {
    if (!change) return answer;
    const { runId, before, after, log, inbox } = change;
    if (before?.holdsKey && before.key !== null) this.#keyHolders.delete(before.key);
    if (after) this.load(after);
    else this.#rows.delete(runId);
    for (const { id } of inbox) this.loadEntryId(runId, id);
    const earlier = this.changes.get(runId);
    const both = earlier && { ...earlier, after, log: earlier.log.concat(log), inbox: earlier.inbox.concat(inbox) };
    this.changes.set(runId, both ?? change);
    return answer;
  }
}

/** The wait names that a change adds to the index of waits, and those that it takes out. */
export function waitsChanged({ before, after }: RunChange): { added: string[]; dropped: string[] } {
  if (before?.waitNames === after?.waitNames) return { added: [], dropped: [] };
  const [was, is] = [new Set(before?.waitNames), new Set(after?.waitNames)];
  return { added: [...is].filter((name) => !was.has(name)), dropped: [...was].filter((name) => !is.has(name)) };
}
