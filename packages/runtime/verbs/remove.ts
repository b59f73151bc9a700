import { checkOptions } from "../../core/definition.ts";
import { quote, refusal } from "../../core/errors.ts";
import { checkId } from "../../core/limits.ts";
import { noteOf } from "../../core/row/note.ts";
import type { EventStore, ListQuery, RunRow } from "../../core/store/contract.ts";
import { type Instant, parseInstant } from "../../core/time.ts";
import { removeFinished, tellParent } from "../pass/finish-duties.ts";
import { loadFinal } from "../reading/load.ts";
import { retryTransient } from "../process/retry-transient.ts";
import { checkStatuses } from "./inspect.ts";
import { checkStore } from "./store.ts";

const PURGE_BATCH = 200;

const isDone = (row: RunRow) => row.finishedAt !== null && noteOf(row).reopened === undefined;

/** False if the run has changed since its row was read. A child's result reaches its parent first. */
async function remove(store: EventStore, row: RunRow): Promise<boolean> {
  return retryTransient(async (isRepeat) => {
    const final = noteOf(row).owed && (await loadFinal(store, row));
    if (final) await tellParent(store, row, final);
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
    if (!isDone(row)) {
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
    limit: PURGE_BATCH,
  };
  let deleted = 0;
  if (filter.statuses?.length === 0) return { deleted };
  for (let after: ListQuery["after"]; ; ) {
    const query = { ...filter, after };
    const rows = await retryTransient(() => store.list(query));
    const removed = await Promise.all(rows.filter(isDone).map((row) => remove(store, row)));
    deleted += removed.filter(Boolean).length;
    const last = rows[PURGE_BATCH - 1];
    if (!last) return { deleted };
    after = { createdAt: last.createdAt, runId: last.runId };
  }
}
