import type { WorkflowDefinition } from "../core/definition.ts";
import { messageOf, quote, refusal } from "../core/errors.ts";
import { inboxIdOf } from "../core/ids.ts";
import { checkId } from "../core/limits.ts";
import { chunkText } from "../core/log/encode.ts";
import { type CursorEvent, type EventOf, EXTERNAL_SEQ_BASE, type History, isFinal } from "../core/log/events.ts";
import { pendingRetry } from "../core/log/queries.ts";
import { finishedRow } from "../core/row/finish.ts";
import { noteOf, noteText } from "../core/row/note.ts";
import {
  type Chunk,
  type EventStore,
  INTERNAL_PREFIX,
  type InboxEntry,
  type NewRun,
  type RowPatch,
  type RunRow,
} from "../core/store/contract.ts";
import { requireFeature } from "../core/store/features.ts";
import { newRow } from "../core/store/rules.ts";
import { checkTags } from "../core/tags.ts";
import { parseInstant } from "../core/time.ts";
import { charsOf } from "../runtime/reading/load.ts";
import { retryTransient } from "../runtime/process/retry-transient.ts";
import { recordOf } from "../runtime/verbs/inspect.ts";
import { decodeExportedRow } from "./exported-row.ts";
import { decodeGiven } from "./given-history.ts";
import type { FiledRun } from "./history-file.ts";
import { UNFINISHED } from "./scan.ts";
import { checkStream, createWithStream } from "./streams.ts";

type Restore = NonNullable<NewRun["restore"]>;
/** What belongs to the run, beside what its row begins as. */
type RowTerms = Omit<Restore, "inbox"> &
  Pick<NewRun, "group" | "priority" | "endsAt" | "tags"> & { readonly key?: string };
export type ImportedRun = NewRun & Pick<RunRow, "untakenBytes"> & { readonly stream?: readonly Chunk[] };
type Start = EventOf<"run-started">;

const CHUNK_CHARS = 1 << 20;
const BATCH_RUNS_MAX = 100;
const BATCH_CHARS = 4 << 20;

/** Checks a run from a file, and gives it the form that a store takes. `workflows` completes version 1 logs. */
export async function toNewRun(
  filed: FiledRun,
  workflows?: ReadonlyMap<string, WorkflowDefinition>,
): Promise<ImportedRun> {
  try {
    const history = decodeGiven(checkId(filed.runId, "run id"), filed.events, workflows);
    const first = history.cursor[0] as Start;
    if (first.seq !== 0) throw new Error('It lacks the generations before its last. Write it with "dacapo export".');
    const { workflow, nonce } = first.data;
    if (!/^[!-~]{1,64}$/.test(nonce)) throw new Error(`Its nonce ${quote(nonce)} is not one that dacapo writes.`);
    const {
      key = first.data.key,
      group,
      priority,
      endsAt,
      tags,
      ...row
    } = filed.row === undefined ? { ...termsFromLog(history), ...rowFromLog(history) } : givenRow(filed.row);
    const inbox = entriesOf(history);
    const run: ImportedRun = {
      runId: filed.runId,
      workflow: checkId(workflow, "workflow name"),
      nonce,
      key: key === undefined ? null : checkId(key, "key"),
      note: "",
      log: chunksOf(history.cursor),
      restore: { inbox, ...row },
      ...(group !== undefined && { group: checkId(group, "group") }),
      ...(priority && { priority }),
      ...(endsAt !== undefined && { endsAt }),
      ...(tags && { tags: checkTags(tags, "its row") }),
      untakenBytes: untakenBytesOf(history, inbox),
      ...(filed.stream !== undefined && { stream: checkStream(filed.stream) }),
    };
    checkRow(run, history);
    return run;
  } catch (error) {
    // The decoder's remedy is for a run that is in a store.
    const why = messageOf(error).replace(/ Nothing was changed\..*/, "");
    throw refusal("bad-request", `${filed.where} cannot be imported. ${why}`, error);
  }
}

function chunksOf(cursor: readonly CursorEvent[]): Chunk[] {
  const chunks: Chunk[] = [];
  let texts: string[] = [];
  let chars = 0;
  for (const [index, event] of cursor.entries()) {
    const text = JSON.stringify(event);
    texts.push(text);
    if ((chars += text.length) < CHUNK_CHARS && index < cursor.length - 1) continue;
    chunks.push({ start: index + 1 - texts.length, count: texts.length, text: chunkText(texts) });
    [texts, chars] = [[], 0];
  }
  return chunks;
}

function entriesOf({ inbox }: History): InboxEntry[] {
  const ids = new Set<string>();
  return inbox.map((event, index) => {
    const { seq, at, ...body } = event;
    const id = checkId(inboxIdOf(event), "delivery id");
    if (seq !== EXTERNAL_SEQ_BASE + index) throw new Error(`Its inbox lacks entry ${index}.`);
    if (ids.size === ids.add(id).size) throw new Error(`Its inbox entry ${index} repeats an earlier one's id.`);
    return { index, at: parseInstant(at, "time"), id, body: JSON.stringify(body) };
  });
}

/** What the deliveries that the run has not consumed weigh against `limits.inboxBytes`. */
function untakenBytesOf({ cursor, inbox }: History, entries: readonly InboxEntry[]): number {
  const taken = new Set<number>();
  for (const { type, data } of cursor)
    if (type === "event-consumed" || type === "event-rejected") taken.add(data.inbox);
  const isUntaken = (index: number) => inbox[index]?.type === "event-received" && !taken.has(EXTERNAL_SEQ_BASE + index);
  return entries.reduce((sum, { index, body }) => sum + (isUntaken(index) ? Buffer.byteLength(body) : 0), 0);
}

