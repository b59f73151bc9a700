// Text that is compared has the collation "C", which is fast, and which no update of the system's locales reorders.
export const tables = (schema: string): string[] => [
  `create table ${schema}.dacapo_migrations (version integer primary key)`,

  // A step's commit changes no indexed column, and the spare room in each page lets that update skip the indexes.
  // Vacuum goes by a count of dead rows: with a million parked runs, a share of the table would come too late.
  `create table ${schema}.dacapo_runs (
    created_at bigint not null,
    updated_at bigint not null,
    due_at bigint,
    finished_at bigint,
    log_start bigint not null,
    log_length bigint not null,
    inbox_start bigint not null,
    inbox_length bigint not null,
    inbox_taken bigint not null,
    strikes integer not null,
    holds_key boolean not null,
    inbox_open boolean not null,
    run_id text collate "C" primary key,
    workflow text collate "C" not null,
    status text collate "C" not null,
    token text collate "C",
    run_key text collate "C",
    nonce text not null,
    owner text,
    wait_names text[] collate "C" not null,
    waits text not null,
    note text not null
  ) with (fillfactor = 70, autovacuum_vacuum_scale_factor = 0.01, autovacuum_vacuum_threshold = 5000)`,
  `create unique index dacapo_runs_holder on ${schema}.dacapo_runs (run_key) where holds_key`,
  `create index dacapo_runs_key on ${schema}.dacapo_runs (run_key, created_at) where run_key is not null`,
  `create index dacapo_runs_due on ${schema}.dacapo_runs (workflow, due_at) where due_at is not null`,
  `create index dacapo_runs_finished on ${schema}.dacapo_runs (finished_at) where finished_at is not null`,
  // Every row passes these predicates. They keep a plan made for an empty table from looking up a run_id here.
  `create index dacapo_runs_status on ${schema}.dacapo_runs (status, created_at, run_id) where status <> ''`,
  // Names are hashed because two of the longest ids do not fit one index entry.
  `create index dacapo_runs_workflow on ${schema}.dacapo_runs
    (hashtextextended(workflow, 0), status, created_at, run_id) where status <> ''`,

  `create table ${schema}.dacapo_waits (
    name_hash bigint,
    created_at bigint,
    run_id text collate "C",
    primary key (name_hash, created_at, run_id)
  )`,

  `create table ${schema}.dacapo_log (
    seq bigint,
    events integer not null,
    run_id text collate "C",
    body text not null,
    primary key (run_id, seq)
  )`,

  `create table ${schema}.dacapo_inbox (
    seq bigint,
    arrived_at bigint not null,
    run_id text collate "C",
    entry_id text collate "C" not null,
    body text not null,
    primary key (run_id, seq),
    unique (entry_id, run_id)
  )`,
];
