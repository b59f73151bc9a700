import type { Socket } from "node:net";
import * as PgConnection from "@effect/sql-pg/PgConnection";
import * as Effect from "effect/Effect";
import * as Exit from "effect/Exit";
import * as Queue from "effect/Queue";
import * as Redacted from "effect/Redacted";
import * as Scope from "effect/Scope";
import type { Pooled } from "../sql/pool.ts";
import { unavailableError } from "../sql/server-options.ts";
import { mayPass } from "./errors.ts";
import { signedInSocket } from "./pg-client.ts";
import { type Endpoint, Server, type ServerTerms } from "./server.ts";

export interface SessionSettings extends ServerTerms {
  /** Remembers which of the URL's hosts last answered. */
  readonly server?: Server;
}

const MESSAGE_BYTES_MAX = 2 ** 30;

/** One connection, behind promises. It rejects with the driver's errors, which errors.ts reads. */
export class Session implements Pooled {
  readonly #connection: PgConnection.PgConnection;
  readonly #scope: Scope.Closeable;
  readonly #socket: Socket;
  readonly #settings: SessionSettings;
  #isPooled = true;
  #closed = false;

  private constructor(connection: PgConnection.PgConnection, scope: Scope.Closeable, settings: SessionSettings) {
    this.#connection = connection;
    this.#scope = scope;
    this.#settings = settings;
    // The driver offers no way to let an idle connection go of the process. Its version is pinned.
    this.#socket = (connection as unknown as { session: { socket: Socket } }).session.socket;
  }

  static open(settings: SessionSettings): Promise<Session> {
    const server = settings.server?.url === settings.url ? settings.server : new Server(settings);
    return server.connect((endpoint) => Session.#openAt(endpoint, settings));
  }

  static async #openAt(endpoint: Endpoint, settings: SessionSettings): Promise<Session> {
    const { host, port, database, ssl, password, applicationName } = endpoint;
    // The driver has neither of these.
    const socket =
      endpoint.channelBinding === "require" || endpoint.isDirectTls ? await signedInSocket(endpoint) : undefined;
    const scope = Scope.makeUnsafe();
    const config: PgConnection.Config = {
      ...{ host, port, database, applicationName },
      ...(socket ? { stream: () => socket, ssl: false } : { ssl }),
      username: endpoint.user,
      password: password === undefined ? undefined : Redacted.make(password),
      startupOptions: endpoint.options,
      connectTimeout: endpoint.connectMs,
      keepAlive: "10 seconds",
      maxMessageSize: MESSAGE_BYTES_MAX,
    };
    const session = new Session(
      await Effect.runPromise(Scope.provide(PgConnection.make(config), scope)),
      scope,
      settings,
    );
    try {
      const [row] = (await session.query("select pg_backend_pid() as pid")).rows;
      session.#isPooled = row?.pid !== session.#connection.processId;
      return session;
    } catch (error) {
      session.close();
      throw error;
    }
  }

  /** A pooler makes up the process id that it gives a client. Behind one, nothing may outlive a transaction. */
  get isPooled(): boolean {
    return this.#isPooled;
  }

  get isUsable(): boolean {
    return !this.#closed && !this.#socket.destroyed;
  }

  query(text: string, params: readonly unknown[] = []): Promise<PgConnection.Result> {
    return this.#inTime(this.#connection.query(text, params, false));
  }

  /** For statements that are sent again and again. */
  values(text: string, params: readonly unknown[]): Promise<readonly (readonly unknown[])[]> {
    return this.#inTime(this.#connection.queryValues(text, params, !this.#isPooled));
  }

  /** One trip, and one transaction unless one is open. */
  batch(statements: readonly PgConnection.BatchStatement[]): Promise<readonly PgConnection.Result[]> {
    return this.#inTime(this.#connection.batch(statements));
  }

  /** For a statement that takes as long as it takes, such as one that builds an index. */
  queryUntimed(text: string, params: readonly unknown[]): Promise<PgConnection.Result> {
    return Effect.runPromise(this.#connection.query(text, params, false));
  }

  /** Rejects when the connection ends. */
  listen(channel: string, onListening: () => void, onPayload: (payload: string) => void): Promise<never> {
    const connection = this.#connection;
    const listening = Effect.gen(function* () {
      const queue = yield* connection.listen(channel);
      onListening();
      while (true) for (const { payload } of yield* Queue.takeAll(queue)) onPayload(payload);
    });
    return Effect.runPromise(Effect.scoped(listening));
  }

  hold(held: boolean): void {
    if (held) this.#socket.ref();
    else this.#socket.unref();
  }

  close(): void {
    if (this.#closed) return;
    this.#closed = true;
    Effect.runFork(Scope.close(this.#scope, Exit.void));
  }

  #inTime<Result>(statement: Effect.Effect<Result, unknown>): Promise<Result> {
    const { timeoutMs, where } = this.#settings;
    return new Promise((resolve, reject) => {
      const timer = setTimeout(() => {
        reject(unavailableError(where, `it gave no answer in ${timeoutMs} ms`));
        this.close();
      }, timeoutMs);
      Effect.runPromise(statement).then(
        (result) => {
          clearTimeout(timer);
          resolve(result);
        },
        (error: unknown) => {
          clearTimeout(timer);
          // The next connection may reach another server, as after a failover.
          if (mayPass(error)) this.close();
          reject(error);
        },
      );
    });
  }
}
