import type { ClaimDueRequest, Claimed, RunRow, Tags } from "../../core/store/contract.ts";
import { type Decision, decide, decideDue, type RunChange } from "../../core/store/decide.ts";
import { fillsSlot, type SlotsTaken } from "../../core/store/rules.ts";
import { type AnswerTo, runToCreate, type Write } from "../../core/store/writes.ts";
import type { CommitAnswer } from "../shared/backend.ts";
import { SlotTally } from "../shared/fairness.ts";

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
  #slots: Map<string, SlotTally> | undefined;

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

  /** The group of each slot that is taken in a workflow. Until it is loaded, the workflow has none free. */
  loadSlots(workflow: string, groups: readonly (string | undefined)[]): void {
    const tally = new SlotTally();
    for (const group of groups) tally.add(group);
    (this.#slots ??= new Map()).set(workflow, tally);
  }

  has(runId: string): boolean {
    return this.#rows.has(runId);
  }

  apply<W extends Write>(write: W): AnswerTo<W> {
    const { runId } = write.request;
    const holder = this.#keyHolders.get(runToCreate(write)?.key ?? "");
    const hasEntry = write.kind === "append" && this.#entryIds.has(`${runId}\0${write.request.id}`);
    const row = this.#rows.get(runId);
    const slotsTaken = this.#slotsTaken(row ?? runToCreate(write));
    const decision = decide(write, { now: this.#now, row, holder, hasEntry, slotsTaken });
    const answer = this.#keep(decision);
    const isRepeat = write.kind === "commit" && !decision.change && (answer as CommitAnswer).outcome === "committed";
    return isRepeat ? Object.assign({ repeated: true }, answer) : answer;
  }

  takeIfDue(row: RunRow, request: ClaimDueRequest): Claimed | undefined {
    return this.#keep(decideDue(request, { now: this.#now, row, slotsTaken: this.#slotsTaken(row) }));
  }

  #slotsTaken(run: Pick<RunRow, "workflow" | "group"> | undefined): SlotsTaken | undefined {
    return run && this.#slots?.get(run.workflow)?.of(run.group);
  }

  #keep<Answer>({ answer, change }: Decision<Answer>): Answer {
    if (!change) return answer;
    const { runId, before, after, log, inbox } = change;
    if (before?.holdsKey && before.key !== null) this.#keyHolders.delete(before.key);
    if (after) this.load(after);
    else this.#rows.delete(runId);
    if (after && fillsSlot(after, this.#now) && !(before && fillsSlot(before, this.#now))) {
      this.#slots?.get(after.workflow)?.add(after.group);
    }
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

type Tag = [name: string, value: string];

/** Likewise for the index of tags. */
export function tagsChanged({ before, after }: RunChange): { added: Tag[]; dropped: Tag[] } {
  if (before?.tags === after?.tags) return { added: [], dropped: [] };
  const onlyIn = (tags: Tags = {}, others: Tags = {}) =>
    Object.entries(tags).filter(([name, value]) => others[name] !== value);
  return { added: onlyIn(after?.tags, before?.tags), dropped: onlyIn(before?.tags, after?.tags) };
}
