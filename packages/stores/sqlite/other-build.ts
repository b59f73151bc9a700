import { existsSync, fstatSync, readdirSync, type Stats, statSync } from "node:fs";
import { quote, refusal, type WorkflowError } from "../../core/errors.ts";

// A POSIX lock belongs to a process, so two builds of SQLite in one process do not see each other's. Both may write at
// once, and the one that closes first deletes the WAL under the other. Nothing in Node can prevent that, so we look
// for it. A build opens a database's `-shm` file once, however many connections it has: two openings are two builds.

/** A search costs some microseconds for each open file. With few it is made on any cause, and otherwise this seldom. */
const FEW_FILES = 256;
const PAUSE_MS_PER_FILE = 1;

const isSame = (a: Stats | undefined, b: Stats) => a?.ino === b.ino && a.dev === b.dev;

function isOpenOn(descriptor: string, file: Stats): boolean {
  try {
    return isSame(fstatSync(Number(descriptor)), file);
  } catch {
    // The listing's own, which is closed by now.
    return false;
  }
}

const watches = new Map<string, OtherBuildWatch>();

/** Watches a file that a connection of ours has open in WAL mode. Once it has seen another build, it stays so. */
export class OtherBuildWatch {
  readonly #path: string;
  readonly #index: Stats;
  #searchedAt = -Infinity;
  #openFiles = 0;
  #connections = 0;
  hasSeen = false;

  private constructor(path: string, index: Stats) {
    this.#path = path;
    this.#index = index;
  }

  /** Undefined where there is no such risk, as on Windows. Connections share a watch, as they share the `-shm` file. */
  static join(path: string): OtherBuildWatch | undefined {
    let watch = watches.get(path);
    if (!watch) {
      const index = statSync(`${path}-shm`, { throwIfNoEntry: false });
      if (!index || !existsSync("/dev/fd")) return undefined;
      watches.set(path, (watch = new OtherBuildWatch(path, index)));
    }
    watch.#connections++;
    return watch;
  }

  /** True if another build has been seen, now or before. */
  leave(): boolean {
    this.#searchedAt = -Infinity;
    this.#look(true);
    if (--this.#connections === 0) watches.delete(this.#path);
    return this.hasSeen;
  }

  /** Throws if another build has the file open, or has closed it. `hasCause`: someone else has written. */
  check(hasCause: boolean): void {
    this.#look(hasCause);
    if (this.hasSeen) throw this.error();
  }

  #look(hasCause: boolean): void {
    this.hasSeen ||= !isSame(statSync(`${this.#path}-shm`, { throwIfNoEntry: false }), this.#index);
    const isDue = performance.now() - this.#searchedAt > this.#openFiles * PAUSE_MS_PER_FILE;
    if (this.hasSeen || !(isDue || (hasCause && this.#openFiles <= FEW_FILES))) return;
    const descriptors = readdirSync("/dev/fd");
    this.hasSeen = descriptors.filter((descriptor) => isOpenOn(descriptor, this.#index)).length > 1;
    this.#openFiles = descriptors.length;
    this.#searchedAt = performance.now();
  }

  error(): WorkflowError {
    return refusal(
      "store-refused",
      `The SQLite database ${quote(this.#path)} was opened in this process by another build of SQLite, such as ` +
        "better-sqlite3's or libsql's, or its WAL was removed. Going on could lose runs or corrupt the file. " +
        "Open it with node:sqlite, or give the store a file of its own, and restart.",
    );
  }
}
