import type { ConnectionOptions } from "node:tls";
import { redactUrl, withUrl } from "../shared/url.ts";
import { type ServerOptions, serverSettings } from "../sql/server-options.ts";
import { SqlEventStore } from "../sql/store.ts";
import { addressOf } from "./address.ts";
import { mysqlBackend } from "./backend.ts";

export interface MysqlStoreOptions extends ServerOptions {
  /** Turns TLS on. Pass `{ ca }` for a server whose certificate Node does not trust. */
  readonly ssl?: boolean | ConnectionOptions;
}

/** Keeps runs in MySQL 8 or MariaDB 10.6, or later, through the `mysql2` package. It connects and migrates on first use. */
export class MysqlEventStore extends SqlEventStore {
  constructor(urlOrOptions: string | MysqlStoreOptions, more?: MysqlStoreOptions) {
    const options = withUrl(urlOrOptions, more, ["mysql", "mariadb"]);
    const address = addressOf(options.url, options.ssl);
    const where = `MySQL at ${redactUrl(options.url)}`;
    const settings = { ...serverSettings(options), address, database: address.database, where };
    super(options, (context) => mysqlBackend(settings, context));
  }
}
