import { quote, refusal, type WorkflowError } from "../../core/errors.ts";
import { corruptLog, decoder } from "../../core/log/decode.ts";
import {
  EXTERNAL_SEQ_BASE,
  type ExternalEvent,
  type FinalEvent,
  type History,
  isFinal,
} from "../../core/log/events.ts";
import { pendingRetry } from "../../core/log/queries.ts";
import { noteOf } from "../../core/row/note.ts";
import type { ReadResult, RunRow, StoreReader } from "../../core/store/contract.ts";

type Reader = Pick<StoreReader, "read">;
type Extent = Pick<RunRow, "runId" | "logStart" | "logLength" | "inboxStart" | "inboxLength">;

export interface LoadedHistory extends History {
  /** Its size as text. */
  readonly chars: number;
}

/** Carried deliveries that lie this close together are read in one call. */
const GAP_READ_THROUGH_MAX = 64;

export function unknownRun(runId: string): WorkflowError {
  return refusal("not-found", `Unknown run ${quote(runId)}. Check the id and the store, or start the run first.`);
}

export function charsOf({ log, inbox }: ReadResult): number {
  return log.reduce((sum, { text }) => sum + text.length, 0) + inbox.reduce((sum, { body }) => sum + body.length, 0);
}

/** The run's current generation, at least as far as `row` goes. A reader who holds no claim may get more. */
export async function loadHistory(store: Reader, row: Extent): Promise<LoadedHistory> {
  const { runId, logStart, inboxStart } = row;
  const stored = await store.read({ runId, logFrom: logStart, inboxFrom: inboxStart });
  const cursor = decoder.log(runId, stored.log, logStart, row.logLength);
  const recent = decoder.inbox(runId, stored.inbox, inboxStart, row.inboxLength);
  const [start] = cursor;
  if (start?.type !== "run-started") throw corruptLog(runId, "it does not begin with run-started");
  // The run continued as new after its row was read.
  const next = cursor.findLast((event) => event.type === "run-started") ?? start;
  if (next !== start) {
    const from = next.data.inbox?.from ?? 0;
    return loadHistory(store, { ...row, logStart: next.seq, inboxStart: from, inboxLength: from });
  }
  const ranges = start.data.inbox?.carried;
  const inbox = ranges?.length ? (await readCarried(store, runId, ranges)).concat(recent) : recent;
  return { runId, cursor, inbox, chars: charsOf(stored) };
}

/** For the holder of an unfinished run. A log at odds with its row would run steps past the end, or never park. */
export function checkResumable(history: History, row: Extent): void {
  let final: FinalEvent | undefined;
  for (const event of history.cursor) {
    if (event.type === "run-started" && (event.data.inbox?.from ?? 0) > row.inboxLength) {
      throw corruptLog(row.runId, `the generation at seq ${event.seq} begins past the end of its inbox`);
    }
    if (!final) {
      if (isFinal(event)) final = event;
    } else if (event.type === "run-retried" && (event.data.from ?? 0) <= final.seq) final = undefined;
    else if (!("ignorable" in event)) break;
  }
  if (final && pendingRetry(history)?.data.after !== final.seq) {
    throw corruptLog(row.runId, `it ended at seq ${final.seq}, and nothing has reopened it`);
  }
}

async function readCarried(
  store: Reader,
  runId: string,
  ranges: readonly (readonly [number, number])[],
): Promise<ExternalEvent[]> {
  const events: ExternalEvent[] = [];
  let span: ExternalEvent[] = [];
  for (const [index, [from, to]] of ranges.entries()) {
    if (to > (span.at(-1)?.seq ?? 0) - EXTERNAL_SEQ_BASE + 1) {
      let end = to;
      for (let next = index + 1; next < ranges.length; next++) {
        const [nextFrom, nextTo] = ranges[next] as readonly [number, number];
        if (nextFrom - end > GAP_READ_THROUGH_MAX) break;
        end = nextTo;
      }
      span = await readInbox(store, runId, from, end, end);
    }
    const offset = (span[0]?.seq ?? 0) - EXTERNAL_SEQ_BASE;
    for (const event of span.slice(from - offset, to - offset)) events.push(event);
  }
  return events;
}

/** The entries from `from` on, at least as far as `lengthMin`. */
export async function readInbox(
  store: Reader,
  runId: string,
  from: number,
  lengthMin: number,
  inboxTo?: number,
): Promise<ExternalEvent[]> {
  const { inbox } = await store.read({ runId, inboxFrom: from, inboxTo });
  return decoder.inbox(runId, inbox, from, lengthMin);
}

/** The event that ended a finished run, or `undefined` if the run has been deleted since its row was read. */
export async function loadFinal(
  store: Pick<StoreReader, "read" | "get">,
  row: RunRow,
): Promise<FinalEvent | undefined> {
  const { runId } = row;
  const seq = noteOf(row).reopened ?? row.logLength - 1;
  const { log } = await store.read({ runId, logFrom: seq });
  try {
    const [final] = decoder.log(runId, log, seq, seq + 1);
    if (isFinal(final)) return final;
    throw corruptLog(runId, `its row says ${row.status}, but seq ${seq} is no final event`);
  } catch (error) {
    if ((await store.get(runId))?.nonce !== row.nonce) return undefined;
    throw error;
  }
}
