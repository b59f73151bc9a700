export const tagHash = (name: string, value: string): string =>
  `hashtextextended(${value}, hashtextextended(${name}, 0))`;

/** A setting by which a routine says that it counts the changes of status in its transaction. */
export const COUNTS_ITSELF = "dacapo.counts_itself";

const TABLES = ["additions", "turns", "counts", "tags", "rates", "streams"].map((name) => `dacapo_${name}`);

const trigger = (schema: string, name: string, body: string) =>
  `create function ${schema}.${name}() returns trigger language plpgsql set enable_seqscan = off as $$
  begin ${body} return null; end $$`;

/** Storage for the contract's features. None of it reads or rewrites `dacapo_runs`, however large that is. */
export const features = (schema: string): string[] => [
  `alter table ${schema}.dacapo_runs
    add ends_at bigint, add ready_by bigint, add untaken_bytes bigint, add priority integer, add slot_token text,
    add run_group text collate "C", add tags jsonb`,

  `create table ${schema}.dacapo_additions (name text primary key, revision integer not null)`,

  // A row is its workflow's lock for claims under a limit, and has the lane that was served last at each priority.
  `create table ${schema}.dacapo_turns (workflow text collate "C" primary key, served jsonb not null default '{}')
    with (fillfactor = 20)`,

  // Changes to the counts are only ever added, so that no two writes wait for one counter. They are summed later.
  `create table ${schema}.dacapo_counts (runs bigint not null, workflow text collate "C" not null, status text not null)`,
  trigger(
    schema,
    "dacapo_count_added",
    `insert into ${schema}.dacapo_counts select count(*), workflow, status from added group by 2, 3;`,
  ),
  trigger(
    schema,
    "dacapo_count_removed",
    `insert into ${schema}.dacapo_counts select -count(*), workflow, status from removed group by 2, 3;`,
  ),
  trigger(
    schema,
    "dacapo_count_changed",
    `insert into ${schema}.dacapo_counts values (-1, old.workflow, old.status), (1, new.workflow, new.status);`,
  ),
  // For writers that do not count: a call of the first release's routines that waited out this upgrade, or a person.
  `create trigger count_changed after update of status on ${schema}.dacapo_runs for each row
    when (old.status <> new.status and current_setting('${COUNTS_ITSELF}', true) is distinct from 'on')
    execute function ${schema}.dacapo_count_changed()`,
  `create trigger count_added after insert on ${schema}.dacapo_runs referencing new table as added
    execute function ${schema}.dacapo_count_added()`,
  `create trigger count_removed after delete on ${schema}.dacapo_runs referencing old table as removed
    execute function ${schema}.dacapo_count_removed()`,

  `create table ${schema}.dacapo_tags (
    tag_hash bigint,
    created_at bigint,
    run_id text collate "C",
    primary key (tag_hash, created_at, run_id)
  )`,
  trigger(
    schema,
    "dacapo_index_tags",
    `if old.tags is not null then
      delete from ${schema}.dacapo_tags where ctid = any (array(
        select (select ctid from ${schema}.dacapo_tags
          where (tag_hash, created_at, run_id) = (${tagHash("key", "value")}, old.created_at, old.run_id))
        from jsonb_each_text(old.tags)));
    end if;
    insert into ${schema}.dacapo_tags
    select distinct ${tagHash("key", "value")}, new.created_at, new.run_id from jsonb_each_text(new.tags);`,
  ),
  ...Object.entries({
    tags_added: ["insert", "new.tags is not null"],
    tags_changed: ["update of tags", "old.tags is distinct from new.tags"],
    tags_removed: ["delete", "old.tags is not null"],
  }).map(
    ([name, [write, condition]]) => `create trigger ${name} after ${write} on ${schema}.dacapo_runs
      for each row when (${condition}) execute function ${schema}.dacapo_index_tags()`,
  ),

  `create table ${schema}.dacapo_rates (name text collate "C" primary key, next_at float8 not null) with (fillfactor = 50)`,

  `create table ${schema}.dacapo_streams (
    seq bigint,
    events integer not null,
    run_id text collate "C",
    body text not null,
    primary key (run_id, seq)
  )`,

  // Whoever may use the runs may use these, or workers that run under another role would stop in mid-deploy.
  `do $$ declare given record; begin
    for given in select privilege_type, case grantee when 0 then 'public' else grantee::regrole::text end as grantee
      from pg_class, aclexplode(coalesce(relacl, acldefault('r', relowner)))
      where reltype = pg_typeof(null::${schema}.dacapo_runs)
    loop
      execute format('grant %s on %s to %s', given.privilege_type,
        $names$${TABLES.map((table) => `${schema}.${table}`).join(", ")}$names$, given.grantee);
    end loop;
  end $$`,
];
