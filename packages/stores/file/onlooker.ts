import { stat } from "node:fs/promises";
import { quote, refusal } from "../../core/errors.ts";
import type { Chunk, RunRow, StreamReader, StreamRef } from "../../core/store/contract.ts";
import type { LedgerReader, RunState } from "../ledger/ledger.ts";
import { streamReaderOf } from "../ledger/reader.ts";
import { RowIndex } from "../ledger/row-index.ts";
import { eachAtOnce } from "../ledger/concurrency.ts";
import { recent } from "../shared/maps.ts";
import * as disk from "./disk.ts";
import { type Contents, fileNameOf } from "./lines.ts";
import { readStreamFile, streamPath } from "./streams.ts";

/** Changes whenever the file does. Undefined if there is none. */
async function versionOf(path: string): Promise<string | undefined> {
  const stats = await stat(path, { bigint: true }).catch(disk.ifMissing);
  return stats && `${stats.ino} ${stats.size} ${stats.ctimeNs}`;
}

/** Reads a folder without its lock, so that the command can look at a store that a worker is using. */
export class Onlooker implements LedgerReader {
  readonly streams: StreamReader = streamReaderOf((stream) => this.#chunksOf(stream));
  readonly #directory: string;
  readonly #seenStreams = recent((): { version?: string; chunks: Chunk[] } => ({ chunks: [] }));
  readonly #seen = new Map<string, { readonly version: string; readonly contents: Contents }>();

  constructor(directory: string) {
    this.#directory = directory;
  }

  run(runId: string): Promise<RunState | undefined> {
    return this.#look(async () => {
      const name = fileNameOf(runId);
      const contents = await this.#contentsOf(name);
      if (contents?.damage !== undefined) throw disk.damageError(disk.runPath(this.#directory, name), contents);
      return contents?.run;
    });
  }

  async holder(key: string): Promise<RunRow | undefined> {
    const { rows, holders } = await this.index();
    return rows.get(holders.get(key) ?? "");
  }

  index(): Promise<RowIndex> {
    return this.#look(async () => {
      const names = new Set(await disk.runFileNames(this.#directory));
      for (const name of this.#seen.keys()) if (!names.has(name)) this.#seen.delete(name);
      const index = new RowIndex();
      await eachAtOnce(names, disk.FILES_AT_ONCE, async (name) => {
        const { run, damage } = (await this.#contentsOf(name)) ?? {};
        if (run && damage === undefined) index.put(run.row.runId, run.row);
      });
      return index;
    });
  }

  async #look<Result>(look: () => Promise<Result>): Promise<Result> {
    try {
      if (await disk.hasFormat(this.#directory)) return await look();
    } catch (error) {
      throw disk.diskError(error, this.#directory);
    }
    throw refusal("not-found", `There is no file store in ${quote(this.#directory)}. Check the path.`);
  }

  async #chunksOf(stream: StreamRef): Promise<Chunk[]> {
    if ((await this.run(stream.runId))?.row.nonce !== stream.nonce) return [];
    return this.#look(async () => {
      const path = streamPath(this.#directory, stream);
      const [seen, version] = [this.#seenStreams(path), await versionOf(path)];
      if (seen.version !== version) Object.assign(seen, { version, chunks: await readStreamFile(path) });
      return seen.chunks;
    });
  }

  async #contentsOf(name: string): Promise<Contents | undefined> {
    const version = await versionOf(disk.runPath(this.#directory, name));
    if (version === undefined) return undefined;
    const seen = this.#seen.get(name);
    if (seen?.version === version) return seen.contents;
    const contents = await disk.readRunFile(this.#directory, name);
    this.#seen.set(name, { version, contents });
    return contents;
  }
}
