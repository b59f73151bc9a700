import type { EventStore, StoreOptions } from "dacapo";

export const STORES = [
  "postgres",
  "pgbouncer",
  "failover",
  "sqlite",
  "mysql",
  "redis",
  "cluster",
  "async-cluster",
  "nucleus",
] as const;

export type StoreName = (typeof STORES)[number];

const isRedis = (name: StoreName) => name === "redis" || name.endsWith("cluster");

export const hasSql = (name: StoreName): boolean => !isRedis(name) && name !== "nucleus";

export const hasReplicas = (name: StoreName): boolean => name === "failover" || name.endsWith("cluster");

export const hasFeatures = (name: StoreName): boolean => name !== "nucleus";

/** Otherwise it goes by its writers' clocks, which must then agree. */
export const hasOwnClock = (name: StoreName): boolean => name !== "sqlite" && name !== "nucleus";

export const isPostgres = (name: StoreName): boolean => ["postgres", "pgbouncer", "failover"].includes(name);

/** `address` is a URL, or SQLite's path. Only the store in use is loaded, so that a killed worker is soon back. */
export async function openStore(name: StoreName, address: string, options: StoreOptions = {}): Promise<EventStore> {
  if (name === "sqlite") return new (await import("dacapo/sqlite")).SqliteEventStore(address, options);
  if (name === "mysql") return new (await import("dacapo/mysql")).MysqlEventStore(address, options);
  if (isRedis(name)) return new (await import("dacapo/redis")).RedisEventStore(address, options);
  if (name === "nucleus") return nucleusOnRedis(address);
  return new (await import("dacapo/postgres")).PostgresEventStore(address, options);
}

async function nucleusOnRedis(url: string): Promise<EventStore> {
  const [{ Redis }, { NucleusEventStore }] = await Promise.all([import("ioredis"), import("dacapo/nucleus")]);
  const redis = new Redis(url, { retryStrategy: () => 100, maxRetriesPerRequest: 2 }).on("error", () => {});
  const store = new NucleusEventStore({
    xadd: async (stream, fields) => String(await redis.xadd(stream, "*", ...Object.entries(fields).flat())),
    async xrange(stream, startMs, endMs, count) {
      const entries = await redis.xrange(stream, startMs, endMs, "COUNT", count);
      return entries.map(([id, [field = "", value]]) => ({ id, fields: { [field]: value } }));
    },
  });
  const close = store.close.bind(store);
  return Object.assign(store, { close: () => close().finally(() => redis.disconnect()) });
}

/** One statement, through the database's own driver. */
export async function query(name: StoreName, address: string, statement: string): Promise<unknown> {
  if (name === "sqlite") {
    const database = new (await import("node:sqlite")).DatabaseSync(address, { timeout: 10_000 });
    try {
      return database.prepare(statement).all();
    } finally {
      database.close();
    }
  }
  if (name === "mysql") {
    const connection = await (await import("mysql2/promise")).createConnection(address);
    return (await connection.query(statement).finally(() => connection.end()))[0];
  }
  const client = new (await import("pg")).Client(address);
  await client.connect();
  return (await client.query(statement).finally(() => client.end())).rows;
}
