import { isProblem, type WorkflowError } from "../core/errors.ts";
import { decoder } from "../core/log/decode.ts";
import { INTERNAL_PREFIX, type RunRow, type StoreReader } from "../core/store/contract.ts";
import type { ExportedRow } from "./exported-row.ts";
import { readRun, type ScannedRun, scanRuns, UNFINISHED } from "./scan.ts";
import { wholeStream } from "./streams.ts";

export interface Selection {
  /** Default: all. */
  readonly runIds?: readonly string[] | undefined;
  readonly workflow?: string | undefined;
  readonly unfinished?: boolean;
}

/** Begins the line of a run that dacapo made for its own ends, such as a schedule. It moves, but is not counted. */
export const INTERNAL_LINE: string = `{"runId":"${INTERNAL_PREFIX}`;

const whole = (row: RunRow) => ({ logFrom: 0, inboxFrom: 0, inboxTo: row.inboxLength });

/** A line of JSON for each run. A run whose log cannot be read is passed to `onUnreadable`, and holds up no other. */
export async function* exportLines(
  reader: StoreReader,
  selection: Selection,
  onUnreadable: (error: WorkflowError) => void,
): AsyncGenerator<string> {
  for await (const run of selected(reader, selection)) {
    let line: string;
    try {
      line = await lineOf(reader, run);
    } catch (error) {
      if (!isProblem(error, "corrupt-log") && !isProblem(error, "unsupported")) throw error;
      onUnreadable(error);
      continue;
    }
    yield line;
  }
}

async function* selected(reader: StoreReader, { runIds, workflow, unfinished }: Selection): AsyncGenerator<ScannedRun> {
  if (!runIds) return yield* scanRuns(reader, { workflow, statuses: unfinished ? UNFINISHED : undefined }, whole);
  for (const runId of runIds) {
    const row = await reader.get(runId);
    if (!row || (workflow ?? row.workflow) !== row.workflow || (unfinished && row.finishedAt !== null)) continue;
    const run = await readRun(reader, row, whole);
    if (run) yield run;
  }
}

/** Both sequences only grow, so cutting them to the row's lengths gives the run as it was at one instant. */
async function lineOf(reader: StoreReader, { row, stored }: ScannedRun): Promise<string> {
  const { runId, workflow, holdsKey, inboxOpen, strikes, waits, waitNames, note, inboxTaken, createdAt } = row;
  const log = decoder.log(runId, stored.log, 0, row.logLength).slice(0, row.logLength);
  const inbox = decoder.inbox(runId, stored.inbox, 0, row.inboxLength);
  // A claim stays behind, so the run is due at once wherever it is loaded.
  const status = row.status === "running" ? "pending" : row.status;
  const exported: ExportedRow = {
    status,
    holdsKey,
    inboxOpen,
    strikes,
    waits,
    waitNames,
    note,
    logStart: row.logStart,
    inboxStart: row.inboxStart,
    inboxTaken,
    createdAt,
    finishedAt: row.finishedAt,
    dueAt: row.token === null ? row.dueAt : row.updatedAt,
    key: row.key?.startsWith(INTERNAL_PREFIX) ? row.key : undefined,
    group: row.group,
    priority: row.priority,
    endsAt: row.endsAt ?? undefined,
    tags: row.tags,
  };
  const mayHaveStream = reader.features?.streams && log.some(({ type }) => type === "step-started");
  const chunks = mayHaveStream ? await wholeStream(reader, row) : [];
  const stream = chunks.length > 0 ? chunks : undefined;
  return JSON.stringify({ runId, workflow, status, events: [...log, ...inbox], row: exported, stream });
}
