import { pendingMigrations } from "../sql/versions.ts";
import type { Program } from "./program.ts";

/** Released migrations never change. The file may be the application's own, hence the prefix and no `user_version`. */
export const MIGRATIONS: readonly (readonly string[])[] = [
  [
    "create table dacapo_migrations (version integer primary key) strict",
    `create table dacapo_runs (
      run_id text not null,
      workflow text not null,
      nonce text not null,
      run_key text,
      holds_key integer not null,
      status text not null,
      due_at integer,
      token text,
      owner text,
      process text,
      strikes integer not null,
      inbox_open integer not null,
      log_start integer not null,
      log_length integer not null,
      inbox_start integer not null,
      inbox_length integer not null,
      inbox_taken integer not null,
      created_at integer not null,
      updated_at integer not null,
      finished_at integer,
      wait_names text not null,
      waits text not null,
      note text not null
    ) strict`,
    "create unique index dacapo_runs_id on dacapo_runs (run_id)",
    "create unique index dacapo_runs_holder on dacapo_runs (run_key) where holds_key = 1",
    "create index dacapo_runs_key on dacapo_runs (run_key, created_at, run_id) where run_key is not null",
    "create index dacapo_runs_due on dacapo_runs (workflow, due_at) where due_at is not null",
    "create index dacapo_runs_process on dacapo_runs (process) where process is not null",
    "create index dacapo_runs_status on dacapo_runs (status, created_at, run_id)",
    "create index dacapo_runs_workflow on dacapo_runs (workflow, status, created_at, run_id)",
    "create index dacapo_runs_finished on dacapo_runs (finished_at) where finished_at is not null",
    `create table dacapo_log (
      run_id text not null,
      seq integer not null,
      events integer not null,
      body text not null,
      primary key (run_id, seq)
    ) strict`,
    `create table dacapo_inbox (
      run_id text not null,
      seq integer not null,
      arrived_at integer not null,
      entry_id text not null,
      body text not null,
      primary key (run_id, seq),
      unique (run_id, entry_id)
    ) strict`,
    `create table dacapo_waits (
      name text not null,
      created_at integer not null,
      run_id text not null,
      primary key (name, created_at, run_id)
    ) strict, without rowid`,
  ],
];

export function* readVersion(): Program<number> {
  const tables = yield ["select 1 as found from sqlite_master where name = 'dacapo_migrations'"];
  if (tables.length === 0) return 0;
  const [row] = yield ["select max(version) as version from dacapo_migrations"];
  return Number(row?.version);
}

/** Runs inside a transaction. */
export function* migrate(where: string): Program<void> {
  for (const [version, statements] of pendingMigrations(MIGRATIONS, yield* readVersion(), where)) {
    for (const statement of statements) yield [statement];
    yield ["insert into dacapo_migrations values (?)", [version]];
  }
}
