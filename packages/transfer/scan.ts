import type { ListQuery, ReadRequest, ReadResult, RunRow, StoreReader } from "../core/store/contract.ts";
import { RUN_STATUSES, type RunStatus } from "../core/store/contract.ts";
import { charsOf } from "../runtime/reading/load.ts";
import { retryTransient } from "../runtime/process/retry-transient.ts";

export const UNFINISHED: readonly RunStatus[] = RUN_STATUSES.filter(
  (status) => status !== "completed" && status !== "failed" && status !== "cancelled",
);

const PAGE_ROWS = 1000;
const BATCH_RUNS_MAX = 250;
const BATCH_EVENTS_MAX = 20_000;
const BATCH_CHARS = 4 << 20;

export interface ScannedRun {
  readonly row: RunRow;
  /** Read after the row, so it may be ahead of it. */
  readonly stored: ReadResult;
}

type Filter = Pick<ListQuery, "workflow" | "statuses">;
type Range = (row: RunRow) => Omit<ReadRequest, "runId">;

async function* rowsOf(reader: StoreReader, filter: Filter): AsyncGenerator<readonly RunRow[]> {
  for (let after: ListQuery["after"]; ; ) {
    const rows = await retryTransient(() => reader.list({ ...filter, limit: PAGE_ROWS, after }));
    const last = rows.at(-1);
    if (!last) return;
    yield rows;
    after = { createdAt: last.createdAt, runId: last.runId };
  }
}

/** The run as stored, or nothing if it has been deleted since its row was read. */
export async function readRun(reader: StoreReader, row: RunRow, range: Range): Promise<ScannedRun | undefined> {
  const stored = await retryTransient(() => reader.read({ runId: row.runId, ...range(row) }));
  // run-started holds the nonce, which spares nearly every run a second look at its row.
  if (stored.log[0]?.text.includes(row.nonce)) return { row, stored };
  return (await retryTransient(() => reader.get(row.runId)))?.nonce === row.nonce ? { row, stored } : undefined;
}

/** A store groups concurrent reads into one trip. Rows do not tell a log's size, so each batch is sized by the last. */
async function* batchesOf(reader: StoreReader, filter: Filter, range: Range): AsyncGenerator<ScannedRun[]> {
  let size = 4;
  for await (const rows of rowsOf(reader, filter)) {
    for (let from = 0, to = 0; from < rows.length; from = to) {
      for (let events = 0; to < rows.length && to - from < size && events < BATCH_EVENTS_MAX; to++) {
        const row = rows[to] as RunRow;
        events += row.logLength - (range(row).logFrom ?? 0);
      }
      const read = await Promise.all(rows.slice(from, to).map((row) => readRun(reader, row, range)));
      const batch = read.filter((run) => run !== undefined);
      const fitting = (BATCH_CHARS * (to - from)) / batch.reduce((sum, run) => sum + charsOf(run.stored), 1);
      size = Math.max(1, Math.min(Math.floor(fitting), size * 2, BATCH_RUNS_MAX));
      yield batch;
    }
  }
}

/** Every matching run with its log, newest first, in bounded memory. The next batch is read while this one is used. */
export async function* scanRuns(reader: StoreReader, filter: Filter, range: Range): AsyncGenerator<ScannedRun> {
  const batches = batchesOf(reader, filter, range);
  for (let batch = await batches.next(); !batch.done; ) {
    const next = batches.next();
    // Its failure is raised below, or is of no interest if the caller stops first.
    next.catch(() => {});
    yield* batch.value;
    batch = await next;
  }
}
