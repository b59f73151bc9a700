import { mkdirSync } from "node:fs";
import { dirname } from "node:path";
import { DatabaseSync, type SQLInputValue } from "node:sqlite";
import { setTimeout as sleep } from "node:timers/promises";
import type { EventStore, StoreOptions } from "dacapo";
import { PostgresEventStore } from "dacapo/postgres";
import { SqliteEventStore } from "dacapo/sqlite";
import pg from "pg";

export interface Connection {
  query(text: string, params?: unknown[]): Promise<{ rows: Record<string, unknown>[] }>;
}

/** The shop's own tables and its runs share one database, so one transaction can write both. */
export interface Database {
  store: EventStore;
  /** Turns each `?` into this database's placeholder. */
  sql(text: string): string;
  transaction<Result>(work: (tx: Connection) => Promise<Result>): Promise<Result>;
  close(): Promise<void>;
}

async function finish<Result>(tx: Connection, work: (tx: Connection) => Promise<Result>): Promise<Result> {
  try {
    const result = await work(tx);
    await tx.query("commit");
    return result;
  } catch (error) {
    await tx.query("rollback").catch(() => {});
    throw error;
  }
}

function postgres(url: string, options: StoreOptions): Database {
  const store = new PostgresEventStore({ url, ...options });
  const pool = new pg.Pool({ connectionString: url }).on("error", console.error);
  return {
    store,
    sql: (text) => text.split("?").reduce((before, part, n) => `${before}$${n}${part}`),
    async transaction(work) {
      const client = await pool.connect();
      try {
        await client.query("begin");
        return await finish(client, work);
      } finally {
        client.release();
      }
    },
    close: async () => void (await Promise.all([store.close(), pool.end()])),
  };
}

/** SQLite's busy timeout would stop the event loop, and with it any holder of the lock in this process. */
async function beginWhenUnlocked(connection: DatabaseSync): Promise<void> {
  for (const deadline = Date.now() + 10_000; ; await sleep(5)) {
    try {
      return connection.exec("begin immediate");
    } catch (error) {
      if (!String(error).includes("locked") || Date.now() > deadline) throw error;
    }
  }
}

function sqlite(path: string, options: StoreOptions): Database {
  mkdirSync(dirname(path), { recursive: true });
  const store = new SqliteEventStore(path, options);
  return {
    store,
    sql: (text) => text,
    async transaction(work) {
      const connection = new DatabaseSync(path);
      const query: Connection["query"] = async (text, params = []) => ({
        rows: connection.prepare(text).all(...(params as SQLInputValue[])),
      });
      try {
        await beginWhenUnlocked(connection);
        return await finish({ query }, work);
      } finally {
        connection.close();
      }
    },
    close: () => store.close(),
  };
}

/** `location` is a Postgres URL or the path of a SQLite file. */
export async function openDatabase(location: string, options: StoreOptions = {}): Promise<Database> {
  const database = (/^postgres(ql)?:/.test(location) ? postgres : sqlite)(location, options);
  await database.transaction((tx) =>
    tx.query("create table if not exists orders (id text primary key, cents integer not null, status text not null)"),
  );
  return database;
}
