import { decoder } from "../../core/log/decode.ts";
import { overturn, uphold } from "../../core/machine/contests.ts";
import type { Batch } from "../../core/machine/journal.ts";
import type { Machine } from "../../core/machine/machine.ts";
import { publicId } from "../../core/machine/operation.ts";
import type { RunNote } from "../../core/row/note.ts";
import { listWaits, NO_WAITS, type WaitsOfRow, withoutWaits } from "../../core/row/waits.ts";
import type { RowPatch } from "../../core/store/contract.ts";
import { missingFeature } from "../../core/store/features.ts";
import type { Claim, Write } from "./claim.ts";
import { charsOf, loadHistory } from "../reading/load.ts";
import { Memos } from "./memos.ts";

type Patch = { -readonly [Field in keyof RowPatch]: RowPatch[Field] };

/** Keeps the store and one machine in step: its journal and row go out, and the inbox comes in. */
export class Writer {
  readonly claim: Claim;
  readonly machine: Machine;
  readonly memos: Memos;
  /** Of the history, as text. */
  chars: number;
  /** The last claim ended without a release. */
  readonly isTakeover: boolean;
  #lastEnd: Promise<void> | undefined;
  #failure: { readonly error: unknown } | undefined;
  #listing: WaitsOfRow | undefined;
  #hasChildren: boolean;

  constructor(claim: Claim, machine: Machine, chars: number) {
    this.claim = claim;
    this.machine = machine;
    this.memos = new Memos(machine);
    this.chars = chars;
    this.isTakeover = claim.row.strikes > 0;
    this.#hasChildren = claim.note.effectsDone !== undefined;
    machine.waits.markChanged();
  }

  get isBehind(): boolean {
    return this.claim.row.inboxLength > this.machine.mailbox.length;
  }

  /** For a store's error that was met beside the driver's loop. It ends the pass. */
  fail(error: unknown): void {
    this.#failure ??= { error };
    this.machine.host.wake();
  }

