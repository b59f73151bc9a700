import { readdir, rm } from "node:fs/promises";
import { join } from "node:path";
import type { Chunk, RunRow, StreamRef } from "../../core/store/contract.ts";
import { judgeStreamAppend, type StreamAppend } from "../../core/store/rules.ts";
import { embed, itemsOf } from "../ledger/change-json.ts";
import { untilItWorks } from "../shared/lifecycle.ts";
import { entryOf } from "../shared/maps.ts";
import { ifMissing } from "./disk.ts";
import { fileNameOf } from "./lines.ts";
import { readSideFile, SideFile } from "./side-file.ts";

// A stream is the file `streams/NAME.NONCE.jsonl`, where NAME is that of its run's file and NONCE a hash, with a line for each chunk.

const WHAT = "the stream";
const SWEEP_MAX = 1000;

const nameOf = ({ runId, nonce }: StreamRef) => fileNameOf(runId).replace(/jsonl$/, fileNameOf(nonce).slice(-22));

export const streamPath = (directory: string, stream: StreamRef): string => join(directory, "streams", nameOf(stream));

const addingTo = (chunks: Chunk[]) => (record: Record<string, unknown>) => {
  const last = chunks.at(-1);
  const { start, count } = record;
  if (start !== (last ? last.start + last.count : 0) || !Number.isInteger(count))
    throw new Error("its stream has a gap");
  chunks.push({ start, count, text: itemsOf([record])[0]?.text } as Chunk);
};

export async function readStreamFile(path: string): Promise<Chunk[]> {
  const chunks: Chunk[] = [];
  await readSideFile(path, WHAT, addingTo(chunks));
  return chunks;
}

/** The streams of a locked folder. Each is read when it is first needed, and then kept in memory. */
export class StreamFiles {
  readonly #directory: string;
  readonly #streams = new Map<string, () => Promise<{ file: SideFile; chunks: Chunk[] }>>();

  constructor(directory: string) {
    this.#directory = directory;
  }

  async chunks(stream: StreamRef): Promise<readonly Chunk[]> {
    return (await this.#open(stream)).chunks;
  }

  /** The row must not change meanwhile. */
  async append(row: RunRow | undefined, request: StreamAppend): Promise<"appended" | "fenced"> {
    if (row?.nonce !== request.nonce) return "fenced";
    const { file, chunks } = await this.#open(request);
    const verdict = judgeStreamAppend(row, request, chunks.at(-1));
    if (verdict !== "apply") return verdict === "fenced" ? verdict : "appended";
    const { start, count, text } = request.chunk;
    await file.append(`"start":${start},"count":${count},${embed(text)}`);
    chunks.push({ start, count, text });
    return "appended";
  }

  remove(stream: StreamRef): Promise<void> {
    return this.#remove(nameOf(stream));
  }

  /** `runIn` gives the run in a file of `runs/`, null if there is no such file, and undefined if it is damaged. */
  async sweep(runIn: (fileName: string) => StreamRef | undefined | null): Promise<void> {
    const names = (await readdir(join(this.#directory, "streams")).catch(ifMissing)) ?? [];
    let removed = 0;
    for (const name of names.filter((each) => /-[0-9a-f]{32}\.[0-9a-f]{16}\.jsonl$/.test(each))) {
      const run = runIn(name.replace(/[0-9a-f]{16}\.jsonl$/, "jsonl"));
      if (run === undefined || (run !== null && nameOf(run) === name)) continue;
      await this.#remove(name);
      if (++removed === SWEEP_MAX) return;
    }
  }

  #remove(name: string): Promise<void> {
    this.#streams.delete(name);
    return rm(join(this.#directory, "streams", name), { force: true });
  }

  #open(stream: StreamRef) {
    const open = async () => {
      const chunks: Chunk[] = [];
      return { file: await SideFile.open(streamPath(this.#directory, stream), WHAT, addingTo(chunks)), chunks };
    };
    return entryOf(this.#streams, nameOf(stream), () => untilItWorks(open))();
  }
}
