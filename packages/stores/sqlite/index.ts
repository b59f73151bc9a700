import { resolve } from "node:path";
import { refusal, show } from "../../core/errors.ts";
import type { StoreOptions } from "../../core/store/contract.ts";
import { warnOfUnknownOptions } from "../shared/warning.ts";
import { SqlEventStore } from "../sql/store.ts";
import { IN_MEMORY, sqliteBackend } from "./backend.ts";
import { loadSqlite } from "./connection.ts";

/**
 * Keeps runs in a SQLite file, which processes on one host may share, and which may hold the application's own
 * tables too. The file and its folder are created on first use.
 */
export class SqliteEventStore extends SqlEventStore {
  constructor(path: string, options: StoreOptions = {}) {
    loadSqlite();
    if (typeof path !== "string" || path === "" || path.includes("\0")) {
      throw refusal("bad-request", `The SQLite path is ${show(path)}. Pass a file's path, such as "runs.db".`);
    }
    if (/^(sqlite:|[a-z]{2,}:\/\/)/i.test(path)) {
      throw refusal("bad-request", `SqliteEventStore was given a URL. Pass a file's path, such as "runs.db".`);
    }
    warnOfUnknownOptions(options, ["limits", "clock"], "SqliteEventStore");
    super(options, (context) => sqliteBackend(path === IN_MEMORY ? path : resolve(path), context));
  }
}
