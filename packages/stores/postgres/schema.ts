import { createHash } from "node:crypto";
import { refusal, show } from "../../core/errors.ts";
import { FROZEN_MS } from "../sql/server-options.ts";
import { checkReadable, pendingMigrations } from "../sql/versions.ts";
import { tables } from "./migrations/1-tables.ts";
import { features } from "./migrations/features.ts";
import { RUN_INDEXES } from "./migrations/indexes.ts";
import { recount } from "./routines/counts.ts";
import { ROUTINES_REVISION, routines } from "./routines/index.ts";
import type { Session } from "./session.ts";

/** A release refuses a version above its own. So a change that only adds is no migration: it is in `Additions`. */
const MIGRATIONS: readonly ((schema: string) => string[])[] = [tables];

/** A table up to this size is indexed while it is locked, which takes some tens of milliseconds. */
const SMALL_TABLE_BYTES = 8 * 1024 * 1024;
const LOCK_WAIT_MS = 100;
const LOCK_TRIES = 20;

export interface Schema {
  readonly name: string;
  readonly quoted: string;
  readonly channel: string;
}

export function schemaNamed(name: unknown): Schema {
  // Postgres would cut a longer name short without a word, and "$" could end a function's body.
  if (typeof name !== "string" || !/^[^\p{Cc}\p{Cs}$]+$/u.test(name) || Buffer.byteLength(name) > 63) {
    throw refusal("bad-request", `The schema is ${show(name)}. Pass a name of 1 to 63 bytes, without "$".`);
  }
  const channel = `dacapo_${createHash("sha256").update(name).digest("hex").slice(0, 16)}`;
  return { name, quoted: `"${name.replaceAll('"', '""')}"`, channel };
}

// The catalogue is queried, not looked up by name, because a session's cache may predate another's migration.
const INSPECT = `select current_setting('server_encoding') as encoding,
  exists (select from pg_catalog.pg_namespace where nspname = $1) as "hasSchema",
  array(select tablename::text from pg_catalog.pg_tables where schemaname = $1 and tablename like 'dacapo%') as tables`;

/** The revision of each addition that has been made. */
export type Additions = Readonly<Partial<Record<"features" | "routines" | "indexes", number>>>;

async function inspect(session: Session, schema: Schema) {
  const [found = {}] = (await session.query(INSPECT, [schema.name])).rows;
  const select = async (table: string, value: string) =>
    (found.tables as string[]).includes(table)
      ? (await session.query(`select ${value} as value from ${schema.quoted}.${table}`)).rows[0]?.value
      : undefined;
  return {
    version: Number((await select("dacapo_migrations", "max(version)")) ?? 0),
    additions: ((await select("dacapo_additions", "json_object_agg(name, revision)")) ?? {}) as Additions,
    hasSchema: found.hasSchema === true,
    encoding: String(found.encoding),
  };
}

/** Reading needs no addition, so that new code can check the runs before any worker of its own has started. */
export async function checkSchema(session: Session, schema: Schema, where: string): Promise<Additions> {
  const { version, additions } = await inspect(session, schema);
  checkReadable(MIGRATIONS, version, where);
  return additions;
}

const record = (schema: string, name: keyof Additions, revision: number) =>
  `insert into ${schema}.dacapo_additions values ('${name}', ${revision})
  on conflict (name) do update set revision = excluded.revision`;

const createIndex = (schema: string, name: string, how = "") =>
  `create index ${how} ${name} on ${schema}.dacapo_runs ${RUN_INDEXES[name]}`;

