import { isProblem } from "../../core/errors.ts";
import { corruptLog } from "../../core/log/decode.ts";
import { type FinalEvent, type History, isFinal } from "../../core/log/events.ts";
import { openChildren, pendingRetry, unconsumedDeliveries } from "../../core/log/queries.ts";
import { Journal } from "../../core/machine/journal.ts";
import { noteOf, type RunNote } from "../../core/row/note.ts";
import { doFinishDuties, finishWrite } from "./finish-duties.ts";
import { cancelChildren } from "./children.ts";
import type { Claim } from "./claim.ts";
import { loadHistory } from "../reading/load.ts";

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
  const wasRetried = history.cursor.some(({ type }) => type === "run-retried");
  await cancelChildren(claim.store, openChildren(history), (call) => claim.ask(call), wasRetried);

  const journal = new Journal(claim.row.logLength);
  // Only run-retried may follow a final event.
  const retry = pendingRetry(history);
  if (retry) journal.add(claim.now(), "run-retried", "", { inbox: retry.seq });
  journal.add(claim.now(), "run-cancelled", "", { reason, forced: true, unconsumed: unconsumedDeliveries(history) });
  return finish(claim, history, journal, before);
}

/** Gives up a retry of compensations. The final event at `seq` is written again, with those that are still owed. */
export async function giveUpCompensations(claim: Claim, seq: number): Promise<FinalEvent> {
  const history = await claim.ask(() => loadHistory(claim.store, claim.row));
  const [final, ...since] = history.cursor.filter((event) => event.seq >= seq);
  if (!isFinal(final) || final.type === "run-completed") throw corruptLog(claim.runId, `seq ${seq} cannot be reopened`);
  const done = new Set(
    since.flatMap((event) => (event.type === "compensation-completed" ? [`${event.data.n}:${event.name}`] : [])),
  );
  const owed = final.data.failedCompensations?.filter(({ step, n }) => !done.has(`${n}:${step}`));

  const journal = new Journal(claim.row.logLength);
  const retry = pendingRetry(history);
  if (retry) journal.add(claim.now(), "run-retried", "", { inbox: retry.seq, compensations: retry.data.compensations });
  journal.add(claim.now(), final.type, "", { ...final.data, failedCompensations: owed?.length ? owed : undefined });
  return finish(claim, history, journal, claim.note);
}

async function finish(claim: Claim, history: History, journal: Journal, before: RunNote): Promise<FinalEvent> {
  const final = journal.last() as FinalEvent;
  const [start] = history.cursor;
  const { patch, release } = finishWrite(
    claim,
    final,
    undefined,
    before,
    start?.type === "run-started" ? start.data : {},
  );
  await claim.commit({ batch: journal.nextBatch(true), patch, release });
  if (!release) await doFinishDuties(claim, final);
  return final;
}
