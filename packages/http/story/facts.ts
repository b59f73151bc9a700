import { cancelInboxId } from "../../core/ids.ts";
import { noteOf } from "../../core/row/note.ts";
import type { StoreReader } from "../../core/store/contract.ts";
import { isEnvelope } from "../../core/store/envelope.ts";
import type { RunRecord } from "../../runtime/types.ts";

/** What a run's record does not show. A `Timeline` has the first two. */
export interface Facts {
  readonly isCancelRequested: boolean;
  /** Of a finished run: its failed compensations are being retried. */
  readonly isUnderWay: boolean;
  /** The names of its open waits, if those are sealed and there is no key. */
  readonly sealedWaits?: readonly string[] | undefined;
}

/** Later entries than a request to cancel are mostly children's reports. */
const ENTRIES_READ_MAX = 20;

/** For a list, which reads no logs. A request makes its run due or closes its waits, so most runs cost no read. */
export async function factsOf(store: StoreReader, run: RunRecord, now: number): Promise<Facts> {
  let facts: Facts = { isCancelRequested: false, isUnderWay: run.finishedAt === null };
  const isDue = run.owner !== null || (run.wakeAt !== null && Date.parse(run.wakeAt) <= now);
  const mayHaveAny =
    run.finishedAt === null
      ? isDue || (run.waits.length === 0 && run.status !== "sleeping")
      : run.failedCompensations.length > 0;
  try {
    const row = mayHaveAny ? await store.get(run.runId) : null;
    if (row && isEnvelope(row.waits)) {
      // The others are marks of the runtime's own.
      facts = { ...facts, sealedWaits: row.waitNames.filter((name) => !name.startsWith("\u0001")) };
    }
    if (!row || row.inboxLength === row.inboxStart) return facts;
    if (row.finishedAt !== null) return { ...facts, isUnderWay: noteOf(row).reopened !== undefined };
    const inboxFrom = Math.max(row.inboxStart, row.inboxLength - ENTRIES_READ_MAX);
    const { inbox } = await store.read({ runId: run.runId, inboxFrom });
    return { ...facts, isCancelRequested: inbox.some(({ id }) => id === cancelInboxId(false)) };
  } catch {
    // One run that cannot be read must not take the list down. Its own page says what is wrong.
    return facts;
  }
}

/** The run's status, or what it is on its way to. */
export function stageOf({ status, finishedAt }: RunRecord, facts: Facts | undefined): string {
  if (finishedAt !== null) return facts?.isUnderWay ? "undoing" : status;
  return facts?.isCancelRequested && status !== "blocked" ? "cancelling" : status;
}
