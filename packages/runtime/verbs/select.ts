import { isProblem } from "../../core/errors.ts";
import { decoder } from "../../core/log/decode.ts";
import { isInternal } from "../../core/row/internal.ts";
import { readableNoteOf } from "../../core/row/note.ts";
import type { ListQuery, RunRow, StoreReader } from "../../core/store/contract.ts";
import { matchesQuery, newestFirst } from "../../core/store/rules.ts";
import { retryTransient } from "../process/retry-transient.ts";
import type { Selection } from "./filters.ts";

const PAGE_MAX = 1000;

/** Each page of a parent's children would read them all. Past this many, a scan finds them close together. */
const CHILDREN_FETCHED_MAX = 1000;

/** How much older than its parent a child can seem, when clocks disagree. */
const CLOCK_SLACK_MS = 3_600_000;

/** Every row that the store lists for the query, in pages that are never empty. */
export async function* pagesOf(store: StoreReader, first: ListQuery): AsyncGenerator<readonly RunRow[]> {
  for (let next = first; ; ) {
    const query = next;
    const rows = await retryTransient(() => store.list(query));
    const last = rows.at(-1);
    if (last) yield rows;
    if (!last || rows.length < query.limit) return;
    // Whoever reads on may be passing over many rows.
    const limit = Math.max(query.limit, Math.min(query.limit * 2, PAGE_MAX));
    next = { ...query, limit, after: { createdAt: last.createdAt, runId: last.runId } };
  }
}

/** The application's runs that pass the selection, newest first, in batches that may be empty. */
export async function* selectRuns(
  store: StoreReader,
  { parent, ...filters }: Selection,
  page: Pick<ListQuery, "limit" | "after"> = { limit: PAGE_MAX },
): AsyncGenerator<readonly RunRow[]> {
  if (filters.statuses?.length === 0) return;
  const query = { ...filters, ...page, ...(store.features?.search && { withoutInternal: true }) };
  const isWanted = (row: RunRow) =>
    !isInternal(row.workflow) && (parent === undefined || readableNoteOf(row)?.parent?.runId === parent);
  const parentRow = parent === undefined ? null : await retryTransient(() => store.get(parent));
  const childIds = parentRow && (await childIdsOf(store, parentRow));
  if (childIds && childIds.length <= CHILDREN_FETCHED_MAX) {
    const rows = await Promise.all(childIds.map((runId) => retryTransient(() => store.get(runId))));
    yield rows
      .filter((row): row is RunRow => row !== null && isWanted(row) && matchesQuery(row, query))
      .sort(newestFirst);
    return;
  }
  for await (const rows of pagesOf(store, query)) {
    yield rows.filter(isWanted);
    if (parentRow && (rows.at(-1) as RunRow).createdAt < parentRow.createdAt - CLOCK_SLACK_MS) return;
  }
}

/** A longer log is not worth reading for its children. */
const PARENT_EVENTS_MAX = 20_000;

/** Of every generation. `undefined` if the log is too long, or cannot be read. */
async function childIdsOf(store: StoreReader, { runId, logLength }: RunRow): Promise<string[] | undefined> {
  if (logLength > PARENT_EVENTS_MAX) return undefined;
  const { log } = await retryTransient(() => store.read({ runId, logFrom: 0 }));
  try {
    const events = decoder.log(runId, log, 0, logLength);
    return [
      ...new Set(
        events.flatMap((event) =>
          event.type === "child-started" || event.type === "child-restarted" ? [event.data.runId] : [],
        ),
      ),
    ];
  } catch (error) {
    if (isProblem(error, "corrupt-log") || isProblem(error, "unsupported")) return undefined;
    throw error;
  }
}
