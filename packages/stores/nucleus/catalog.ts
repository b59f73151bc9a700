import { isProblem } from "../../core/errors.ts";
import type { RunRow } from "../../core/store/contract.ts";
import { RowIndex } from "../ledger/row-index.ts";
import { eachAtOnce } from "../ledger/concurrency.ts";
import type { StreamsLike } from "./client.ts";
import type { RunStream } from "./records.ts";
import type { Runs } from "./runs.ts";
import { newToken, Stream } from "./stream.ts";

const READS_AT_ONCE = 16;
const PATIENCE_MS = 60_000;

/** Whether other processes must hear of this change, to list the run rightly or to wake it in time. */
export function isNews(before: RunRow, change: Partial<RunRow>): boolean {
  const dueSooner = (change.dueAt ?? Number.POSITIVE_INFINITY) < (before.dueAt ?? Number.POSITIVE_INFINITY);
  return dueSooner || "status" in change || "waitNames" in change || "finishedAt" in change || "tags" in change;
}

/**
 * Finds runs, through one stream that every process reads. A writer announces a run and a position there before it
 * writes to that position, and readers keep looking at the run until the position is filled. So no crash hides a write.
 */
export class Catalog {
  readonly #stream: Stream;
  readonly #runs: Runs;
  readonly #warn: (message: string) => void;
  readonly #index = new RowIndex();
  readonly #lengths = new Map<string, number>();
  readonly #awaited = new Map<string, { readonly position: number; readonly since: number }>();

  constructor(streams: StreamsLike, prefix: string, runs: Runs, warn: (message: string) => void) {
    this.#stream = new Stream(streams, `${prefix}.runs`);
    this.#runs = runs;
    this.#warn = warn;
  }

  announce(runId: string, position: number): Promise<void> {
    return this.#stream.add(`"runId":${JSON.stringify(runId)},"position":${position}`);
  }

  /** Takes note of a run that was just read. */
  learn(runId: string, { run, length, bid }: RunStream): void {
    if (bid || length === 0 || length < (this.#lengths.get(runId) ?? 0)) return;
    this.#lengths.set(runId, length);
    this.#index.put(runId, run?.row);
    if (length > (this.#awaited.get(runId)?.position ?? length)) this.#awaited.delete(runId);
  }

  async index(settle: boolean): Promise<RowIndex> {
    await this.#stream.read(({ runId, position }) => {
      if (typeof runId !== "string" || typeof position !== "number") throw this.#stream.damage("a record names no run");
      const known = Math.max(this.#lengths.get(runId) ?? 0, (this.#awaited.get(runId)?.position ?? -1) + 1);
      if (position >= known) this.#awaited.set(runId, { position, since: Date.now() });
    });
    await eachAtOnce(this.#awaited.keys(), READS_AT_ONCE, (runId) => this.#visit(runId, settle));
    return this.#index;
  }

  async #visit(runId: string, settle: boolean): Promise<void> {
    try {
      const stream = await this.#runs.load(runId, settle);
      const awaited = this.#awaited.get(runId);
      // The writer has probably died. If it is only slow, it loses its position to this record and writes again.
      if (settle && awaited?.position === stream.length && Date.now() - awaited.since > PATIENCE_MS) {
        await stream.contest.enter(awaited.position, newToken(), '"kind":"void"');
      }
      this.learn(runId, stream);
    } catch (error) {
      if (!isProblem(error, "corrupt-log") && !isProblem(error, "unsupported")) throw error;
      this.#warn(error.message);
      this.#awaited.delete(runId);
      this.#lengths.delete(runId);
      this.#index.put(runId, undefined);
    }
  }
}
