import type { Chunk, RateRequest, Reservation, StreamRef } from "../../core/store/contract.ts";
import { judgeStreamAppend, reserveRate, type StreamAppend } from "../../core/store/rules.ts";
import { toChunk } from "../sql/columns.ts";
import type { Program } from "./program.ts";

// A trigger removes a stream with its run, so the run's own nonce is the stream's.
const OF_STREAM = "from dacapo_streams where run_id = (select run_id from dacapo_runs where run_id = ? and nonce = ?)";

const READ_STREAM = `select seq, events, body ${OF_STREAM} and seq + events > ?
  and seq >= coalesce((select max(seq) from dacapo_streams where run_id = ? and seq <= ?), 0) order by seq limit ?`;

const SWEEP_MAX = 5000;

export function* readStream(request: StreamRef & { readonly from: number; readonly limit: number }): Program<Chunk[]> {
  const { runId, nonce, from, limit } = request;
  return (yield [READ_STREAM, [runId, nonce, from, runId, from, limit]]).map(toChunk);
}

export function* lastChunk({ runId, nonce }: StreamRef, columns = "seq, events, body"): Program<Chunk | null> {
  const [row] = yield [`select ${columns} ${OF_STREAM} order by seq desc limit 1`, [runId, nonce]];
  return row ? toChunk(row) : null;
}

// The programs below need the write lock.

export function* appendToStream(request: StreamAppend): Program<"appended" | "fenced"> {
  const { runId, chunk } = request;
  const [row] = yield ["select nonce, token from dacapo_runs where run_id = ?", [runId]];
  const claim = row as { nonce: string; token: string | null } | undefined;
  const verdict = judgeStreamAppend(claim, request, yield* lastChunk(request, "seq, events"));
  if (verdict === "apply")
    yield ["insert into dacapo_streams values (?, ?, ?, ?)", [runId, chunk.start, chunk.count, chunk.text]];
  return verdict === "fenced" ? verdict : "appended";
}

export function* reserve(request: RateRequest, now: number): Program<Reservation> {
  const [row] = yield ["select next_at from dacapo_rates where name = ?", [request.name]];
  const { answer, next } = reserveRate(row && Number(row.next_at), request, now);
  if (answer.isReserved) yield ["insert or replace into dacapo_rates values (?, ?)", [request.name, next]];
  return answer;
}

export function* sweep(now: number): Program<void> {
  yield [
    "delete from dacapo_rates where name in (select name from dacapo_rates where next_at <= ? limit ?)",
    [now, SWEEP_MAX],
  ];
}
