import type { WorkflowDefinition } from "../../core/definition.ts";
import { childInboxId } from "../../core/ids.ts";
import { inboxText } from "../../core/log/encode.ts";
import type { FinalEvent, RecordedError } from "../../core/log/events.ts";
import { finishedRow, statusOf } from "../../core/row/finish.ts";
import { isOver, noteOf, noteText, type RunNote, UNBLOCKED } from "../../core/row/note.ts";
import { type Keeping, keepingOf } from "../../core/row/start.ts";
import type { EventStore, RunRow } from "../../core/store/contract.ts";
import type { Claim, Write } from "./claim.ts";
import { DUTIES } from "./library-duties.ts";
import { announce } from "../process/waiters.ts";

// What is left to do for a finished run. It runs none of the workflow's code.

/** For the commit of a final event: the claim is kept while there is more to do, so a crash leaves the run due. */
export function releaseAtFinish(note: RunNote, now: number): Write["release"] {
  return note.owed || (note.deleteAt ?? Infinity) <= now ? undefined : { dueAt: note.deleteAt ?? null };
}

/** What the commit of a final event does to the row. */
export function finishWrite(
  claim: Claim,
  final: FinalEvent,
  definition: WorkflowDefinition | undefined,
  before: RunNote = claim.note,
  keeping: Keeping = keepingOf(definition?.options ?? {}),
): Pick<Write, "patch" | "release"> {
  const { patch, note } = finishedRow(final, keeping, before);
  if (!DUTIES.some((duty) => duty.isOwed(final, note, definition))) {
    return { patch, release: releaseAtFinish(note, claim.now()) };
  }
  return { patch: { ...patch, note: noteText({ ...note, owed: true }) } };
}

function errorFor(final: FinalEvent): RecordedError | undefined {
  if (final.type !== "run-cancelled") return final.type === "run-failed" ? final.data.error : undefined;
  const { reason } = final.data;
  return { name: "CancelledError", message: `The child run was cancelled${reason === null ? "." : `: ${reason}`}` };
}

export async function tellParent(store: EventStore, row: RunRow, final: FinalEvent): Promise<void> {
  const { parent } = noteOf(row);
  if (!parent) return;
  const { runId, nonce } = row;
  const output = final.type === "run-completed" ? { text: JSON.stringify(final.data.output) } : undefined;
  const data = { runId, nonce, status: statusOf(final), finalSeq: final.seq, output, error: errorFor(final) };
  const append = {
    runId: parent.runId,
    id: childInboxId(nonce, final.seq),
    body: inboxText("child-finished", "", data),
    guard: { nonce: parent.nonce },
  };
  if ((await store.append(append)) !== "closed") return;
  // A parent that failed may be retried, and will want the result then.
  const status = (await store.get(parent.runId))?.status;
  if (status !== "completed" && status !== "cancelled") await store.append({ ...append, evenIfClosed: true });
}

/** On a repeat, a run that is gone counts as removed: the earlier try did it, and its answer was lost. */
export async function removeFinished(store: EventStore, row: RunRow, isRepeat: boolean): Promise<boolean> {
  const { runId, nonce, logLength, inboxLength } = row;
  if (await store.remove(runId, { nonce, logLength, inboxLength })) return true;
  return isRepeat && (await store.get(runId))?.nonce !== nonce;
}

/** Does what is owed, then deletes the run or lets go of it. False if `retryRun` has reopened it meanwhile. */
export async function doFinishDuties(
  claim: Claim,
  final: FinalEvent,
  definition?: WorkflowDefinition,
): Promise<boolean> {
  const { store } = claim;
  if (claim.note.owed) {
    await claim.ask(() => tellParent(store, claim.row, final));
    for (const duty of DUTIES.filter((each) => each.isOwed(final, claim.note, definition))) {
      await duty.perform(claim, final);
    }
  }
  for (let row = claim.row; isOver(row); row = await claim.reread()) {
    const { deleteAt = null } = claim.note;
    const inboxLength = claim.inboxAccountedFor;
    if (deleteAt !== null && deleteAt <= claim.now()) {
      announce(store, claim.runId, final);
      if (await claim.ask((isRepeat) => removeFinished(store, { ...row, inboxLength }, isRepeat))) return true;
    } else {
      const patch = { note: claim.noteWith({ owed: undefined, ...UNBLOCKED }), strikes: 0 };
      if (await claim.commit({ patch, release: { dueAt: deleteAt }, ifInboxLength: inboxLength })) return true;
    }
  }
  return false;
}
