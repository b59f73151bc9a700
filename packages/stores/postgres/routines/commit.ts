import { hasLane } from "../migrations/indexes.ts";
import { countMoves, foldNowAndThen } from "./counts.ts";
import { NOW, writer } from "./templates.ts";

export const commit = (schema: string): string =>
  writer(
    schema,
    "dacapo_commit",
    "answer json; rewaited jsonb;",
    `with judged as materialized (
      select c.*, r.inbox_length, r.created_at, r.wait_names, r.workflow, r.status,
        case
          when r.run_id is null then
            case when (select true from ${schema}.dacapo_runs where run_id = c.run_id) then 'locked' else 'fenced' end
          when r.token is distinct from c.token then 'fenced'
          when c.events > 0 and r.log_length = c.seq + c.events then 'repeated'
          when r.log_length <> c.seq then 'fenced'
          when c.if_inbox_length <> r.inbox_length then 'inbox-grew'
          else 'committed'
        end as verdict
      from rows from (
        jsonb_to_recordset(calls) as ("runId" text, token text, position bigint, count integer, text text,
          "ifInboxLength" bigint, patch jsonb, release jsonb, "freedBytes" bigint)
      ) with ordinality c (run_id, token, seq, events, body, if_inbox_length, patch, release, freed_bytes, n)
      left join lateral (
        select run_id, token, log_length, inbox_length, created_at, wait_names, workflow, status
        from ${schema}.dacapo_runs where run_id = c.run_id for no key update skip locked
      ) r on true
    ), clock as materialized (
      -- Counting makes every lock precede the reading.
      select ${NOW} as now from (select count(*) from judged) locked
    ), updated as (
      update ${schema}.dacapo_runs r set
        log_length = r.log_length + j.events,
        updated_at = (select now from clock),
        status = coalesce(j.patch ->> 'status', r.status),
        holds_key = coalesce((j.patch -> 'holdsKey')::boolean, r.holds_key),
        inbox_open = coalesce((j.patch -> 'inboxOpen')::boolean, r.inbox_open),
        strikes = coalesce((j.patch -> 'strikes')::integer, r.strikes),
        waits = coalesce(j.patch ->> 'waits', r.waits),
        note = coalesce(j.patch ->> 'note', r.note),
        log_start = coalesce((j.patch -> 'logStart')::bigint, r.log_start),
        inbox_start = coalesce((j.patch -> 'inboxStart')::bigint, r.inbox_start),
        inbox_taken = coalesce((j.patch -> 'inboxTaken')::bigint, r.inbox_taken),
        wait_names = case when j.patch ? 'waitNames'
          then array(select jsonb_array_elements_text(j.patch -> 'waitNames')) else r.wait_names end,
        finished_at = case when j.patch ? 'finishedAt' then (j.patch ->> 'finishedAt')::bigint else r.finished_at end,
        ends_at = case when j.patch ? 'endsAt' then (j.patch ->> 'endsAt')::bigint else r.ends_at end,
        tags = case when j.patch ? 'tags' then nullif(j.patch -> 'tags', '{}') else r.tags end,
        untaken_bytes = case when j.freed_bytes is null then r.untaken_bytes
          else nullif(greatest(r.untaken_bytes - j.freed_bytes, 0), 0) end,
        slot_token = case when j.release is null then r.slot_token end,
        ready_by = case when j.release is null then r.ready_by when ${hasLane("r")} then (select now from clock) end,
        token = case when j.release is null then r.token end,
        owner = case when j.release is null then r.owner end,
        due_at = case when j.release is null then r.due_at
          when j.release ->> 'dueAt' = 'now' then (select now from clock)
          else (j.release ->> 'dueAt')::bigint end
      from judged j where j.verdict = 'committed' and r.run_id = j.run_id
    ), logged as (
      insert into ${schema}.dacapo_log (run_id, seq, events, body)
      select run_id, seq, events, body from judged where verdict = 'committed' and events > 0
    ), counted as (
      ${countMoves(schema, "(select * from judged where verdict = 'committed') j", "j.workflow", "j.status", "j.patch ->> 'status'")}
    )
    select json_build_array((select now from clock), array_agg(n), array_agg(verdict), array_agg(inbox_length)),
      jsonb_agg(jsonb_build_object('run_id', run_id, 'created_at', created_at, 'was', wait_names,
        'names', patch -> 'waitNames'))
        filter (where verdict = 'committed' and patch ? 'waitNames' and patch -> 'waitNames' <> to_jsonb(wait_names))
    into answer, rewaited from judged;

    if rewaited is not null then
      with changed as materialized (
        select c.run_id, c.created_at, hashtextextended(name, 0) as name_hash, bool_or(is_new) as added
        from jsonb_to_recordset(rewaited) c (run_id text, created_at bigint, was text[], names text[]),
          lateral (select unnest(c.was), false union all select unnest(c.names), true) named (name, is_new)
        group by 1, 2, 3 having bool_or(is_new) = bool_and(is_new)
      ), dropped as (
        delete from ${schema}.dacapo_waits where ctid = any (array(
          select (select ctid from ${schema}.dacapo_waits w
            where (w.name_hash, w.created_at, w.run_id) = (c.name_hash, c.created_at, c.run_id))
          from changed c where not c.added))
      )
      insert into ${schema}.dacapo_waits select name_hash, created_at, run_id from changed where added;
    end if;
    -- Never inside an application's transaction.
    if lock_ms = 0 then ${foldNowAndThen(schema, "jsonb_array_length(calls)")} end if;
    return answer;`,
  );
