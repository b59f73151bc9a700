import type { ConnectionOptions } from "node:tls";
import { quote } from "../../core/errors.ts";
import { optionsOf } from "../shared/url.ts";
import { type ServerOptions, serverSettings } from "../sql/server-options.ts";
import { SqlEventStore } from "../sql/store.ts";
import { addressOf, labelOf } from "./address.ts";
import { postgresBackend } from "./backend.ts";
import { schemaNamed } from "./schema.ts";
import { Server } from "./server.ts";

export interface PostgresStoreOptions extends ServerOptions {
  /** Holds the store's tables and functions, and is created if it is missing. Default: the URL's `?schema=`, or `"dacapo"`. */
  readonly schema?: string;
  /** Overrides the URL's `sslmode`. Pass `{ ca }` for a server whose certificate Node does not trust. */
  readonly ssl?: boolean | ConnectionOptions;
  /** False turns LISTEN and NOTIFY off: other processes then find work by polling alone. */
  readonly notify?: boolean;
  /** Where to LISTEN when `url` leads to a pooler: the server itself. */
  readonly listenUrl?: string;
}

/** Keeps runs in Postgres 13 or later. It connects and migrates on first use. */
export class PostgresEventStore extends SqlEventStore {
  constructor(urlOrOptions: string | PostgresStoreOptions, more?: PostgresStoreOptions) {
    const options = optionsOf(urlOrOptions, more);
    const { url, listenUrl } = options;
    const address = addressOf(url);
    const schema = schemaNamed(options.schema ?? address.parameters.schema ?? "dacapo");
    const terms = {
      ...serverSettings(options, ["schema", "notify", "listenUrl"]),
      url: url as string,
      ssl: options.ssl,
      where: `Postgres at ${labelOf(address)} (schema ${quote(schema.name)})`,
    };
    if (listenUrl !== undefined) addressOf(listenUrl);
    const settings = {
      ...terms,
      server: new Server(terms, address),
      listenUrl,
      schema,
      notify: options.notify ?? true,
    };
    super(options, (context) => postgresBackend(settings, context));
  }
}
