import { isProblem } from "../core/errors.ts";
import type { FinalEvent, History } from "../core/log/events.ts";
import { openChildren, pendingRetry, unconsumedDeliveries } from "../core/log/queries.ts";
import { Journal } from "../core/machine/journal.ts";
import { finishedRow } from "../core/row/finish.ts";
import { noteOf, type RunNote } from "../core/row/note.ts";
import { releaseAtFinish, settleUp } from "./aftermath.ts";
import { cancelChild, EFFECTS_AT_ONCE } from "./children.ts";
import type { Claim } from "./claim.ts";
import { loadHistory } from "./load.ts";

/** A log that cannot be read must not stop its run from being ended. */
async function readWhatCanBeRead(claim: Claim): Promise<{ history: History; note: RunNote }> {
  let note: RunNote = {};
  try {
    note = noteOf(claim.row);
    return { history: await claim.ask(() => loadHistory(claim.store, claim.row)), note };
  } catch (error) {
    if (!isProblem(error, "corrupt-log") && !isProblem(error, "unsupported")) throw error;
    return { history: { runId: claim.runId, cursor: [], inbox: [] }, note };
  }
}

/** Ends a run without its code, so no compensation runs. The inbox must be closed. */
export async function endByForce(claim: Claim, reason: string | null): Promise<FinalEvent> {
  const { history, note: before } = await readWhatCanBeRead(claim);
  const children = openChildren(history);
  while (children.length > 0) {
    const some = children.splice(0, EFFECTS_AT_ONCE);
    await Promise.all(some.map((child) => claim.ask(() => cancelChild(claim.store, child))));
  }

  const journal = new Journal(claim.row.logLength);
  // Only run-retried may follow a final event.
  const retry = pendingRetry(history);
  if (retry) journal.add(claim.now(), "run-retried", "", { inbox: retry.seq });
  journal.add(claim.now(), "run-cancelled", "", { reason, forced: true, unconsumed: unconsumedDeliveries(history) });
  const final = journal.last() as FinalEvent;
  const [start] = history.cursor;
  const { patch, note } = finishedRow(final, start?.type === "run-started" ? start.data : {}, before);
  const release = releaseAtFinish(note, claim.now());
  await claim.commit({ batch: journal.nextBatch(), patch, release });
  if (!release) await settleUp(claim, final);
  return final;
}