  /** Bodies that wait for their streams are heard in the order in which they ended, whichever is flushed first. */
  inOrderOfEnding(flushed: Promise<void>): Promise<void> {
    return (this.#lastEnd = this.#lastEnd?.then(() => flushed) ?? flushed);
  }

  /** Blocks a run whose code has set tags that the store cannot keep. What it has decided is committed first. */
  async refuseTags(): Promise<never> {
    await this.flush();
    throw missingFeature("search", "ctx.setTags");
  }

  get hasTagsToRefuse(): boolean {
    const { store, row } = this.claim;
    return !store.features?.search && this.machine.progress.appliedTo(row.tags) !== row.tags;
  }

  throwIfFailed(): void {
    if (this.#failure) throw this.#failure.error;
  }

  /** Reads what the claim knows to have arrived. With `isThorough`, also what it does not know of yet. */
  async catchUp(isThorough = false): Promise<void> {
    const { claim, machine } = this;
    const { storeNow, row } = claim;
    if (isThorough || this.isBehind) {
      const from = machine.mailbox.length;
      const request = { runId: row.runId, inboxFrom: from };
      const stored = await claim.ask(() => (isThorough ? claim.readFrom(claim.store, request) : claim.read(request)));
      // A run that was deleted while we stalled has an empty inbox, which is no damage.
      if (from + stored.inbox.length < row.inboxLength) await claim.confirm();
      machine.receive(decoder.inbox(row.runId, stored.inbox, from, row.inboxLength));
      this.chars += charsOf(stored);
    }
    this.markInboxRead(storeNow);
  }

  /** The machine has every entry that the store had at `storeNow`. */
  markInboxRead(storeNow: number = this.claim.storeNow): void {
    const { mailbox } = this.machine;
    if (storeNow > mailbox.readUpTo) mailbox.markRead(Math.min(storeNow, this.claim.now()));
  }

  /** Makes the journal durable, and the row's waits and status true. `isForced` asks the store even if they are. */
  async flush(isForced = false): Promise<void> {
    const { journal } = this.machine;
    const memos = this.memos.journalled;
    do {
      const batch = journal.nextBatch();
      const patch = this.patch(batch);
      if (batch.count === 0 && !isForced && patch?.waits === undefined && patch?.status === undefined) break;
      await this.claim.commit({ batch, patch });
      this.confirm(batch);
    } while (journal.durable < journal.length);
    if (memos > 0) this.memos.confirm(memos);
  }

  /** Commits all that is pending as one, unless the inbox has entries that the machine has not seen. */
  async commitIfCaughtUp({ patch, release }: Write, note?: RunNote): Promise<boolean> {
    const batch = this.machine.journal.nextBatch(true);
    const memos = this.memos.journalled;
    const ifInboxLength = this.machine.mailbox.length;
    if (
      !(await this.claim.commit({ batch, patch: { ...this.patch(batch, note), ...patch }, release, ifInboxLength }))
    ) {
      return false;
    }
    this.confirm(batch);
    if (memos > 0) this.memos.confirm(memos);
    return true;
  }

  /** Records the turn that closed a wait which senders could see, or takes it back if one of them was in time. */
  async settleContest(): Promise<void> {
    const { claim, machine } = this;
    const { journal, contest, generation } = machine;
    const waits = withoutWaits(claim.row, new Set(contest.waits.map((wait) => publicId(wait, generation))));
    if (waits !== undefined) await claim.commit({ patch: { waits } });
    await this.catchUp();
    if (uphold(machine)) return;
    while (journal.durable < journal.length) {
      const batch = journal.nextBatch();
      await claim.commit({ batch, patch: NO_WAITS });
      this.confirm(batch);
    }
    // A log that is longer, or gone, is a successor's doing.
    const history = await claim.ask(() => loadHistory(claim, claim.row)).finally(() => claim.confirm());
    await overturn(machine, history, claim.note);
  }

  /** The note's `state`, if the code has set another. */
  changedState(): RunNote | undefined {
    const { state } = this.machine.progress;
    if (state === undefined || state === JSON.stringify(this.claim.note.state)) return undefined;
    return { state: JSON.parse(state) };
  }

  confirm(batch: Batch): void {
    this.machine.journal.confirm(batch.count);
    this.chars += batch.text.length;
  }

  /** What the row needs, to be true once `batch` is durable. */
  patch(batch: Batch, noteChanges?: RunNote): RowPatch | undefined {
    const { machine, claim } = this;
    const { row, note } = claim;
    let patch: Patch | undefined;
    const end = batch.position + batch.count;
    const isLast = end === machine.journal.length;
    if (machine.waits.hasChanged && isLast) {
      this.#listing = listWaits(machine);
      machine.waits.markChanged(false);
    }
    // Between the commits of one flush, the log and the machine differ on which waits are open. So none is listed.
    const listing = isLast ? this.#listing : NO_WAITS;
    if (listing && listing.waits !== row.waits) patch = { ...listing };
    const inboxTaken = machine.mailbox.length - machine.mailbox.untakenDeliveries;
    if (inboxTaken !== row.inboxTaken) (patch ??= {}).inboxTaken = inboxTaken;
    if (row.status === "blocked") (patch ??= {}).status = "running";
    // retryRun cleared it, since the new deadline counts from the pass that takes the retry up.
    if (row.endsAt == null && machine.kept.retry && machine.deadline !== undefined && claim.store.features?.flow) {
      (patch ??= {}).endsAt = machine.deadline;
    }

    const tags = isLast ? machine.progress.appliedTo(row.tags) : row.tags;
    if (tags !== row.tags && claim.store.features?.search) (patch ??= {}).tags = tags;
    const state = isLast ? this.changedState() : undefined;

    const hasEffects = machine.children.hasBusiness;
    this.#hasChildren ||= hasEffects;
    const effectsDone = this.#hasChildren && !hasEffects ? end : note.effectsDone;
    if (noteChanges || state || note.parked || note.blocked || effectsDone !== note.effectsDone) {
      const text = claim.noteWith({
        effectsDone,
        parked: undefined,
        blocked: undefined,
        tries: undefined,
        heldBy: undefined,
        ...state,
        ...noteChanges,
      });
      if (text !== row.note) (patch ??= {}).note = text;
    }
    return patch;
  }
}
