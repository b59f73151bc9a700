import { join } from "node:path";
import { type Server, startServer } from "../../../packages/dev/servers/server.ts";
import type { Random } from "../random.ts";
import { hasSql, query, type StoreName } from "../stores.ts";
import { startRedisCluster } from "./cluster.ts";
import { startPrimaryAndStandby } from "./failover.ts";
import { Proxy } from "./proxy.ts";

export interface Database {
  /** For the checker. Read it anew after the faults. */
  readonly direct: string;
  /** For the checker's store, where `direct` changes. */
  readonly witness?: string;
  /** For the cast: through the proxy, and the pooler if there is one. */
  readonly address: string;
  readonly server?: Server;
  readonly pooler?: Server;
  readonly proxy?: Proxy;
  /** Faults that only this kind of database has, by name. Each ends before the next fault. */
  readonly upheavals?: Readonly<Record<string, () => Promise<void>>>;
  stop(): Promise<void>;
}

/** Servers keep their data in the temporary folder. */
async function startIn(folder: string, start: () => Promise<Server>): Promise<Server> {
  const usual = process.env.TMPDIR;
  process.env.TMPDIR = folder;
  try {
    return await start();
  } finally {
    if (usual === undefined) delete process.env.TMPDIR;
    else process.env.TMPDIR = usual;
  }
}

async function start(store: StoreName, folder: string, random: Random): Promise<Database> {
  if (store === "sqlite") {
    const path = join(folder, "runs.db");
    return { direct: path, address: path, async stop() {} };
  }
  if (store === "failover") return startPrimaryAndStandby();
  if (store === "cluster" || store === "async-cluster") return startRedisCluster(Number(store === "cluster"), random);
  const kind = store === "pgbouncer" ? "postgres" : store === "nucleus" ? "redis" : store;
  const server = await startIn(folder, () => startServer(kind));
  const pooler = store === "pgbouncer" ? await startServer(store, { upstream: server.url }) : undefined;
  const proxy = new Proxy();
  const address = await proxy.open((pooler ?? server).url);
  async function stop(): Promise<void> {
    proxy.close();
    await Promise.all([pooler?.stop(), server.stop()]);
  }
  return { direct: server.url, address, server, pooler, proxy, stop };
}

/** A private database with its data in `folder`. */
export async function startDatabase(store: StoreName, folder: string, random: Random): Promise<Database> {
  const database = await start(store, folder, random);
  if (!hasSql(store)) return database;
  // No unique key: a transaction that is applied twice must show as two rows.
  const tables = [
    "create table postings (run text, execution text)",
    "create table till (n integer)",
    "insert into till values (0)",
  ];
  for (const statement of tables) await query(store, database.direct, statement);
  return database;
}
