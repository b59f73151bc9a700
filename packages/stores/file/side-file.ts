import { readFile, rename } from "node:fs/promises";
import { dirname } from "node:path";
import * as disk from "./disk.ts";
import { type Extent, encodeRecord, readRecords } from "./lines.ts";

type Take = (record: Record<string, unknown>) => void;

/** `what` names the contents in the error for a damaged file. A missing file is an empty one. */
export async function readSideFile(path: string, what: string, take: Take): Promise<Extent> {
  const extent = readRecords((await readFile(path).catch(disk.ifMissing)) ?? Buffer.alloc(0), take);
  if (extent.damage !== undefined) throw disk.damageError(path, extent, what);
  return extent;
}

/** A file of checksummed lines that is not a run's, for the holder of the folder's lock. One write at a time. */
export class SideFile {
  readonly #path: string;
  #extent: Extent;

  private constructor(path: string, extent: Extent) {
    this.#path = path;
    this.#extent = extent;
  }

  static async open(path: string, what: string, take: Take): Promise<SideFile> {
    const extent = await readSideFile(path, what, take);
    // Drops a torn end, and syncs what a process that was killed may have left unsynced.
    if (extent.bytes > 0) await disk.writeAt(path, extent.bytes - 1, Buffer.from("\n"));
    return new SideFile(path, extent);
  }

  get bytes(): number {
    return this.#extent.bytes;
  }

  async append(members: string): Promise<void> {
    const { lines, bytes } = this.#extent;
    const line = encodeRecord(lines + 1, members);
    if (bytes === 0) await disk.makeFolder(dirname(this.#path));
    await disk.writeAt(this.#path, bytes, line);
    if (bytes === 0) await disk.syncFolder(dirname(this.#path));
    this.#extent = { lines: lines + 1, bytes: bytes + line.length };
  }

  /** Makes this the only line. */
  async replace(members: string): Promise<void> {
    const line = encodeRecord(1, members);
    await disk.writeAt(`${this.#path}.new`, 0, line);
    await rename(`${this.#path}.new`, this.#path);
    this.#extent = { lines: 1, bytes: line.length };
    await disk.syncFolder(dirname(this.#path));
  }
}