/** Needs no right to create anything once the schema is current. Without `indexes`, `buildIndexes` is still to do. */
export async function migrate(session: Session, schema: Schema, where: string): Promise<Additions> {
  const first = await inspect(session, schema);
  const isCurrent = (additions: Additions) => (additions.routines ?? 0) >= ROUTINES_REVISION;
  if (pendingMigrations(MIGRATIONS, first.version, where).length === 0 && isCurrent(first.additions)) {
    return first.additions;
  }
  if (first.encoding !== "UTF8" && first.encoding !== "SQL_ASCII") {
    const remedy = "Use a database that was created with ENCODING 'UTF8'.";
    throw refusal("store-refused", `${where} has the encoding ${first.encoding}, which loses text. ${remedy}`);
  }
  const { quoted } = schema;
  try {
    await session.query("begin isolation level read committed");
    await session.query(`set local idle_in_transaction_session_timeout = ${FROZEN_MS}`);
    await session.query("select pg_advisory_xact_lock(hashtextextended($1, 0))::text", [schema.channel]);
    const { version, hasSchema, additions } = await inspect(session, schema);
    const statements = pendingMigrations(MIGRATIONS, version, where).flatMap(([next, migration]) => [
      ...migration(quoted),
      `insert into ${quoted}.dacapo_migrations values (${next})`,
    ]);
    if (!hasSchema) statements.unshift(`create schema ${quoted}`);
    if (!additions.features) {
      const isSmall = version === 0 || (await bytesOfRuns(session, quoted)) < SMALL_TABLE_BYTES;
      statements.push(lockRuns(quoted), ...features(quoted), record(quoted, "features", 1));
      if (isSmall) {
        const indexes = Object.keys(RUN_INDEXES).map((name) => createIndex(quoted, name));
        statements.push(...indexes, recount(quoted), record(quoted, "indexes", 1));
      }
    }
    if (!isCurrent(additions)) statements.push(...routines(quoted), record(quoted, "routines", ROUTINES_REVISION));
    // The commit travels with the statements, so that a process which stalls here holds no lock on the runs.
    await session.batch([...statements, "commit"].map((sql) => ({ sql })));
    return (await inspect(session, schema)).additions;
  } catch (error) {
    session.close();
    throw error;
  }
}

async function bytesOfRuns(session: Session, schema: string): Promise<number> {
  const text = "select pg_relation_size($1::text::regclass)::float8 as bytes";
  return Number((await session.query(text, [`${schema}.dacapo_runs`])).rows[0]?.bytes);
}

/**
 * Every write queues behind a request for this lock, so the request gives way soon, and tries again. The weaker lock
 * holds up no write, and waits for a vacuum to yield.
 */
const lockRuns = (schema: string) => `do $$ begin
  lock table ${schema}.dacapo_runs in share update exclusive mode;
  set local lock_timeout = ${LOCK_WAIT_MS};
  for try in 1 .. ${LOCK_TRIES} loop
    begin
      lock table ${schema}.dacapo_runs in access exclusive mode;
      return;
    exception when lock_not_available then perform pg_sleep(${(4 * LOCK_WAIT_MS) / 1000});
    end;
  end loop;
  raise lock_not_available using message = 'an open transaction keeps the table dacapo_runs from being upgraded';
end $$`;

/**
 * For a large table, while writes go on. It waits for every older transaction, so no call may wait for it. False if
 * another process is at it.
 */
export async function buildIndexes(session: Session, schema: Schema): Promise<boolean> {
  const { quoted } = schema;
  const inspectIndex = `select (select indisvalid from pg_index where indexrelid = to_regclass($2)) as "isValid",
    exists (select from pg_locks l left join pg_stat_activity a using (pid)
      where relation = $1::text::regclass and mode = 'ShareUpdateExclusiveLock'
        and database = (select oid from pg_database where datname = current_database())
        and a.backend_type is distinct from 'autovacuum worker') as "isBuilding"`;
  for (const name of Object.keys(RUN_INDEXES)) {
    const [found] = (await session.query(inspectIndex, [`${quoted}.dacapo_runs`, `${quoted}.${name}`])).rows;
    if (found?.isValid) continue;
    if (found?.isBuilding) return false;
    // What a build left behind when it was interrupted.
    if (found?.isValid === false) await session.queryUntimed(`drop index concurrently ${quoted}.${name}`, []);
    await session.queryUntimed(createIndex(quoted, name, "concurrently"), []);
  }
  // The record comes first, and is this step's lock: of two processes that get here, only one may add the counts.
  const once = `do $$ begin
    insert into ${quoted}.dacapo_additions values ('indexes', 1) on conflict do nothing;
    if found then ${recount(quoted)}; end if;
  end $$`;
  await session.queryUntimed(once, []);
  return true;
}
