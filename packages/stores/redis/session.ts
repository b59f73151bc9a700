import { refusal } from "../../core/errors.ts";
import { checkId } from "../../core/limits.ts";
import type { StoreNotice, StoreOptions } from "../../core/store/contract.ts";
import { untilItWorks } from "../shared/lifecycle.ts";
import { redactUrl, type UrlOptions } from "../shared/url.ts";
import { type WarningOptions, warnerOf } from "../shared/warning.ts";
import { Connection } from "./connection.ts";
import { translate } from "./errors.ts";
import type { RunScript } from "./reader.ts";
import type { Script } from "./scripts.ts";
import { risksOf } from "./settings.ts";
import { listen } from "./subscriber.ts";

export interface RedisStoreOptions extends StoreOptions, UrlOptions, WarningOptions {
  /** Begins the name of every key. Default `dacapo:`, or the URL's `?prefix=`. */
  readonly prefix?: string;
  /** Passed on to ioredis, such as `{ tls: { ca } }`. */
  readonly driverOptions?: object;
}

/** The server as the store uses it. No type of the driver appears here, since users may not have it installed. */
export interface Session {
  readonly run: RunScript;
  readonly runReadOnly: RunScript;
  listen(hear: (notice: StoreNotice) => void, signal: AbortSignal): void;
  close(): Promise<void>;
}

export function sessionFor(options: RedisStoreOptions & { readonly url: string }): Session {
  const { url, driverOptions, clock } = options;
  const { pathname, searchParams } = new URL(url);
  if (!/^\/?\d*$/.test(pathname)) {
    throw refusal("bad-request", `The path of ${redactUrl(url)} is not a database. Use a number, as in /0, or none.`);
  }
  const prefix = checkId(options.prefix ?? searchParams.get("prefix") ?? "dacapo:", "prefix");
  // Channels are shared by all the databases of a server.
  const channel = `${prefix}notices:${Number(pathname.slice(1))}`;
  const endpoint = { url, driverOptions };
  const connection = new Connection(endpoint);
  const warn = warnerOf(options);
  const checkSettings = untilItWorks(async () => {
    for (const risk of await connection.use(risksOf)) warn(`Redis at ${redactUrl(url)} could lose runs: ${risk}`);
  });

  const runAs =
    (mode: "read-only" | "read-write"): RunScript =>
    async <Reply>(script: Script, request: object, texts: readonly string[] = []) => {
      try {
        const now = clock ? String(Math.floor(clock.now())) : "";
        const args = [prefix, channel, mode, now, JSON.stringify(request), ...texts];
        const [reply] = await Promise.all([
          connection.evaluate(script, args),
          mode === "read-write" && checkSettings(),
        ]);
        return reply as Reply;
      } catch (error) {
        throw translate(error, url, prefix);
      }
    };
  return {
    run: runAs("read-write"),
    runReadOnly: runAs("read-only"),
    listen: (hear, signal) => void listen(endpoint, channel, hear, signal),
    close: () => connection.close(),
  };
}
