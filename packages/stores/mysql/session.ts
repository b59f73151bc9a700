import type { Socket } from "node:net";
import type { ConnectionOptions as TlsOptions } from "node:tls";
import type { Connection, SslOptions } from "mysql2";
import { refusal } from "../../core/errors.ts";
import { loadDriver } from "../shared/driver.ts";
import type { SqlRow } from "../sql/columns.ts";
import type { Pooled } from "../sql/pool.ts";
import { unavailableError } from "../sql/server-options.ts";
import { isContention, mayPass } from "./errors.ts";

export interface SessionSettings {
  readonly url: string;
  readonly ssl: TlsOptions | undefined;
  readonly timeoutMs: number;
  readonly where: string;
}

/** Runs statements in order, and gives each one's rows. */
export type Send = (statements: readonly string[]) => Promise<(readonly SqlRow[])[]>;

const PACKET_BYTES_WANTED = 1024 * 1024;

export function checkFits(statement: string, packetBytesMax: number, where: string): void {
  if (statement.length + 16 <= packetBytesMax) return;
  throw refusal(
    "too-large",
    `${where} takes statements of ${packetBytesMax} bytes, and this value needs ${statement.length + 16}. ` +
      "Raise the server's max_allowed_packet, or send less.",
  );
}

/** One connection, behind promises. It rejects with the driver's errors, which errors.ts reads. */
export class Session implements Pooled {
  readonly #connection: Connection;
  readonly #settings: SessionSettings;
  readonly #packetBytesWanted: number;
  #packetBytesMax = Number.POSITIVE_INFINITY;
  #closed = false;
  #failInFlight: ((error: unknown) => void) | undefined;

  private constructor(connection: Connection, settings: SessionSettings, packetBytesWanted: number) {
    this.#connection = connection;
    this.#settings = settings;
    this.#packetBytesWanted = packetBytesWanted;
    connection.on("error", () => this.close());
  }

  /** A connection that runs users' statements takes one at a time, so that text pasted into one cannot add another. */
  static async open(settings: SessionSettings, use: "store" | "user", setUp: readonly string[]): Promise<Session> {
    const { default: mysql } = await loadDriver("mysql2", "dacapo/mysql", () => import("mysql2"));
    const connection = mysql.createConnection({
      uri: settings.url,
      ...(settings.ssl && { ssl: { verifyIdentity: true, ...settings.ssl } as SslOptions }),
      multipleStatements: use === "store",
      supportBigNumbers: true,
      enableKeepAlive: true,
      keepAliveInitialDelay: 10_000,
      flags: ["-LOCAL_FILES"],
      maxPreparedStatements: 100,
    });
    const session = new Session(connection, settings, use === "store" ? PACKET_BYTES_WANTED : 0);
    try {
      const [[limit] = []] = await session.send(["select @@max_allowed_packet as bytes", ...setUp]);
      session.#packetBytesMax = Number(limit?.bytes);
      return session;
    } catch (error) {
      session.close();
      throw error;
    }
  }

  get isUsable(): boolean {
    return !this.#closed && !this.#socket.destroyed;
  }

  get isBusy(): boolean {
    return this.#failInFlight !== undefined;
  }

  /** In as few trips as the statements' size allows. It stops at the first that fails. */
  readonly send: Send = async (statements) => {
    const packetBytes = Math.min(this.#packetBytesWanted, this.#packetBytesMax - 16);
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
      const answer = await this.#query(packet.join(";"), undefined, this.#settings.timeoutMs);
      for (const each of packet.length === 1 ? [answer] : (answer as unknown[])) {
        results.push(Array.isArray(each) ? each : []);
      }
    }
    return results;
  };

  /** A user's statement, which takes as long as it takes. The server binds its parameters. */
  queryUntimed(text: string, params: readonly unknown[]): Promise<unknown> {
    return this.#query(text, params.length > 0 ? params : undefined, undefined);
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
    // Without a goodbye the server logs an aborted connection.
    if (isIdle) this.#connection.end(() => {});
    else this.#socket.destroy();
    this.#socket.unref();
  }

  get #socket(): Socket {
    return (this.#connection as unknown as { stream: Socket }).stream;
  }

  #query(text: string, params: readonly unknown[] | undefined, timeoutMs: number | undefined): Promise<unknown> {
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
      const settle = (error: unknown, result: unknown) => {
        if (!error) return resolve(result);
        reject(error);
        // The next connection may reach another server, as after a failover.
        if (mayPass(error) && !isContention(error)) this.close();
      };
      if (params) this.#connection.execute(text, params as never, settle);
      else this.#connection.query(text, settle);
    }).finally(() => {
      clearTimeout(timer);
      this.#failInFlight = undefined;
    });
  }
}
