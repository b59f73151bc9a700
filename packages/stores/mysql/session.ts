import { connect, type Socket } from "node:net";
import type { Connection, ConnectionOptions } from "mysql2";
import { refusal } from "../../core/errors.ts";
import { loadDriver } from "../shared/driver.ts";
import type { SqlRow } from "../sql/columns.ts";
import { askPassword } from "../sql/credentials.ts";
import type { Pooled } from "../sql/pool.ts";
import { type Password, unavailableError } from "../sql/server-options.ts";
import type { Address } from "./address.ts";
import { isContention, mayPass } from "./errors.ts";

export interface SessionSettings {
  readonly address: Address;
  readonly password?: Password | undefined;
  readonly timeoutMs: number;
  readonly where: string;
}

/** Runs statements in order, and gives each one's rows. */
export type Send = (statements: readonly string[]) => Promise<(readonly SqlRow[])[]>;

const PACKET_BYTES_WANTED = 1024 * 1024;

export function checkFits(statement: string, packetBytesMax: number, where: string): void {
  const bytes = Buffer.byteLength(statement) + 16;
  if (bytes <= packetBytesMax) return;
  throw refusal(
    "too-large",
    `${where} takes statements of ${packetBytesMax} bytes, and this value needs ${bytes}. ` +
      "Raise the server's max_allowed_packet, or send less.",
  );
}

const isPlain = (value: unknown): value is object =>
  typeof value === "object" && value !== null && Object.getPrototypeOf(value) === Object.prototype;

const toBound = (value: unknown) => (isPlain(value) ? JSON.stringify(value) : (value ?? null));

/** Where mysql2 would write "[object Object]", a plain object goes as JSON. After SET it is still a list of columns. */
function withJson(value: unknown): unknown {
  if (Array.isArray(value)) return value.map(withJson);
  if (!isPlain(value) || typeof Reflect.get(value, "toSqlString") === "function") return value;
  return Object.defineProperty({ ...value }, "toString", { value: () => JSON.stringify(value), enumerable: false });
}

/** The socket is ours, through mysql2's `stream` option, so that it can be let go of and cut. */
function socketTo({ host, port, socketPath }: Address, certified: string): Socket {
  const tcp = { host, port, noDelay: true, keepAlive: true, keepAliveInitialDelay: 10_000 };
  // For an IP address mysql2 gives TLS no name. Node then checks the certificate against this one, or "localhost".
  return Object.assign(connect(socketPath === undefined ? tcp : { path: socketPath }), { _host: certified });
}

type Use = "store" | "user";

/** One connection, behind promises. It rejects with the driver's errors, which errors.ts reads. */
export class Session implements Pooled {
  readonly #connection: Connection;
  readonly #socket: Socket;
  readonly #settings: SessionSettings;
  readonly #use: Use;
  #packetBytesMax = Number.POSITIVE_INFINITY;
  #id = 0;
  #escapesSafely = false;
  #runsUsersStatement = false;
  #closed = false;
  #failInFlight: ((error: unknown) => void) | undefined;

  private constructor(connection: Connection, socket: Socket, settings: SessionSettings, use: Use) {
    this.#connection = connection;
    this.#socket = socket;
    this.#settings = settings;
    this.#use = use;
    connection.on("error", () => this.close());
  }

  /** A connection that runs users' statements takes one at a time, so that text pasted into one cannot add another. */
  static async open(settings: SessionSettings, use: Use, setUp: readonly string[]): Promise<Session> {
    const { default: mysql } = await loadDriver("mysql2", "dacapo/mysql", () => import("mysql2"));
    const { address, timeoutMs, where } = settings;
    const password = await askPassword(settings.password, timeoutMs, where);

    async function openWith(ssl: ReturnType<Address["tls"]>): Promise<Session> {
      const host = (typeof ssl === "object" && ssl.servername) || address.host;
      const socket = socketTo(address, host);
      const options = {
        ...{ uri: address.uri, host, password, ssl, stream: socket },
        // A token is sent as it is, so only to a server that has proved itself.
        ...(typeof settings.password === "function" &&
          typeof ssl === "object" &&
          ssl.rejectUnauthorized && { enableCleartextPlugin: true }),
        multipleStatements: use === "store",
        // Older versions of mysql2 turn an object into SQL wherever it stands, and not only after SET.
        stringifyObjects: mysql.format("?", [{ a: 1 }]).startsWith("`"),
        supportBigNumbers: true,
        flags: ["-LOCAL_FILES"],
        maxPreparedStatements: 100,
      };
      let session: Session | undefined;
      try {
        session = new Session(mysql.createConnection(options as ConnectionOptions), socket, settings, use);
        const inspect = "select @@max_allowed_packet as bytes, connection_id() as id, @@sql_mode as mode";
        const [[facts] = []] = await session.send([inspect, ...setUp]);
        session.#packetBytesMax = Number(facts?.bytes);
        session.#id = Number(facts?.id);
        session.#escapesSafely =
          !String(facts?.mode).includes("NO_BACKSLASH_ESCAPES") || session.#connection.format("?", ["'"]) === "''''";
        return session;
      } catch (error) {
        session?.close();
        socket.destroy();
        throw error;
      }
    }

    return openWith(address.tls()).catch((error: { code?: string }) => {
      if (address.prefersTls && error.code === "HANDSHAKE_NO_SSL_SUPPORT") return openWith(undefined);
      throw error;
    });
  }

