import type { Redis } from "ioredis";
import { messageOf, refusal } from "../../core/errors.ts";
import { batcher } from "../shared/batcher.ts";
import { loadDriver } from "../shared/driver.ts";
import { closedError, untilItWorks } from "../shared/lifecycle.ts";
import { redactUrl } from "../shared/url.ts";
import { clusterNodeError } from "./errors.ts";
import type { Script } from "./lua/script.ts";
import type { Settings } from "./options.ts";
import { risksOf } from "./settings.ts";

const REPLICAS_WAIT_MS = 2000;

/** A server that owes an answer and sends nothing for this long is taken to be gone. */
const SILENCE_MS_MAX = 30_000;

/** Opens one connection, which never reconnects or sends a command twice: what to repeat is the runtime's decision. */
export async function connect(url: string, { driverOptions }: Settings): Promise<Redis> {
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
    hangUp(client);
    throw firstError ?? error;
  }
}

const hungUp = new WeakSet<Redis>();

/** Once only: many calls may fail together, and each `disconnect` leaves a listener on the socket. */
export function hangUp(client: Redis): void {
  if (!hungUp.has(client)) client.disconnect();
  hungUp.add(client);
}

interface Open {
  readonly client: Redis;
  /** How many replicas have all that was written over this connection before the call. */
  readonly replicated: (_: undefined) => Promise<number>;
}

/** The connection for commands to one server. It is opened when needed, and keeps the process alive only while in use. */
export class Connection {
  readonly url: string;
  readonly #settings: Settings;
  #inUse = 0;
  #opening: Promise<Open> | undefined;
  #client: Redis | undefined;
  #isClosed = false;

  /** Warns, once, of the server's settings. */
  readonly checkSettings: () => Promise<void> = untilItWorks(async () => {
    const risks = await this.use(async ({ client }) => {
      const found = await risksOf(client);
      // Settings that could not be read because the connection broke are read again.
      await client.ping().catch((error: unknown) => client.status === "ready" || Promise.reject(error));
      return found;
    });
    for (const risk of risks) this.#settings.warn(`Redis at ${redactUrl(this.url)} could lose runs: ${risk}`);
  });

  constructor(url: string, settings: Settings) {
    this.url = url;
    this.#settings = settings;
  }

  async use<Reply>(work: (open: Open) => Promise<Reply>): Promise<Reply> {
    if (this.#isClosed) throw closedError();
    if (this.#inUse++ === 0) this.#socket?.ref();
    try {
      return await (this.#opening ??= this.#open()).then(work);
    } finally {
      if (--this.#inUse === 0) this.#socket?.unref();
    }
  }

  /** `args` begin with the number of keys. It resolves once this many replicas have what the script wrote. */
  evaluate(script: Script, args: readonly (string | number)[], replicas: number): Promise<unknown> {
    return this.use(async ({ client, replicated }) => {
      shareOneWrite(client);
      const reply = await client.call("evalsha", [script.sha, ...args]).catch((error: unknown) => {
        const message = messageOf(error);
        if (message.startsWith("NOSCRIPT")) return client.call("eval", [script.source, ...args]);
        // After a failover this server is a replica, and a new connection may reach the primary.
        if (/\bREADONLY\b/.test(message)) hangUp(client);
        throw error;
      });
      const reached = replicas > 0 ? await replicated(undefined) : 0;
      if (reached >= replicas) return reply;
      throw refusal(
        "store-unavailable",
        `Only ${reached} of ${replicas} replicas of Redis at ${redactUrl(this.url)} confirmed a write within ` +
          `${REPLICAS_WAIT_MS}ms. It may still take effect, and is safe to repeat. Check the replicas.`,
      );
    });
  }

  /** Fails the calls in flight. The next call connects again. */
  drop(): void {
    if (this.#client) hangUp(this.#client);
  }

  close(): void {
    this.#isClosed = true;
    this.drop();
  }

  /** On a destroyed socket, `ref` and `unref` would each leave a listener behind. */
  get #socket(): Redis["stream"] | undefined {
    return this.#client?.stream.destroyed ? undefined : this.#client?.stream;
  }

  async #open(): Promise<Open> {
    const forget = () => (this.#opening = this.#client = undefined);
    const client = await connect(this.url, this.#settings).catch((error: unknown) => (forget(), Promise.reject(error)));
    this.#client = client.once("end", forget);
    const isMistaken =
      !this.#settings.isCluster && /^cluster_enabled:1/m.test(await client.info("cluster").catch(() => ""));
    if (isMistaken || this.#isClosed) {
      hangUp(client);
      throw isMistaken ? clusterNodeError(this.url) : closedError();
    }
    // WAIT holds up its connection, so the writes that end meanwhile share the next one.
    const send = async (calls: readonly undefined[]) => {
      const reached = await client.wait(this.#settings.replicas, REPLICAS_WAIT_MS);
      return calls.map(() => reached);
    };
    return { client, replicated: batcher({ send, callsMax: Infinity }) };
  }
}

/** Commands that arrive together share one fsync on the server. */
function shareOneWrite({ stream }: Redis): void {
  if (stream.writableCorked > 0) return;
  stream.cork();
  process.nextTick(() => stream.uncork());
}
