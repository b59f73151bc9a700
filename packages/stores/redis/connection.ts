import type { Redis } from "ioredis";
import { messageOf } from "../../core/errors.ts";
import { loadDriver } from "../shared/driver.ts";
import { closedError } from "../shared/lifecycle.ts";
import type { Script } from "./scripts.ts";

export interface Endpoint {
  readonly url: string;
  readonly driverOptions: object | undefined;
}

/** A server that owes an answer and sends nothing for this long is taken to be gone. */
const SILENCE_MS_MAX = 30_000;

/** Opens one connection, which never reconnects or sends a command twice: what to repeat is the runtime's decision. */
export async function connect({ url, driverOptions }: Endpoint): Promise<Redis> {
  const driver = await loadDriver("ioredis", "dacapo/redis", () => import("ioredis"));
  const client = new driver.Redis(url, {
    socketTimeout: SILENCE_MS_MAX,
    ...driverOptions,
    lazyConnect: true,
    retryStrategy: () => null,
    enableReadyCheck: false,
    enableOfflineQueue: false,
    autoResendUnfulfilledCommands: false,
    stringNumbers: false,
    disconnectTimeout: 0,
  });
  let firstError: unknown;
  client.on("error", (error) => (firstError ??= error));
  try {
    await client.connect();
    // When the database does not exist, the driver goes on in database 0.
    if (client.options.db) await client.select(client.options.db);
    return client;
  } catch (error) {
    client.disconnect();
    throw firstError ?? error;
  }
}

/** The connection for commands. It is opened when needed, and keeps the process alive only while it is in use. */
export class Connection {
  readonly #endpoint: Endpoint;
  readonly #inFlight = new Set<Promise<unknown>>();
  #opening: Promise<Redis> | undefined;
  #client: Redis | undefined;
  #closed = false;

  constructor(endpoint: Endpoint) {
    this.#endpoint = endpoint;
  }

  async use<Reply>(work: (client: Redis) => Promise<Reply>): Promise<Reply> {
    if (this.#closed) throw closedError();
    this.#socket?.ref();
    const reply = (this.#opening ??= this.#open()).then(work);
    this.#inFlight.add(reply);
    try {
      return await reply;
    } finally {
      this.#inFlight.delete(reply);
      if (this.#inFlight.size === 0) this.#socket?.unref();
    }
  }

  evaluate(script: Script, args: readonly string[]): Promise<unknown> {
    return this.use(async (client) => {
      shareOneWrite(client);
      try {
        return await client.call("evalsha", [script.sha, 0, ...args]);
      } catch (error) {
        const message = messageOf(error);
        if (message.startsWith("NOSCRIPT")) return client.call("eval", [script.source, 0, ...args]);
        // After a failover this server is a replica, and a new connection may reach the primary.
        if (/\bREADONLY\b/.test(message)) client.disconnect();
        throw error;
      }
    });
  }

  async close(): Promise<void> {
    this.#closed = true;
    await Promise.allSettled(this.#inFlight);
    this.#client?.disconnect();
  }

  /** On a destroyed socket, `ref` and `unref` would each leave a listener behind. */
  get #socket(): Redis["stream"] | undefined {
    return this.#client?.stream.destroyed ? undefined : this.#client?.stream;
  }

  async #open(): Promise<Redis> {
    const forget = () => (this.#opening = this.#client = undefined);
    try {
      this.#client = await connect(this.#endpoint);
      return this.#client.once("end", forget);
    } catch (error) {
      forget();
      throw error;
    }
  }
}

/** Commands that arrive together share one fsync on the server. */
function shareOneWrite({ stream }: Redis): void {
  if (stream.writableCorked > 0) return;
  stream.cork();
  process.nextTick(() => stream.uncork());
}
