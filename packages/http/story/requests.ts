import { cancelInboxId } from "../../core/ids.ts";
import { noteOf } from "../../core/row/note.ts";
import type { StoreReader } from "../../core/store/contract.ts";
import type { RunRecord } from "../../runtime/types.ts";

/** What has been asked of a run, and its status does not show yet. A `Timeline` knows both. */
export interface Requests {
  readonly isCancelRequested: boolean;
  /** Of a finished run: its failed compensations are being retried. */
  readonly isUnderWay: boolean;
}

/** Later entries than a request to cancel are mostly children's reports. */
const ENTRIES_READ_MAX = 20;

/** For a list, which reads no logs. A request makes its run due or closes its waits, so most runs cost no read. */
export async function requestsOf(store: StoreReader, run: RunRecord, now: number): Promise<Requests> {
  const none = { isCancelRequested: false, isUnderWay: run.finishedAt === null };
  const isDue = run.owner !== null || (run.wakeAt !== null && Date.parse(run.wakeAt) <= now);
  const mayHaveAny =
    run.finishedAt === null
      ? isDue || (run.waits.length === 0 && run.status !== "sleeping")
      : run.failedCompensations.length > 0;
  try {
    const row = mayHaveAny ? await store.get(run.runId) : null;
    if (!row || row.inboxLength === row.inboxStart) return none;
    if (row.finishedAt !== null) return { ...none, isUnderWay: noteOf(row).reopened !== undefined };
    const inboxFrom = Math.max(row.inboxStart, row.inboxLength - ENTRIES_READ_MAX);
    const { inbox } = await store.read({ runId: run.runId, inboxFrom });
    return { ...none, isCancelRequested: inbox.some(({ id }) => id === cancelInboxId(false)) };
  } catch {
    // One run that cannot be read must not take the list down. Its own page says what is wrong.
    return none;
  }
}

/** The run's status, or what it is on its way to. */
export function stageOf({ status, finishedAt }: RunRecord, requests: Requests | undefined): string {
  if (finishedAt !== null) return requests?.isUnderWay ? "undoing" : status;
  return requests?.isCancelRequested && status !== "blocked" ? "cancelling" : status;
}
