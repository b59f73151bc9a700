import { checkReadable, pendingMigrations } from "../sql/versions.ts";
import { unavailableError } from "../sql/server-options.ts";
import type { Additions } from "../sql/reader.ts";
import { add, INNODB, isComplete, readAdditions, seesTriggers } from "./additions.ts";
import type { Session } from "./session.ts";

/**
 * Released migrations never change. MySQL commits each of these statements by itself, so each must be safe to run
 * again after a crash. What a caller may find taken (an id, a key) is a primary key: a duplicate there locks one
 * row, where in another unique index it would lock a gap, and with it other runs.
 */
const MIGRATIONS: readonly (readonly string[])[] = [
  [
    `create table if not exists dacapo_migrations (version integer primary key) ${INNODB}`,
    `create table if not exists dacapo_runs (
      run_id varbinary(1536) primary key,
      workflow varbinary(1536) not null,
      workflow_hash binary(32) not null,
      nonce varbinary(64) not null,
      run_key varbinary(1536),
      holds_key tinyint not null,
      status varbinary(16) not null,
      due_at bigint,
      token varbinary(64),
      owner blob,
      strikes integer not null,
      inbox_open tinyint not null,
      log_start bigint not null,
      log_length bigint not null,
      inbox_start bigint not null,
      inbox_length bigint not null,
      inbox_taken bigint not null,
      created_at bigint not null,
      updated_at bigint not null,
      finished_at bigint,
      wait_names longblob not null,
      waits longblob not null,
      note longblob not null,
      index by_key (run_key, created_at),
      index by_due (workflow_hash, due_at),
      index by_status (status, created_at, run_id),
      index by_workflow (workflow_hash, status, created_at, run_id),
      index by_finished (finished_at)
    ) ${INNODB}`,
    `create table if not exists dacapo_keys (
      run_key varbinary(1536) primary key,
      run_id varbinary(1536) not null
    ) ${INNODB}`,
    `create table if not exists dacapo_waits (
      name_hash binary(32),
      created_at bigint,
      run_id varbinary(1536),
      primary key (name_hash, created_at, run_id)
    ) ${INNODB}`,
    // A long chunk is cut into parts, to fit the server's max_allowed_packet.
    `create table if not exists dacapo_log (
      run_id varbinary(1536),
      seq bigint,
      part integer,
      events integer not null,
      body mediumblob not null,
      primary key (run_id, seq, part)
    ) ${INNODB}`,
    `create table if not exists dacapo_inbox (
      run_id varbinary(1536),
      seq bigint,
      arrived_at bigint not null,
      entry_id varbinary(384) not null,
      body longblob not null,
      primary key (run_id, seq),
      index by_entry (run_id, entry_id)
    ) ${INNODB}`,
  ],
];

const NO_SUCH_TABLE = 1146;
const LOCK_NAME = "concat('dacapo:', left(sha2(database(), 256), 32))";
const LOCK_WAIT_S = 25;

async function readVersion(session: Session): Promise<number> {
  try {
    const [[row] = []] = await session.send(["select max(version) as version from dacapo_migrations"]);
    return Number(row?.version);
  } catch (error) {
    if ((error as { errno?: number }).errno === NO_SUCH_TABLE) return 0;
    throw error;
  }
}

export async function checkSchema(session: Session, where: string): Promise<void> {
  checkReadable(MIGRATIONS, await readVersion(session), where);
}

/** Needs no right to create anything once the schema is current. */
export async function migrate(session: Session, where: string): Promise<Additions> {
  const isCurrent = pendingMigrations(MIGRATIONS, await readVersion(session), where).length === 0;
  const additions = await readAdditions(session.send);
  if (isCurrent && isComplete(additions) && (await seesTriggers(session.send))) return additions;
  try {
    const [[lock] = []] = await session.send([`select get_lock(${LOCK_NAME}, ${LOCK_WAIT_S}) as taken`]);
    if (Number(lock?.taken) !== 1) throw unavailableError(where, "another process is still migrating it");
    for (const [version, statements] of pendingMigrations(MIGRATIONS, await readVersion(session), where)) {
      await session.send([...statements, `insert into dacapo_migrations values (${version})`]);
    }
    return await add(session);
  } finally {
    // Frees the lock too.
    session.close();
  }
}
