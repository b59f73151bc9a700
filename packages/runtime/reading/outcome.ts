import type { FinalEvent } from "../../core/log/events.ts";
import { noteOf } from "../../core/row/note.ts";
import type { RunRow, StoreReader } from "../../core/store/contract.ts";
import { toIso } from "../../core/time.ts";
import { loadFinal, unknownRun } from "./load.ts";
import { retryTransient } from "../process/retry-transient.ts";
import type { RunOutcome, RunResult } from "../types.ts";

export function resultOf(final: FinalEvent): RunResult {
  if (final.type === "run-completed") return { status: "completed", output: final.data.output };
  if (final.type === "run-failed") return { status: "failed", error: final.data.problem };
  return final.data.reason === null ? { status: "cancelled" } : { status: "cancelled", reason: final.data.reason };
}

/** Where a run stands, for a caller who does not hold it. */
export async function outcomeOfRow(store: StoreReader, row: RunRow): Promise<RunOutcome> {
  if (row.finishedAt !== null) {
    const final = await retryTransient(() => loadFinal(store, row));
    if (!final) throw unknownRun(row.runId);
    return resultOf(final);
  }
  const { parked } = noteOf(row);
  if (row.token === null && parked?.status === row.status) return parked;
  return { status: "running", wakeAt: toIso(row.dueAt ?? row.updatedAt) };
}
