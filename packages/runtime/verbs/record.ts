import { isInternal } from "../../core/row/internal.ts";
import { noteOf, type RunNote, readableNoteOf } from "../../core/row/note.ts";
import { type Listing, listingOf } from "../../core/row/waits.ts";
import type { FlowReader, RunRow, StoreReader } from "../../core/store/contract.ts";
import { toIso } from "../../core/time.ts";
import { retryTransient } from "../process/retry-transient.ts";
import type { HeldBy, RunRecord } from "../types.ts";
import { nowOf } from "./store.ts";

export const isoOrNull = (ms: number | null | undefined): string | null => (ms == null ? null : toIso(ms));

/** One damaged row must not hide the others of a page. */
function indexOf(row: RunRow): { note: RunNote; waits: Listing["waits"] } {
  try {
    return { note: noteOf(row), waits: listingOf(row).waits };
  } catch (error) {
    return { note: { blocked: { reason: "unreadable", message: (error as Error).message } }, waits: [] };
  }
}

/** What the row says by itself. `recordsOf` also knows of holds that have ended, and of full limits. */
export function recordOf(row: RunRow): RunRecord {
  const { note, waits } = indexOf(row);
  const heldBy = row.finishedAt === null && row.status !== "blocked" ? (note.heldBy ?? null) : null;
  // An arrival makes a run due, though one that has not begun is only parked again.
  const beginsAt = (heldBy === "start" || heldBy === "debounce") && row.token === null && note.parked?.wakeAt;
  return {
    runId: row.runId,
    workflow: row.workflow,
    key: row.key !== null && isInternal(row.key) ? null : row.key,
    status: row.status,
    waits: waits.map(({ id, name, until, meta = null }) => ({ id, name, until: isoOrNull(until), meta })),
    wakeAt: beginsAt || isoOrNull(row.dueAt),
    owner: row.owner,
    parent: note.parent?.runId ?? null,
    generation: note.generation ?? 0,
    retries: note.retries ?? 0,
    error: note.error ?? null,
    blocked: note.blocked ?? null,
    failedCompensations: note.failedCompensations ?? [],
    createdAt: toIso(row.createdAt),
    updatedAt: toIso(row.updatedAt),
    finishedAt: isoOrNull(row.finishedAt),
    state: note.state ?? null,
    tags: { ...row.tags },
    group: row.group ?? null,
    priority: row.priority ?? 0,
    heldBy,
  };
}

export function recordsOf(store: StoreReader, rows: readonly RunRow[]): Promise<RunRecord[]> {
  const now = nowOf(store);
  const flow = store.features?.flow;
  const slots = new Map<string, ReturnType<FlowReader["slotsTaken"]>>();
  const isFull = async (row: RunRow) => {
    const { workflow, group } = row;
    const limit = readableNoteOf(row)?.concurrency;
    if (!flow || !limit || row.finishedAt !== null || (row.endsAt ?? Infinity) <= now) return false;
    const id = JSON.stringify([workflow, group]);
    const asking = slots.get(id) ?? retryTransient(() => flow.slotsTaken(workflow, group));
    slots.set(id, asking);
    const taken = await asking;
    return taken.total >= (limit.total ?? Infinity) || taken.group >= (limit.perGroup ?? Infinity);
  };
  const describe = async (row: RunRow): Promise<RunRecord> => {
    const record = recordOf(row);
    if (record.wakeAt === null || Date.parse(record.wakeAt) > now) return record;
    const heldBy: HeldBy | null = (await isFull(row)) ? "concurrency" : record.heldBy === "rate" ? "rate" : null;
    return { ...record, heldBy };
  };
  return Promise.all(rows.map(describe));
}
