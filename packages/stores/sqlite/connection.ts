import type { DatabaseSync, StatementSync } from "node:sqlite";
import { setTimeout as sleep } from "node:timers/promises";
import { messageOf, refusal, WorkflowError } from "../../core/errors.ts";
import type { SqlRow, SqlValue } from "../sql/columns.ts";
import { OtherBuildWatch } from "./other-build.ts";
import type { Program } from "./program.ts";
import { warnOfKnownBugs } from "./version.ts";

export const LOCK_WAIT_MS = 10_000;

const PREPARED_MAX = 200;
const RETRY_MS_MAX = 8;

/** Loaded on use, so that an older Node gets an explanation instead of a failed import. */
export function loadSqlite(): typeof import("node:sqlite") {
  const sqlite = process.getBuiltinModule("node:sqlite") as typeof import("node:sqlite") | undefined;
  if (sqlite) return sqlite;
  throw refusal(
    "unsupported",
    `dacapo/sqlite needs Node 22.19 or later, for node:sqlite, and this is Node ${process.versions.node}. ` +
      "Upgrade Node, or use dacapo/postgres or dacapo/file.",
  );
}

const BUSY = 5;
const LOCKED = 6;
const NO_MEMORY = 7;
const READ_ONLY = 8;
const IO_ERROR = 10;
const FULL = 13;
const PROTOCOL = 15;

function resultCodeOf(error: unknown): number | undefined {
  const code = (error as { readonly errcode?: unknown } | undefined)?.errcode;
  return typeof code === "number" ? code & 0xff : undefined;
}

const isBusy = (error: unknown): boolean => [BUSY, LOCKED, PROTOCOL].includes(resultCodeOf(error) ?? 0);

export const mayPass = (error: unknown): boolean =>
  isBusy(error) || [NO_MEMORY, IO_ERROR, FULL].includes(resultCodeOf(error) ?? 0);

/** What a body can bring on its own connection, as with a pragma. */
export const isOwnDoing = (error: unknown): boolean => [LOCKED, READ_ONLY].includes(resultCodeOf(error) ?? 0);

export function lockedError(where: string, cause?: unknown): WorkflowError {
  return refusal(
    "store-unavailable",
    `${where} stayed locked for ${LOCK_WAIT_MS / 1000} s. SQLite has one writer at a time: keep transactions short, ` +
      "and inside one, pass it as tx to startRun and deliverEvent.",
    cause,
  );
}

export function explain(error: unknown, where: string): WorkflowError {
  if (error instanceof WorkflowError) return error;
  if (isBusy(error)) return lockedError(where, error);
  const failure = `${where} cannot be used: ${messageOf(error)}.`;
  if (mayPass(error)) return refusal("store-unavailable", `${failure} Check the disk and its free space.`, error);
  return refusal("store-refused", `${failure} Check the path, its permissions, and that the file is intact.`, error);
}

/** Repeats `attempt` while another connection holds a lock. SQLite's own waiting would stop the event loop. */
export async function whenUnlocked<Result>(attempt: () => Result, closing: AbortSignal): Promise<Result> {
  const deadline = performance.now() + LOCK_WAIT_MS;
  for (let tries = 1; ; tries++) {
    try {
      return attempt();
    } catch (error) {
      if (!isBusy(error) || performance.now() > deadline || (closing.aborted && tries > 100)) throw error;
    }
    await sleep(Math.random() * Math.min(tries, RETRY_MS_MAX));
  }
}

export class Connection {
  readonly database: DatabaseSync;
  readonly #prepared = new Map<string, StatementSync>();
  /** With links resolved, or null in memory. */
  readonly #file: string | null;
  #watch: OtherBuildWatch | undefined;
  #dataVersion: unknown;

  constructor(path: string, readOnly = false) {
    this.database = new (loadSqlite().DatabaseSync)(path, { readOnly });
    this.#file = this.database.location();
    if (this.#file !== null && !readOnly) warnOfKnownBugs(process.versions.sqlite ?? "");
  }

  all(text: string, params: readonly SqlValue[] = []): SqlRow[] {
    if (this.#watch?.hasSeen) throw this.#watch.error();
    if (text === "begin immediate") this.#checkAlone();
    let statement = this.#prepared.get(text);
    if (!statement) {
      if (this.#prepared.size >= PREPARED_MAX) this.#prepared.clear();
      this.#prepared.set(text, (statement = this.database.prepare(text)));
    }
    const rows = statement.all(...params);
    // From its first read in WAL mode, the connection depends on these very files.
    if (this.#file !== null) this.#watch ??= OtherBuildWatch.join(this.#file);
    return rows;
  }

  run<Result>(program: Program<Result>): Result {
    let step = program.next();
    while (!step.done) step = program.next(this.all(step.value[0], step.value[1]));
    return step.value;
  }

  transaction<Result>(begin: "begin" | "begin immediate", work: () => Result): Result {
    this.all(begin);
    try {
      const result = work();
      this.commit();
      return result;
    } finally {
      this.rollBack();
    }
  }

  /** The WAL is looked for afterwards, so that what is acknowledged is in one that others can find. */
  commit(): void {
    this.all("commit");
    this.#watch?.check(false);
  }

  rollBack(): void {
    if (this.database.isOpen && this.database.isTransaction) this.database.exec("rollback");
  }

  close(): void {
    if (!this.database.isOpen) return;
    // The last connection to close deletes the WAL, which may be another build's now. A read-only one does not.
    const last = this.#watch?.leave() ? this.#openReadOnly() : undefined;
    this.database.close();
    last?.close();
  }

  #openReadOnly(): DatabaseSync | undefined {
    try {
      const database = new (loadSqlite().DatabaseSync)(this.#file as string, { readOnly: true });
      database.exec("pragma data_version");
      return database;
    } catch {
      // The file is gone.
      return undefined;
    }
  }

  #checkAlone(): void {
    if (this.#file === null) return;
    const version = this.all("pragma data_version")[0]?.data_version;
    this.#watch?.check(version !== this.#dataVersion);
    this.#dataVersion = version;
  }
}
