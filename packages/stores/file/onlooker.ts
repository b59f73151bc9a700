import { stat } from "node:fs/promises";
import { quote, refusal } from "../../core/errors.ts";
import type { RunRow } from "../../core/store/contract.ts";
import type { LedgerReader, RunState } from "../ledger/ledger.ts";
import { RowIndex } from "../ledger/row-index.ts";
import { eachAtOnce } from "../ledger/turns.ts";
import * as disk from "./disk.ts";
import { type Contents, fileNameOf } from "./lines.ts";

/** Reads a folder without its lock, so that the command can look at a store that a worker is using. */
export class Onlooker implements LedgerReader {
  readonly #directory: string;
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

  async #contentsOf(name: string): Promise<Contents | undefined> {
    const stats = await stat(disk.runPath(this.#directory, name), { bigint: true }).catch(disk.ifMissing);
    if (!stats) return undefined;
    const version = `${stats.ino} ${stats.size} ${stats.ctimeNs}`;
    const seen = this.#seen.get(name);
    if (seen?.version === version) return seen.contents;
    const contents = await disk.readRunFile(this.#directory, name);
    this.#seen.set(name, { version, contents });
    return contents;
  }
}
