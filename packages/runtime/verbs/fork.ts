import { randomUUID } from "node:crypto";
import { checkOptions } from "../../core/arguments.ts";
import { quote, refusal } from "../../core/errors.ts";
import { checkOwnId } from "../../core/ids.ts";
import { checkCount, checkId } from "../../core/limits.ts";
import { decoder } from "../../core/log/decode.ts";
import { chunkText } from "../../core/log/encode.ts";
import { type Fork, forkLog } from "../../core/log/fork.ts";
import { charsToNote, noteText, readableNoteOf } from "../../core/row/note.ts";
import type { Chunk, EventStore, NewRun, RunRow } from "../../core/store/contract.ts";
import { retryTransient } from "../process/retry-transient.ts";
import { loadHistory } from "../reading/load.ts";
import { checkStore, nowOf, requireRow } from "./store.ts";

export interface ForkOptions {
  /** The first call of the step with this name, or its `n`th, counted from 0. */
  readonly from: string | { readonly step: string; readonly n: number };
  /** The new run's id. With it, a repeat of the call makes no second fork. */
  readonly runId?: string;
}

const CHUNK_CHARS = 256 * 1024;

function chunksOf(events: readonly string[]): Chunk[] {
  const chunks: Chunk[] = [];
  for (let start = 0, end = 0; start < events.length; start = end) {
    for (let chars = 0; end < events.length && chars < CHUNK_CHARS; ) chars += (events[end++] as string).length;
    chunks.push({ start, count: end - start, text: chunkText(events.slice(start, end)) });
  }
  return chunks;
}

function checkFrom(from: ForkOptions["from"]): { step: string; n: number } {
  if (typeof from !== "object" || from === null) return { step: checkId(from, "step to fork from"), n: 0 };
  checkOptions(from, ["step", "n"], "forkRun's from");
  return { step: checkId(from.step, "step to fork from"), n: checkCount(from.n ?? 0, "from.n", 0) };
}

function runOf(store: EventStore, runId: string, source: RunRow, { start, events, inbox }: Fork, now: number): NewRun {
  const { workflow, nonce, generation, group, priority, tags, deadline } = start;
  const { flow, search } = store.features ?? {};
  const chars = [...events, ...inbox.map(({ body }) => body)].reduce((sum, text) => sum + text.length, 0);
  const { concurrency } = readableNoteOf(source) ?? {};
  return {
    runId,
    workflow,
    nonce,
    key: null,
    note: noteText({ generation: generation || undefined, concurrency, chars: charsToNote(chars) }),
    log: chunksOf(events),
    restore: { inbox, state: { inboxTaken: inbox.length }, createdAt: now, dueAt: now },
    ...(flow && { group, priority, endsAt: deadline === undefined ? undefined : Date.parse(deadline) }),
    ...(search && { tags }),
  };
}

async function isSameFork(store: EventStore, { runId }: RunRow, { start }: Fork): Promise<boolean> {
  const { log } = await retryTransient(() => store.read({ runId, logFrom: 0 }));
  const [first] = decoder.log(runId, log.slice(0, 1), 0, 0);
  const origin = first?.type === "run-started" ? first.data.forkedFrom : undefined;
  return origin?.runId === start.forkedFrom?.runId && origin?.seq === start.forkedFrom?.seq;
}

/** Starts a new run with the results that another had recorded before a step began. The source is left as it is. */
export async function forkRun(
  store: EventStore,
  runId: string,
  options: ForkOptions,
): Promise<{ readonly runId: string }> {
  checkStore(store);
  checkId(runId, "run id");
  checkOptions(options, ["from", "runId"], "forkRun");
  const from = checkFrom(options.from);
  const nonce = randomUUID();
  const forkId =
    options.runId === undefined
      ? `${runId.slice(0, 100).toWellFormed()}:fork:${nonce}`
      : checkOwnId(options.runId, "fork's run id");
  const source = await requireRow(store, runId);
  const now = nowOf(store);
  const fork = forkLog(await retryTransient(() => loadHistory(store, source)), from, { nonce, now });
  const run = runOf(store, forkId, source, fork, now);
  const { row } = await retryTransient(() => store.create(run));
  if (row.nonce === nonce || (await isSameFork(store, row, fork))) return { runId: forkId };
  throw refusal("conflict", `There is a run ${quote(forkId)} already, which is not this fork. Choose another run id.`);
}
