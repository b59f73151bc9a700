import { randomUUID } from "node:crypto";
import { checkOptions } from "../../core/definition.ts";
import { quote, refusal } from "../../core/errors.ts";
import { uniqueInboxId } from "../../core/ids.ts";
import { checkId } from "../../core/limits.ts";
import { corruptLog } from "../../core/log/decode.ts";
import { inboxText } from "../../core/log/encode.ts";
import { isFinal } from "../../core/log/events.ts";
import { planRetry } from "../../core/log/queries.ts";
import { ACQUITTED } from "../../core/row/blame.ts";
import { isOver, noteOf, noteText, UNBLOCKED } from "../../core/row/note.ts";
import type { Append, EventStore, RunRow } from "../../core/store/contract.ts";
import { loadHistory } from "../reading/load.ts";
import { retryTransient } from "../process/retry-transient.ts";
import { startOwedRuns } from "./owed.ts";
import { checkStore, requireRow } from "./store.ts";

export interface RetryRunOptions {
  /** The failed step, child or compensation to try afresh. By default, the failure that ended the run. */
  readonly step?: string;
}

/** Reopens a failed or blocked run, or a finished one's failed compensations. The next pass goes on with it. */
export async function retryRun(store: EventStore, runId: string, options: RetryRunOptions = {}): Promise<void> {
  checkStore(store);
  checkId(runId, "run id");
  checkOptions(options, ["step"], "retryRun");
  const { step } = options;
  if (step !== undefined) checkId(step, "step name");
  await reopen(store, await requireRow(store, runId), step);
}

/** Throws 409 if there is nothing to retry. */
export async function reopen(store: EventStore, first: RunRow, step: string | undefined): Promise<void> {
  const { runId } = first;
  for (let row = first; ; row = await requireRow(store, runId)) {
    const isBlocked = row.finishedAt === null ? row.status === "blocked" : !isOver(row);
    if (row.finishedAt === null && !isBlocked) {
      throw refusal("conflict", `Run ${quote(runId)} is ${row.status}. Only a failed or blocked run can be retried.`);
    }
    if (await (isBlocked ? unblock(store, row) : retryTransient(() => requestRetry(store, row, step)))) return;
  }
}

const isAppended = (outcome: string) => outcome === "accepted" || outcome === "duplicate";

async function unblock(store: EventStore, row: RunRow): Promise<boolean> {
  const { runId, nonce, logLength } = row;
  const append: Append = {
    runId,
    id: uniqueInboxId(randomUUID()),
    body: inboxText("retry-requested", "", {}),
    evenIfClosed: true,
    guard: { nonce, logLength },
    patch: {
      status: row.finishedAt === null ? "pending" : undefined,
      strikes: 0,
      note: noteText({ ...noteOf(row), ...UNBLOCKED, ...ACQUITTED }),
    },
  };
  return isAppended(await retryTransient(() => store.append(append)));
}

/** For a finished run. False if it has changed since its row was read. */
export async function requestRetry(store: EventStore, row: RunRow, step: string | undefined): Promise<boolean> {
  const { runId, nonce, logLength, inboxLength } = row;
  const history = await loadHistory(store, row);
  const final = history.cursor.at(-1);
  if (final?.seq !== logLength - 1) return false;
  if (!isFinal(final)) throw corruptLog(runId, `its row says ${row.status}, but seq ${final.seq} is no final event`);
  const plan = planRetry(history, final, step);
  const note = noteOf(row);
  if (note.owed) await startOwedRuns(store, row, final);
  const unfinished = { ...note, ...UNBLOCKED, error: undefined, owed: undefined, deleteAt: undefined };
  // While compensations are retried the run keeps its final status.
  const patch: Append["patch"] = plan.compensations
    ? { strikes: 0, note: noteText({ ...note, reopened: final.seq }) }
    : {
        strikes: 0,
        note: noteText({ ...unfinished, retries: (note.retries ?? 0) + 1 }),
        status: "pending",
        inboxOpen: true,
        finishedAt: null,
        // The pass that takes the retry up sets a new deadline.
        ...(row.endsAt != null && { endsAt: null }),
      };
  const id = uniqueInboxId(`retry:${final.seq}`);
  const body = inboxText("retry-requested", "", plan);
  const guard = { nonce, logLength, inboxLength };
  return isAppended(await store.append({ runId, id, body, evenIfClosed: true, guard, patch }));
}
