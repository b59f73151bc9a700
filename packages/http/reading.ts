import { quote, refusal } from "../core/errors.ts";
import { checkId } from "../core/limits.ts";
import { EXTERNAL_SEQ_BASE, isExternal, type WorkflowEvent } from "../core/log/events.ts";
import { INTERNAL_PREFIX, type RunRow, type StoreReader } from "../core/store/contract.ts";
import { loadFinal, unknownRun } from "../runtime/reading/load.ts";
import type { RunRecord } from "../runtime/types.ts";
import { getHistory } from "../runtime/verbs/inspect.ts";
import { recordsOf } from "../runtime/verbs/record.ts";
import { requireRow } from "../runtime/verbs/store.ts";

/** How much of each of a run's two sequences has been read. */
export interface Position {
  readonly log: number;
  readonly inbox: number;
}

export function positionAfter(events: readonly WorkflowEvent[], before: Position): Position {
  const cursor = events.findLast((event) => !isExternal(event));
  const external = events.findLast(isExternal);
  return {
    log: cursor ? cursor.seq + 1 : before.log,
    inbox: Math.max(before.inbox, external ? external.seq - EXTERNAL_SEQ_BASE + 1 : 0),
  };
}

export async function readRow(store: StoreReader, runId: string): Promise<RunRow> {
  if (checkId(runId, "run id").startsWith(INTERNAL_PREFIX)) throw unknownRun(runId);
  return requireRow(store, runId);
}

export async function recordFor(store: StoreReader, row: RunRow): Promise<RunRecord> {
  return (await recordsOf(store, [row]))[0] as RunRecord;
}

export async function readRun(store: StoreReader, runId: string): Promise<RunRecord & { readonly output?: unknown }> {
  const row = await readRow(store, runId);
  if (row.status !== "completed") return recordFor(store, row);
  const final = await loadFinal(store, row);
  if (final?.type !== "run-completed") throw unknownRun(runId);
  return { ...(await recordFor(store, row)), output: final.data.output };
}

/** The cursor holds a place in both sequences, so that nothing is missed when the log grows between two pages. */
export async function readHistoryPage(store: StoreReader, runId: string, limit: number, after = "0.0") {
  const [, log, inbox] = (/^(\d{1,12})\.(\d{1,12})$/.exec(after) ?? []).map(Number);
  if (log === undefined || inbox === undefined) {
    throw refusal("bad-request", `after is ${quote(after)}, which is no cursor. Pass the next of the previous page.`);
  }
  const history = await getHistory(store, runId);
  const unread = history.filter((event) => event.seq >= (isExternal(event) ? EXTERNAL_SEQ_BASE + inbox : log));
  const events = unread.slice(0, limit);
  const reached = positionAfter(events, { log, inbox });
  return { events, next: unread.length > limit ? `${reached.log}.${reached.inbox}` : null };
}
