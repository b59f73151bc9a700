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

const addTo = (
  row: "new" | "old",
  runs: number,
) => `insert into dacapo_totals values (${row}.workflow, ${row}.status, ${runs})
  on conflict (workflow, status) do update set runs = runs + excluded.runs;`;

/**
 * What only adds, and so leaves the version as the first release knows it. Triggers keep totals, tags and streams right
 * under that release's writes too. A step reads the runs once at most, as SQLite does for each new column: hence `more`,
 * a JSON object that stands for all of `ADDED_COLUMNS` but `lane`.
 */
const ADDITIONS: Readonly<Record<string, readonly string[]>> = {
  more: ["alter table dacapo_runs add column more text"],
  lane: ["alter table dacapo_runs add column lane text"],
  "lane index": ["create index dacapo_runs_lane on dacapo_runs (workflow, lane, due_at) where due_at is not null"],
  "slotless index": [
    `create index dacapo_runs_slotless on dacapo_runs (workflow, json_extract(more, '$.slotless_at'))
      where json_extract(more, '$.slotless_at') is not null`,
  ],
  totals: [
    `create table dacapo_totals (
      workflow text not null,
      status text not null,
      runs integer not null,
      primary key (workflow, status)
    ) strict, without rowid`,
    "insert into dacapo_totals select workflow, status, count(*) from dacapo_runs group by workflow, status",
    `create trigger dacapo_count_new after insert on dacapo_runs begin ${addTo("new", 1)} end`,
    `create trigger dacapo_count_changed after update of status on dacapo_runs begin ${addTo("old", -1)} ${addTo("new", 1)} end`,
    `create trigger dacapo_count_removed after delete on dacapo_runs begin ${addTo("old", -1)} end`,
  ],
  "tags, streams and rates": [
    `create table dacapo_tags (
      name text not null,
      value text not null,
      created_at integer not null,
      run_id text not null,
      primary key (name, value, created_at, run_id)
    ) strict, without rowid`,
    "create index dacapo_tags_run on dacapo_tags (run_id)",
    `create table dacapo_streams (
      run_id text not null,
      seq integer not null,
      events integer not null,
      body text not null,
      primary key (run_id, seq)
    ) strict`,
    `create trigger dacapo_drop_attached after delete on dacapo_runs begin
      delete from dacapo_tags where run_id = old.run_id;
      delete from dacapo_streams where run_id = old.run_id;
    end`,
    "create table dacapo_rates (name text primary key, next_at real not null) strict, without rowid",
    "create index dacapo_rates_next on dacapo_rates (next_at)",
  ],
};

/** Additions that only a later release knows are no obstacle. */
export function* pendingAdditions(): Program<[name: string, statements: readonly string[]][]> {
  const tables = yield ["select 1 as found from sqlite_master where name = 'dacapo_additions'"];
  const made = tables.length === 0 ? [] : yield ["select name from dacapo_additions"];
  return Object.entries(ADDITIONS).filter(([name]) => !made.some((row) => row.name === name));
}

/** Runs inside a transaction. Once that has lasted `pauseAfterMs`, it stops after a step, and answers false. */
export function* migrate(where: string, pauseAfterMs: number = Number.POSITIVE_INFINITY): Program<boolean> {
  const began = performance.now();
  for (const [version, statements] of pendingMigrations(MIGRATIONS, yield* readVersion(), where)) {
    for (const statement of statements) yield [statement];
    yield ["insert into dacapo_migrations values (?)", [version]];
  }
  for (const [name, statements] of yield* pendingAdditions()) {
    yield ["create table if not exists dacapo_additions (name text primary key) strict, without rowid"];
    for (const statement of statements) yield [statement];
    yield ["insert into dacapo_additions values (?)", [name]];
    if (performance.now() - began > pauseAfterMs) return false;
  }
  return true;
}
