import type { EventEmitter } from "node:events";
import type { Socket } from "node:net";
import type { Client } from "pg";
import { refusal } from "../../core/errors.ts";
import type { Endpoint } from "./server.ts";

// The `pg` package runs users' statements, and signs in where the store's own driver cannot. It is loaded on use.

/** What `pg` has beyond its declared types. */
interface BackendKey {
  readonly processID: number;
  readonly secretKey: number;
}

interface Wire extends EventEmitter {
  readonly stream: Socket;
  connect(portOrPath: number | string, host?: string): void;
  requestSsl(): void;
  cancel(processID: number, secretKey: number): void;
}

const CANCEL_MS = 5000;

const unboundError = () =>
  refusal(
    "store-refused",
    "channel_binding=require was asked for, and the server does not sign this user in with SCRAM-SHA-256-PLUS. " +
      "Use TLS and a scram-sha-256 password, or leave channel_binding out.",
  );

export const socketOf = (client: Client): Socket => client.connection.stream as Socket;

export async function connectClient(endpoint: Endpoint): Promise<Client> {
  const { default: pg } = await import("pg");
  const { host, port, user, database, ssl, options, channelBinding } = endpoint;
  const mustBind = channelBinding === "require";
  let offersBinding = false;
  let isProved = false;
  const client = new pg.Client({
    ...{ host, port, user, database, options },
    // It hides the key of the object that it is given.
    ssl: ssl && { ...ssl },
    sslnegotiation: endpoint.isDirectTls ? "direct" : "postgres",
    application_name: endpoint.applicationName,
    connectionTimeoutMillis: endpoint.connectMs,
    keepAlive: true,
    keepAliveInitialDelayMillis: 10_000,
    // `pg` only prefers binding. Where it is required, no other way of signing in gets the password.
    enableChannelBinding: mustBind,
    password() {
      if (mustBind && !offersBinding) throw unboundError();
      if (endpoint.password) return endpoint.password;
      throw refusal("store-refused", "Postgres asks for a password. Give one in the URL, or as the password option.");
    },
  });
  client.on("error", () => socketOf(client).destroy());
  client.connection
    .once("authenticationSASL", ({ mechanisms }: { mechanisms: string[] }) => {
      offersBinding = ssl !== false && mechanisms.includes("SCRAM-SHA-256-PLUS");
    })
    .once("authenticationSASLFinal", () => (isProved = true));
  try {
    await client.connect();
    if (mustBind && !isProved) throw unboundError();
    return client;
  } catch (error) {
    socketOf(client).destroy();
    throw error;
  }
}

/** Asks the server to stop the statement under way, on a connection of the same security. */
export async function cancelStatement(client: Client, { host, port, ssl, isDirectTls }: Endpoint): Promise<void> {
  const { default: pg } = await import("pg");
  const { processID, secretKey } = client as unknown as BackendKey;
  const wire = new pg.Connection({
    ssl,
    sslNegotiation: isDirectTls ? "direct" : "postgres",
  } as never) as unknown as Wire;
  const giveUp = () => wire.stream.destroy();
  wire.on("error", giveUp).stream.setTimeout(CANCEL_MS, giveUp);
  wire.once(ssl ? "sslconnect" : "connect", () => wire.cancel(processID, secretKey));
  if (ssl && !isDirectTls) wire.once("connect", () => wire.requestSsl());
  if (host.startsWith("/")) wire.connect(`${host}/.s.PGSQL.${port}`);
  else wire.connect(port, host);
}

/**
 * A socket that `pg` has signed in on, for a driver that is about to sign in on it. That driver's startup message is
 * not sent, but answered as the server answered `pg`: BackendKeyData, then ReadyForQuery.
 */
export async function signedInSocket(endpoint: Endpoint): Promise<Socket> {
  const client = await connectClient(endpoint);
  const { processID, secretKey } = client as unknown as BackendKey;
  const answer = Buffer.from("K\0\0\0\x0c________Z\0\0\0\x05I", "latin1");
  answer.writeInt32BE(processID, 5);
  answer.writeInt32BE(secretKey, 9);
  const socket = socketOf(client).removeAllListeners("data");
  socket.write = () => {
    Reflect.deleteProperty(socket, "write");
    queueMicrotask(() => socket.emit("data", answer));
    return true;
  };
  return socket;
}
