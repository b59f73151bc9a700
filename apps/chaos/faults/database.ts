import { join } from "node:path";
import { type Server, startServer } from "../../../packages/dev/servers/server.ts";
import { hasSql, query, type StoreName } from "../stores.ts";
import { Proxy } from "./proxy.ts";

export interface Database {
  /** For the checker. */
  readonly direct: string;
  /** For the cast: through the proxy, and the pooler if there is one. */
  readonly address: string;
  readonly server?: Server;
  readonly pooler?: Server;
  readonly proxy?: Proxy;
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

async function start(store: StoreName, folder: string): Promise<Database> {
  if (store === "sqlite") {
    const path = join(folder, "runs.db");
    return { direct: path, address: path, async stop() {} };
  }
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
export async function startDatabase(store: StoreName, folder: string): Promise<Database> {
  const database = await start(store, folder);
  // No unique key: a transaction that is applied twice must show as two rows.
  if (hasSql(store)) await query(store, database.direct, "create table postings (run text, execution text)");
  return database;
}
