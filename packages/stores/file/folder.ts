import { rm } from "node:fs/promises";
import type { Chunk, RunRow, StreamRef } from "../../core/store/contract.ts";
import { heldKeyOf, type StreamAppend } from "../../core/store/rules.ts";
import { applyChange, type Change, type Decide, type RunState, recordOf } from "../ledger/ledger.ts";
import { RowIndex } from "../ledger/row-index.ts";
import { eachAtOnce, OneAtATime } from "../ledger/concurrency.ts";
import { batcher } from "../shared/batcher.ts";
import * as disk from "./disk.ts";
import { type Contents, encodeLine, fileNameOf } from "./lines.ts";
import { type Lock, lockFolder } from "./lock.ts";
import { RateFile } from "./rates.ts";
import { StreamFiles } from "./streams.ts";

export interface FolderOptions {
  readonly now: () => number;
  readonly warn: (message: string) => void;
}

/** A locked folder and a copy of it in memory, which changes only after the disk has. */
export class Folder {
  readonly index: RowIndex = new RowIndex(Math.random);
  readonly rates: RateFile;
  readonly #streams: StreamFiles;
  readonly #directory: string;
  readonly #lock: Lock;
  /** By file name, since a damaged file may not say whose it is. */
  readonly #files = new Map<string, Contents>();
  readonly #runTurns = new OneAtATime();
  readonly #keyTurns = new OneAtATime();
  readonly #fileTurns = new OneAtATime();
  readonly #syncNames: (name: string) => Promise<unknown>;
  #writes = 0;

  private constructor(directory: string, lock: Lock) {
    this.#directory = directory;
    this.#lock = lock;
    this.rates = new RateFile(directory, () => lock.confirm());
    this.#streams = new StreamFiles(directory);
    this.#syncNames = batcher({ send: () => disk.syncFolder(disk.runsFolder(directory)).then(() => []) });
  }

  static async open(directory: string, options: FolderOptions): Promise<Folder> {
    // Checked before the lock too, so that a store of a newer format is not touched at all.
    await disk.hasFormat(directory);
    const folder = new Folder(directory, await lockFolder(directory));
    try {
      await disk.makeFolder(disk.runsFolder(directory));
      if (!(await disk.hasFormat(directory))) await disk.writeFormat(directory);
      await eachAtOnce(await disk.runFileNames(directory), disk.FILES_AT_ONCE, (name) => folder.#load(name, options));
      await folder.#syncNames("");
      return folder;
    } catch (error) {
      await folder.close();
      throw error;
    }
  }

  run(runId: string): RunState | undefined {
    const name = fileNameOf(runId);
    const contents = this.#files.get(name);
    if (contents?.damage !== undefined) throw disk.damageError(disk.runPath(this.#directory, name), contents);
    return contents?.run;
  }

  holder(key: string): RunRow | undefined {
    const runId = this.index.holders.get(key);
    return runId === undefined ? undefined : this.run(runId)?.row;
  }

  update<Answer>(runId: string, decide: Decide<Answer>, key?: string): Promise<Answer> {
    const update = async () => {
      const run = this.run(runId);
      const { answer, change } = decide(run, run || key === undefined ? undefined : this.holder(key));
      if (!change) return answer;
      // A slot is taken at once, so that no claim which is decided during this write can have it too.
      if (change.after?.holdsSlot) this.index.slots.put(runId, change.after);
      await this.#write(runId, recordOf(change)).catch((error: unknown) => {
        this.index.slots.put(runId, run?.row);
        throw error;
      });
      return answer;
    };
    return this.#runTurns.take(runId, key === undefined ? update : () => this.#keyTurns.take(key, update));
  }

  async stream(stream: StreamRef): Promise<readonly Chunk[]> {
    return this.run(stream.runId)?.row.nonce === stream.nonce ? this.#streams.chunks(stream) : [];
  }

  appendToStream(request: StreamAppend): Promise<"appended" | "fenced"> {
    const append = () => this.#streams.append(this.run(request.runId)?.row, request);
    return this.#runTurns.take(request.runId, () => this.#onDisk(append));
  }

  async sweep(now: number): Promise<void> {
    await this.#onDisk(() =>
      this.#streams.sweep((name) => {
        const contents = this.#files.get(name);
        return contents ? contents.run?.row : null;
      }),
    );
    await this.rates.sweep(now);
  }

  /** False once the folder has been removed or taken over, when the copy in memory no longer describes it. */
  isLocked(): Promise<boolean> {
    return this.#lock.confirm().then(
      () => true,
      () => false,
    );
  }

  close(): Promise<void> {
    return this.#lock.release();
  }

  async #load(name: string, { now, warn }: FolderOptions): Promise<void> {
    const path = disk.runPath(this.#directory, name);
    const { size, ...contents } = await disk.readRunFile(this.#directory, name);
    const { run, damage, bytes } = contents;
    if (damage !== undefined) warn(disk.damageError(path, contents).message);
    else {
      if (size > bytes) warn(`The last line of ${path} was cut short by a crash, and has been dropped.`);
      if (!run) return rm(path, { force: true });
      // A process that was killed may have left a whole line that is not yet on the disk, and we are about to rely on it.
      if (size === bytes) await disk.syncFile(path);
      else await disk.writeAt(path, bytes - 1, Buffer.from("\n"));
      // Whoever held a claim has let go of the folder, so its lease need not be waited out.
      if (run.row.token !== null) run.row = { ...run.row, dueAt: Math.min(run.row.dueAt ?? 0, now()) };
    }
    this.#files.set(name, contents);
    const key = heldKeyOf(run?.row);
    if (run && damage === undefined) this.index.put(run.row.runId, run.row);
    // A damaged run is neither listed nor claimed, but its key stays taken.
    else if (run && key !== undefined) this.index.holders.set(key, run.row.runId);
  }

  async #write(runId: string, change: Change | "remove"): Promise<void> {
    const name = fileNameOf(runId);
    const path = disk.runPath(this.#directory, name);
    const { run, lines, bytes } = this.#files.get(name) ?? { run: undefined, lines: 0, bytes: 0 };
    const line = change === "remove" ? undefined : encodeLine(lines + 1, change);
    try {
      await this.#onDisk(() => (line ? disk.writeAt(path, bytes, line) : rm(path, { force: true })));
      if (!run || !line) await this.#syncNames(name);
    } catch (error) {
      // Left in place, the file would come back at the next start, perhaps with a key that another run has by then.
      if (!run && (await this.isLocked())) await rm(path, { force: true });
      throw error;
    }

    const after = change === "remove" ? undefined : applyChange(run, change);
    if (after) this.#files.set(name, { run: after, lines: lines + 1, bytes: bytes + (line?.length ?? 0) });
    else this.#files.delete(name);
    this.index.put(runId, after?.row);
    // If this fails, a sweep finds the file.
    if (run && !after) await this.#streams.remove(run.row).catch(() => {});
  }

  #onDisk<Result>(write: () => Promise<Result>): Promise<Result> {
    return this.#fileTurns.take(String(this.#writes++ % disk.FILES_AT_ONCE), () => this.#lock.confirm().then(write));
  }
}