  /** Has the server end another connection of the same user, with its statement and its transaction. */
  static async kill(settings: SessionSettings, id: number): Promise<void> {
    const session = await Session.open(settings, "user", []);
    await session.send([`kill ${id}`]).finally(() => session.close());
  }

  get isUsable(): boolean {
    return !this.#closed && !this.#socket.destroyed;
  }

  get isBusy(): boolean {
    return this.#failInFlight !== undefined;
  }

  /** In as few trips as the statements' size allows. It stops at the first that fails. */
  readonly send: Send = async (statements) => {
    const packetBytes = this.#use === "user" ? 0 : Math.min(PACKET_BYTES_WANTED, this.#packetBytesMax - 16);
    const packets: string[][] = [];
    let bytes = Number.POSITIVE_INFINITY;
    for (const statement of statements) {
      checkFits(statement, this.#packetBytesMax, this.#settings.where);
      bytes += statement.length + 1;
      if (bytes > packetBytes) {
        packets.push([]);
        bytes = statement.length;
      }
      packets.at(-1)?.push(statement);
    }
    const results: (readonly SqlRow[])[] = [];
    for (const packet of packets) {
      const answer = await this.#call(
        (settle) => this.#connection.query(packet.join(";"), settle),
        this.#settings.timeoutMs,
      );
      for (const each of packet.length === 1 ? [answer] : (answer as unknown[])) {
        results.push(Array.isArray(each) ? each : []);
      }
    }
    return results;
  };

  /** A user's statement, as mysql2's `query` sends it. It takes as long as it takes. */
  async run(text: string, params: readonly unknown[], rowMode: "array" | undefined): Promise<unknown> {
    const connection = this.#connection;
    const rowsAsArray = rowMode === "array";
    const sql = connection.format(text, params.map(withJson));
    checkFits(sql, this.#packetBytesMax, this.#settings.where);
    this.#runsUsersStatement = true;
    return this.#call((settle) => {
      if (this.#escapesSafely || params.length === 0) connection.query({ sql, rowsAsArray }, settle);
      // Older versions of mysql2 escape with backslashes whatever the server's mode, so the server binds instead.
      else connection.execute({ sql: text, rowsAsArray }, params.map(toBound) as never, settle);
    }, undefined).finally(() => (this.#runsUsersStatement = false));
  }

  ping(): Promise<unknown> {
    return this.#call((settle) => this.#connection.ping(settle), this.#settings.timeoutMs);
  }

  hold(held: boolean): void {
    if (held) this.#socket.ref();
    else this.#socket.unref();
  }

  close(): void {
    if (this.#closed) return;
    const isIdle = this.isUsable && !this.isBusy;
    this.#closed = true;
    this.#failInFlight?.(unavailableError(this.#settings.where, "the connection was lost"));
    // The server would not notice the closed socket, and free its locks, before the statement had ended.
    if (this.#runsUsersStatement && !this.#socket.destroyed) Session.kill(this.#settings, this.#id).catch(() => {});
    // Without a goodbye the server logs an aborted connection.
    if (isIdle) this.#connection.end(() => {});
    else this.#socket.destroy();
    this.#socket.unref();
  }

  #call(
    start: (settle: (error: unknown, result?: unknown) => void) => void,
    timeoutMs: number | undefined,
  ): Promise<unknown> {
    const { where } = this.#settings;
    let timer: NodeJS.Timeout | undefined;
    return new Promise((resolve, reject) => {
      if (this.#closed) throw unavailableError(where, "the connection was lost");
      this.#failInFlight = reject;
      if (timeoutMs !== undefined) {
        timer = setTimeout(() => {
          reject(unavailableError(where, `it gave no answer in ${timeoutMs} ms`));
          this.close();
        }, timeoutMs);
      }
      start((error, result) => {
        if (!error) return resolve(result);
        reject(error);
        // The next connection may reach another server, as after a failover.
        const isFatal = (error as { fatal?: boolean }).fatal === true;
        if (isFatal || (!this.#runsUsersStatement && mayPass(error) && !isContention(error))) this.close();
      });
    }).finally(() => {
      clearTimeout(timer);
      this.#failInFlight = undefined;
    });
  }
}