function weighed(run: NewRun, untakenBytes: number): NewRun {
  const state = { ...run.restore?.state, untakenBytes };
  return run.restore ? { ...run, restore: { ...run.restore, state } } : run;
}

function givenRow(row: unknown): RowTerms {
  try {
    const { createdAt, dueAt, key, group, priority, endsAt, tags, ...state } = decodeExportedRow(row);
    return { createdAt, dueAt, key, group, priority, endsAt, tags, state };
  } catch (error) {
    throw new Error(`Its row is malformed: ${messageOf(error)}.`, { cause: error });
  }
}

function termsFromLog({ cursor }: History): Omit<RowTerms, keyof Restore> {
  const { group, priority, tags } = (cursor[0] as Start).data;
  return { group, priority, tags };
}

/** An unfinished run is left due, and the first pass over it lists its waits and sets its wake time. */
function rowFromLog(history: History): Omit<Restore, "inbox"> {
  const start = history.cursor.findLast(({ type }) => type === "run-started") as Start;
  const { generation, parent, inbox, key } = start.data;
  const createdAt = parseInstant((history.cursor[0] as Start).at, "time");
  const known = { generation: generation || undefined, parent };
  const state: RowPatch = { logStart: start.seq, inboxStart: inbox?.from ?? 0, note: noteText(known) };
  const last = history.cursor.at(-1);
  const retry = pendingRetry(history);
  if (!isFinal(last) || (retry && !retry.data.compensations)) return { createdAt, dueAt: createdAt, state };

  const { patch, note } = finishedRow(last, start.data, known);
  return {
    createdAt,
    dueAt: retry || note.owed ? createdAt : (note.deleteAt ?? null),
    state: {
      ...state,
      ...patch,
      holdsKey: patch.holdsKey ?? key !== undefined,
      note: noteText({ ...note, reopened: retry && last.seq }),
    },
  };
}

/** A row that is at odds with its log would strand the run. */
function checkRow(run: NewRun, history: History): void {
  const row = newRow(run, 0);
  const start = history.cursor.findLast(({ type }) => type === "run-started") as Start;
  const isFinished = row.finishedAt !== null;
  const hasEnded = isFinal(history.cursor.at(-1));
  const texts = [row.note, row.waits, ...row.waitNames];
  const fits =
    row.logStart === start.seq &&
    row.inboxStart === (start.data.inbox?.from ?? 0) &&
    row.inboxTaken <= row.inboxLength &&
    (row.key !== null || !row.holdsKey) &&
    isFinished !== UNFINISHED.includes(row.status) &&
    (isFinished ? hasEnded || noteOf(row).reopened !== undefined : !hasEnded || pendingRetry(history)) &&
    texts.every((text) => text.isWellFormed() && !text.includes("\0"));
  if (!fits) throw new Error('Its row does not fit its events. Export it again, or leave "row" out.');
  recordOf(row);
}

export interface ImportResult {
  readonly imported: number;
  /** Runs that the store had already, as far along as the file has them or further. */
  readonly present: number;
  readonly conflicts: readonly { readonly runId: string; readonly message: string }[];
}

const sizeOf = ({ log, restore, stream = [] }: ImportedRun) =>
  charsOf({ log: [...log, ...stream], inbox: restore?.inbox ?? [] });

/** Creates each run whole, and changes none that exists. So it is safe to run again after any failure. */
export async function importInto(
  store: EventStore,
  runs: AsyncIterable<ImportedRun>,
  onProgress?: (done: number) => void,
): Promise<ImportResult> {
  const result = { imported: 0, present: 0, conflicts: [] as { runId: string; message: string }[] };
  const create = async ({ stream = [], endsAt, untakenBytes, ...given }: ImportedRun) => {
    if (given.group !== undefined || given.priority)
      requireFeature(store, "flow", `The group or priority of run ${quote(given.runId)}`);
    if (given.tags) requireFeature(store, "search", `A tag of run ${quote(given.runId)}`);
    let run: NewRun = endsAt !== undefined && store.features?.flow ? { ...given, endsAt } : given;
    if (untakenBytes && store.features?.inboxBytes) run = weighed(run, untakenBytes);
    const { created, row } = await (stream.length > 0
      ? createWithStream(store, run, stream)
      : retryTransient(() => store.create(run)));
    const tally = run.workflow.startsWith(INTERNAL_PREFIX) ? { imported: 0, present: 0 } : result;
    const { runId, logLength, inboxLength } = newRow(run, 0);
    const conflict = (message: string) => void result.conflicts.push({ runId, message });
    if (created) tally.imported++;
    else if (row.runId !== runId) conflict(`Its key is held by run ${quote(row.runId)}.`);
    else if (row.nonce !== run.nonce) conflict("The store has another run with this id.");
    else if (row.logLength >= logLength && row.inboxLength >= inboxLength) tally.present++;
    else
      conflict("The store has an older copy of it. Cancel and delete that one first, or import into an empty store.");
  };

  let batch: ImportedRun[] = [];
  let chars = 0;
  const flush = async () => {
    await Promise.all(batch.map(create));
    [batch, chars] = [[], 0];
    onProgress?.(result.imported + result.present + result.conflicts.length);
  };
  for await (const run of runs) {
    if (batch.push(run) >= BATCH_RUNS_MAX || (chars += sizeOf(run)) >= BATCH_CHARS) await flush();
  }
  await flush();
  return result;
}
