import { randomUUID } from "node:crypto";
import * as S from "effect/Schema";
import { quote, refusal } from "../core/errors.ts";
import type { Chunk, CreateResult, EventStore, NewRun, RunRow, StoreReader } from "../core/store/contract.ts";
import { refuseSealed } from "../core/store/envelope.ts";
import { requireFeature } from "../core/store/features.ts";
import { retryTransient } from "../runtime/process/retry-transient.ts";

const CHUNKS_A_PAGE = 500;
const OWNER = "dacapo import";
const LEASE_MS = 600_000;

export async function wholeStream(reader: StoreReader, { runId, nonce }: RunRow): Promise<Chunk[]> {
  const streams = requireFeature(reader, "streams", "A run's stream");
  const chunks: Chunk[] = [];
  for (let from = 0; ; ) {
    const page = await retryTransient(() => streams.read({ runId, nonce, from, limit: CHUNKS_A_PAGE }));
    for (const { start, count, text } of page) {
      refuseSealed(runId, text);
      chunks.push({ start, count, text });
      from = start + count;
    }
    if (page.length === 0) return chunks;
  }
}

const isChunks = S.is(S.Array(S.Struct({ start: S.Int, count: S.Int.check(S.isGreaterThan(0)), text: S.String })));

export function checkStream(given: unknown): readonly Chunk[] {
  let end = 0;
  const follows = ({ start, count, text }: Chunk) =>
    (end += count) === start + count && text.isWellFormed() && !/[\0\n\r]/.test(text);
  if (isChunks(given) && given.every(follows)) return given;
  throw new Error('Its stream is malformed. Export it again, or leave "stream" out.');
}

/**
 * As `store.create`. Only a claim's holder can write a stream, so the run is created claimed and released when its
 * stream is whole. A run that an interrupted import left claimed is taken up again.
 */
export async function createWithStream(
  store: EventStore,
  run: NewRun,
  stream: readonly Chunk[],
): Promise<CreateResult> {
  const streams = requireFeature(store, "streams", `The stream of run ${quote(run.runId)}`);
  const { runId, workflow, nonce, restore } = run;
  const existing = await retryTransient(() => store.get(runId));
  if (existing && (existing.owner !== OWNER || existing.nonce !== nonce)) return { created: false, row: existing };

  const token = randomUUID();
  // A finished run can be claimed only while it is due.
  const create = restore ? { ...run, restore: { ...restore, dueAt: 0 } } : run;
  const request = { runId, workflow, token, owner: OWNER, leaseMs: LEASE_MS, create, steal: existing !== null };
  const answer = await retryTransient(() => store.claim(request));
  if (answer.outcome === "refused") return { created: false, row: answer.row };
  const taken = () => refusal("conflict", `Run ${quote(runId)} changed while it was imported. Stop the workers first.`);
  if (answer.outcome === "missing" || answer.row.nonce !== nonce) throw taken();

  const last = await retryTransient(() => streams.last({ runId, nonce }));
  for (const chunk of stream.filter(({ start }) => start > (last?.start ?? -1))) {
    if ((await retryTransient(() => streams.append({ runId, nonce, token, chunk }))) === "fenced") throw taken();
  }
  const { status = "pending", strikes = 0 } = restore?.state ?? {};
  const release = { dueAt: restore ? restore.dueAt : ("now" as const) };
  const position = answer.row.logLength;
  await retryTransient(() =>
    store.commit({ runId, token, position, count: 0, text: "", patch: { status, strikes }, release }),
  );
  return { created: true, row: answer.row };
}
