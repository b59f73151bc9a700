import type { Chunk, StreamReader, StreamRef } from "../../core/store/contract.ts";
import { judgeStreamAppend, type StreamAppend } from "../../core/store/rules.ts";
import { type SqlRow, textOf, toChunk } from "../sql/columns.ts";
import { LOCKED } from "../sql/locked.ts";
import { literal } from "./literals.ts";
import { inTransaction } from "./locks.ts";
import type { Session } from "./session.ts";
import { inserts, joinParts, lockRuns, partsOf, RUNS, selectIds, streamHash } from "./statements.ts";

const rowsOf = (stream: StreamRef) =>
  `dacapo_streams force index (primary) where stream_hash = ${literal(streamHash(stream))}`;

export function streamReader(select: (text: string) => Promise<readonly SqlRow[]>): StreamReader {
  /** The first release leaves a stream behind when it removes the run. */
  const chunks = async (stream: StreamRef, condition: string) =>
    joinParts(
      await select(`select seq, events, body from ${rowsOf(stream)} and ${condition}
        and exists (select 1 from ${RUNS} where run_id = ${literal(stream.runId)} and nonce = ${literal(stream.nonce)})
        order by seq, part`),
    );
  return {
    async read({ from, limit, ...stream }) {
      const first = `coalesce((select seq from ${rowsOf(stream)} and seq <= ${literal(from)} order by seq desc limit 1), 0)`;
      const wanted = `seq >= ${first} and seq + events > ${literal(from)}`;
      const page = `select seq from ${rowsOf(stream)} and ${wanted} and part = 0 order by seq limit ${literal(limit)}`;
      const seqs = (await select(page)).map(({ seq }) => Number(seq));
      return seqs.length === 0 ? [] : chunks(stream, `seq between ${seqs[0]} and ${seqs.at(-1)}`);
    },
    last: async (stream) =>
      (await chunks(stream, `seq = (select seq from ${rowsOf(stream)} order by seq desc limit 1)`))[0] ?? null,
  };
}

export type StreamAnswer = "appended" | "fenced" | typeof LOCKED;

/** For different runs. Each run is locked, so that a claim which takes it over finds the stream as it will stay. */
export function appendToStreams(
  session: Session,
  appends: readonly StreamAppend[],
  skipLocked: boolean,
): Promise<StreamAnswer[]> {
  const ids = appends.map(({ runId }) => runId);
  return inTransaction(session, async () => {
    const [, locked = [], seen = [], ...lasts] = await session.send([
      "begin",
      lockRuns(ids, skipLocked, "run_id, nonce, token"),
      selectIds(ids),
      ...appends.map((append) => `select seq, events from ${rowsOf(append)} order by seq desc limit 1`),
    ]);
    const claims = new Map(
      locked.map((row) => [textOf(row.run_id), { nonce: textOf(row.nonce), token: textOf(row.token) }]),
    );
    const held = new Set(seen.map((row) => textOf(row.run_id)).filter((id) => !claims.has(id)));
    const parts: string[] = [];
    const answers = appends.map((append, n): StreamAnswer => {
      const { runId, nonce, chunk } = append;
      if (held.has(runId)) return LOCKED;
      const last: Chunk | undefined = lasts[n]?.map(toChunk)[0];
      const verdict = judgeStreamAppend(claims.get(runId), append, last);
      if (verdict === "apply") parts.push(...partsOf([streamHash(append), runId, nonce], chunk));
      return verdict === "fenced" ? verdict : "appended";
    });
    await session.send([...inserts("insert into dacapo_streams", parts), "commit"]);
    return answers;
  });
}
