import { createHash } from "node:crypto";
import { refusal, show } from "../../core/errors.ts";
import { FROZEN_MS } from "../sql/server-options.ts";
import { checkReadable, pendingMigrations } from "../sql/versions.ts";
import { routines } from "./migrations/1-routines.ts";
import { tables } from "./migrations/1-tables.ts";
import type { Session } from "./session.ts";

/** Released migrations never change. */
const MIGRATIONS: readonly ((schema: string) => string[])[] = [(schema) => [...tables(schema), ...routines(schema)]];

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
  exists (select from pg_catalog.pg_tables where schemaname = $1 and tablename = 'dacapo_migrations') as "hasTables"`;

async function inspect(session: Session, schema: Schema) {
  const [found = {}] = (await session.query(INSPECT, [schema.name])).rows;
  const versions = `select max(version) as version from ${schema.quoted}.dacapo_migrations`;
  const version = found.hasTables ? Number((await session.query(versions)).rows[0]?.version) : 0;
  return { version, hasSchema: found.hasSchema === true, encoding: String(found.encoding) };
}

export async function checkSchema(session: Session, schema: Schema, where: string): Promise<void> {
  checkReadable(MIGRATIONS, (await inspect(session, schema)).version, where);
}

/** Needs no right to create anything once the schema is current. */
export async function migrate(session: Session, schema: Schema, where: string): Promise<void> {
  const first = await inspect(session, schema);
  if (pendingMigrations(MIGRATIONS, first.version, where).length === 0) return;
  if (first.encoding !== "UTF8" && first.encoding !== "SQL_ASCII") {
    const remedy = "Use a database that was created with ENCODING 'UTF8'.";
    throw refusal("store-refused", `${where} has the encoding ${first.encoding}, which loses text. ${remedy}`);
  }
  try {
    await session.query("begin isolation level read committed");
    await session.query(`set local idle_in_transaction_session_timeout = ${FROZEN_MS}`);
    await session.query("select pg_advisory_xact_lock(hashtextextended($1, 0))::text", [schema.channel]);
    const { version, hasSchema } = await inspect(session, schema);
    const statements = pendingMigrations(MIGRATIONS, version, where).flatMap(([next, migration]) => [
      ...migration(schema.quoted),
      `insert into ${schema.quoted}.dacapo_migrations values (${next})`,
    ]);
    if (!hasSchema) statements.unshift(`create schema ${schema.quoted}`);
    await session.batch(statements.map((sql) => ({ sql })));
    await session.query("commit");
  } catch (error) {
    session.close();
    throw error;
  }
}
