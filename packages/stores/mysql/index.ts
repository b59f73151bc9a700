import type { ConnectionOptions } from "node:tls";
import { refusal } from "../../core/errors.ts";
import { redactUrl, withUrl } from "../shared/url.ts";
import { type ServerOptions, serverSettings } from "../sql/server-options.ts";
import { SqlEventStore } from "../sql/store.ts";
import { mysqlBackend } from "./backend.ts";

export interface MysqlStoreOptions extends ServerOptions {
  /** Turns TLS on. Pass `{ ca }` for a server whose certificate Node does not trust. */
  readonly ssl?: boolean | ConnectionOptions;
}

function databaseOf(url: string): string {
  try {
    const database = decodeURIComponent(new URL(url).pathname.slice(1));
    if (database !== "") return database;
  } catch {
    // Reported below.
  }
  throw refusal("bad-request", "The store's URL names no database. Pass one like mysql://user:password@host/database.");
}

/** Keeps runs in MySQL 8 or MariaDB 10.6, or later, through the `mysql2` package. It connects and migrates on first use. */
export class MysqlEventStore extends SqlEventStore {
  constructor(urlOrOptions: string | MysqlStoreOptions, more?: MysqlStoreOptions) {
    const options = withUrl(urlOrOptions, more, ["mysql", "mariadb"]);
    const settings = {
      ...serverSettings(options),
      url: options.url,
      ssl: options.ssl === true ? {} : options.ssl || undefined,
      database: databaseOf(options.url),
      where: `MySQL at ${redactUrl(options.url)}`,
    };
    super(options, (context) => mysqlBackend(settings, context));
  }
}
