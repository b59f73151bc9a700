import { quote, refusal, show } from "../../core/errors.ts";
import type { Chunk } from "../../core/store/contract.ts";
import { refuseSealed } from "../../core/store/envelope.ts";

/** What a writer needs in order to go on. Every chunk repeats it, so that the last one is enough. */
export interface Tail {
  readonly generation: number;
  /** Where that generation's entries begin, and the bytes of their values. */
  readonly generationFrom: number;
  readonly bytes: number;
  /** No body that wrote only before this position will start again, unless the run is retried. */
  readonly unsettledFrom: number;
  /** The time of the last retry of the run that `unsettledFrom` allows for. */
  readonly retriedAt?: string | undefined;
}

export interface StoredEntry {
  readonly type: string;
  /** Absent for a step. */
  readonly kind?: "compensation" | undefined;
  readonly step: string;
  readonly n: number;
  readonly attempt: number;
  readonly value?: unknown;
}

export const chunkText = (tail: Tail, entries: readonly string[]): string =>
  `${JSON.stringify(tail).slice(0, -1)},"entries":[${entries.join(",")}]}`;

/** `value` is JSON text. */
export const entryText = (entry: StoredEntry, value?: string): string =>
  value === undefined ? JSON.stringify(entry) : `${JSON.stringify(entry).slice(0, -1)},"value":${value}}`;

export function parseChunk(runId: string, chunk: Chunk): Tail & { readonly entries: readonly StoredEntry[] } {
  refuseSealed(runId, chunk.text);
  let cause: unknown;
  try {
    const parsed = JSON.parse(chunk.text) as ReturnType<typeof parseChunk>;
    const isWhole = [parsed.generation, parsed.generationFrom, parsed.bytes, parsed.unsettledFrom].every(
      Number.isInteger,
    );
    if (isWhole && parsed.entries.filter((entry) => typeof entry.step === "string").length === chunk.count)
      return parsed;
  } catch (error) {
    cause = error;
  }
  const detail = `The stream of run ${quote(runId)} is damaged at entry ${chunk.start}. Restore the run from a backup.`;
  throw refusal("corrupt-log", detail, cause);
}

export const endOf = (chunk: Chunk | null | undefined): number => (chunk ? chunk.start + chunk.count : 0);

const ID_DIGITS = 12;

/** Padded, so that ids sort as text too. */
export const idAt = (position: number): string => String(position).padStart(ID_DIGITS, "0");

export function positionAfter(id: unknown): number {
  if (id === undefined) return 0;
  if (typeof id === "string" && /^\d{1,15}$/.test(id)) return Number(id) + 1;
  throw refusal(
    "bad-request",
    `after is ${show(id)}, which is no id of a stream's entry. Pass the last id that you read.`,
  );
}
