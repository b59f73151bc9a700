import { randomBytes } from "node:crypto";

// Drivers are imported on use, because every test file loads this module and most need none.

export interface Database {
  url: string;
  drop(): Promise<unknown>;
}

export async function execute(kind: "postgres" | "mysql", url: string, statement: string): Promise<void> {
  if (kind === "mysql") {
    const { createConnection } = await import("mysql2/promise");
    const connection = await createConnection(url);
    await connection.query(statement).finally(() => connection.end());
  } else {
    const { Client } = await import("pg");
    const client = new Client(url);
    await client.connect();
    await client.query(statement).finally(() => client.end());
  }
}

const withPath = (url: string, pathname: string): string => Object.assign(new URL(url), { pathname }).href;

export async function createSqlDatabase(kind: "postgres" | "mysql", server: string): Promise<Database> {
  const name = `dacapo_test_${randomBytes(6).toString("hex")}`;
  await execute(kind, server, `create database ${name}`);
  const drop = `drop database ${name}${kind === "postgres" ? " with (force)" : ""}`;
  return { url: withPath(server, name), drop: () => execute(kind, server, drop) };
}

async function evaluate(url: string, script: string, ...args: number[]): Promise<unknown> {
  const { Redis } = await import("ioredis");
  const client = new Redis(url, { retryStrategy: () => null });
  return client.eval(script, 0, ...args).finally(() => client.disconnect());
}

// Reservations live in database 0 and expire, so that a killed test run leaves none behind for long.
const reserve = `
  for index = 1, 65535 do
    if redis.pcall('select', index).err then return redis.error_reply('this Redis has no empty database left') end
    local empty = redis.call('dbsize') == 0
    redis.call('select', 0)
    if empty and redis.call('set', 'dacapo-test:' .. index, 1, 'nx', 'ex', 3600) then return index end
  end`;

const release = `
  redis.call('select', ARGV[1])
  redis.call('flushdb')
  redis.call('select', 0)
  redis.call('del', 'dacapo-test:' .. ARGV[1])`;

export async function reserveRedisDatabase(server: string): Promise<Database> {
  const index = Number(await evaluate(server, reserve));
  return { url: withPath(server, String(index)), drop: () => evaluate(server, release, index) };
}
