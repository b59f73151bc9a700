import { createSqlDatabase, type Database, reserveRedisDatabase } from "./admin.ts";
import { urlFromEnvironment } from "./programs.ts";
import { type Server, startServer } from "./server.ts";

export type DatabaseKind = "postgres" | "mysql" | "redis";

const servers = new Map<DatabaseKind, Promise<Server>>();
const borrowed: Database[] = [];

function sharedServer(kind: DatabaseKind): Promise<Server> {
  const server = servers.get(kind) ?? startServer(kind, { durable: false });
  servers.set(kind, server);
  return server;
}

/** An empty database: on the server the environment names, or on a throwaway one that this process shares. */
export async function freshDatabase(kind: DatabaseKind): Promise<{ url: string }> {
  const given = urlFromEnvironment(kind);
  const server = given ?? (await sharedServer(kind)).url;
  const database = await (kind === "redis" ? reserveRedisDatabase(server) : createSqlDatabase(kind, server));
  if (given !== undefined) borrowed.push(database);
  return { url: database.url };
}

/** Undoes every `freshDatabase` so far. The test set-up calls it after each file. */
export async function releaseDatabases(): Promise<void> {
  const started = [...servers.values()];
  servers.clear();
  for (const database of borrowed.splice(0)) await database.drop();
  await Promise.all(started.map(async (server) => (await server).stop()));
}
