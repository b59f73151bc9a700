import { checkOptions } from "../../core/definition.ts";
import { isProblem, quote, refusal } from "../../core/errors.ts";
import { checkId } from "../../core/limits.ts";
import { isOver, readableNoteOf } from "../../core/row/note.ts";
import type { EventStore, RunRow } from "../../core/store/contract.ts";
import { type Instant, parseInstant } from "../../core/time.ts";
import { removeFinished, tellParent } from "../pass/finish-duties.ts";
import { loadFinal } from "../reading/load.ts";
import { sweepReceipts } from "../receipts/receipts.ts";
import { retryTransient } from "../process/retry-transient.ts";
import { checkStatuses } from "./filters.ts";
import { startOwedRuns } from "./owed.ts";
import { selectRuns } from "./select.ts";
import { checkStore } from "./store.ts";

const PURGE_BATCH = 200;

/** False if the run has changed since its row was read. A child's result reaches its parent first. */
async function remove(store: EventStore, row: RunRow): Promise<boolean> {
  return retryTransient(async (isRepeat) => {
    const final = readableNoteOf(row)?.owed && (await loadFinal(store, row));
    if (final) await Promise.all([tellParent(store, row, final), startOwedRuns(store, row, final)]);
    return removeFinished(store, row, isRepeat);
  });
}

/** Deletes a finished run whole, and frees its key. False if there is no such run; 409 if it is unfinished. */
export async function deleteRun(store: EventStore, runId: string): Promise<boolean> {
  checkStore(store);
  checkId(runId, "run id");
  for (;;) {
    const row = await retryTransient(() => store.get(runId));
    if (!row) return false;
    if (!isOver(row)) {
      const state = row.finishedAt === null ? row.status : "retrying its compensations";
      const how = row.finishedAt === null ? "cancelRun" : "cancelRun and force";
      throw refusal("conflict", `Run ${quote(runId)} is ${state}. Let it finish, or end it with ${how}, first.`);
    }
    if (await remove(store, row)) return true;
  }
}

export interface PurgeOptions {
  readonly finishedBefore: Instant;
  readonly workflow?: string;
  /** Default: all three. */
  readonly status?: FinalStatus | readonly FinalStatus[];
}

type FinalStatus = "completed" | "failed" | "cancelled";

/** Deletes finished runs, in batches. It never touches an unfinished one. */
export async function purgeRuns(store: EventStore, options: PurgeOptions): Promise<{ readonly deleted: number }> {
  checkStore(store);
  checkOptions(options, ["finishedBefore", "workflow", "status"], "purgeRuns");
  const filter = {
    finishedBefore: parseInstant(options.finishedBefore, "finishedBefore"),
    workflow: options.workflow === undefined ? undefined : checkId(options.workflow, "workflow name"),
    statuses: checkStatuses(options.status),
  };
  let deleted = 0;
  const removeIfReadable = (row: RunRow) =>
    remove(store, row).catch((error: unknown) => {
      // It owes something that cannot be read. It stays, and must not keep the others from going.
      if (isProblem(error, "corrupt-log") || isProblem(error, "unsupported")) return false;
      throw error;
    });
  for await (const rows of selectRuns(store, filter, { limit: PURGE_BATCH })) {
    deleted += (await Promise.all(rows.filter(isOver).map(removeIfReadable))).filter(Boolean).length;
  }
  // For applications that run no Scheduler.
  await sweepReceipts(store);
  return { deleted };
}
