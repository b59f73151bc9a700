import type { ConnectionOptions } from "node:tls";
import { quote } from "../../core/errors.ts";
import { redactUrl, withUrl } from "../shared/url.ts";
import { type ServerOptions, serverSettings } from "../sql/server-options.ts";
import { SqlEventStore } from "../sql/store.ts";
import { postgresBackend } from "./backend.ts";
import { schemaNamed } from "./schema.ts";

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

const SCHEMES = ["postgres", "postgresql"];

/** Keeps runs in Postgres 13 or later. It connects and migrates on first use. */
export class PostgresEventStore extends SqlEventStore {
  constructor(urlOrOptions: string | PostgresStoreOptions, more?: PostgresStoreOptions) {
    const options = withUrl(urlOrOptions, more, SCHEMES);
    const schema = schemaNamed(options.schema ?? new URL(options.url).searchParams.get("schema") ?? "dacapo");
    const settings = {
      ...serverSettings(options, ["schema", "notify", "listenUrl"]),
      url: options.url,
      ssl: options.ssl,
      schema,
      notify: options.notify ?? true,
      listenUrl: options.listenUrl === undefined ? undefined : withUrl(options.listenUrl, undefined, SCHEMES).url,
      where: `Postgres at ${redactUrl(options.url)} (schema ${quote(schema.name)})`,
    };
    super(options, (context) => postgresBackend(settings, context));
  }
}
