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

const TLS_PARAMETERS = ["ssl-mode", "sslmode", "sslMode", "sslaccept"];

/** mysql2 does not know the parameters with which other clients' URLs ask for TLS, and would connect without it. */
function withTls(given: string, ssl: MysqlStoreOptions["ssl"]): { url: string; ssl: ConnectionOptions | undefined } {
  const url = new URL(given);
  const modes = TLS_PARAMETERS.flatMap((name) => url.searchParams.getAll(name));
  for (const name of TLS_PARAMETERS) url.searchParams.delete(name);
  const wanted = ssl ?? modes.some((mode) => !/^(disable|prefer)/i.test(mode));
  return { url: url.href, ssl: wanted === true ? {} : wanted || undefined };
}

/** Keeps runs in MySQL 8 or MariaDB 10.6, or later, through the `mysql2` package. It connects and migrates on first use. */
export class MysqlEventStore extends SqlEventStore {
  constructor(urlOrOptions: string | MysqlStoreOptions, more?: MysqlStoreOptions) {
    const options = withUrl(urlOrOptions, more, ["mysql", "mariadb"]);
    const settings = {
      ...serverSettings(options),
      ...withTls(options.url, options.ssl),
      database: databaseOf(options.url),
      where: `MySQL at ${redactUrl(options.url)}`,
    };
    super(options, (context) => mysqlBackend(settings, context));
  }
}
