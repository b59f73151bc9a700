import { hasLane, laneOf } from "../migrations/indexes.ts";
import { countMove } from "./counts.ts";
import { lockTurns, needsSlot } from "./slots.ts";
import { NOW, whole, writer } from "./templates.ts";

/**
 * Creates, claims, or both. A call has `lease` if it claims, and `fresh` or, for any other run, `row` if it may
 * create. Fresh runs are inserted together and answered by the time alone; the loop judges all the other calls.
 */
export const start = (schema: string): string =>
  writer(
    schema,
    "dacapo_start",
    `answers json[] := '{}'; item jsonb; lease jsonb; r ${schema}.dacapo_runs; holder ${schema}.dacapo_runs;
    is_new boolean; claims boolean; now_ms bigint; due_since bigint; was text; born bigint[]; born_ms bigint;
    limited text[]; concurrency jsonb; is_repeat boolean; takes_slot boolean; is_full boolean;`,
    `if calls @> '[{"lease": {"concurrency": {}}}]' then
      limited := array(select c -> 'lease' ->> 'workflow' from jsonb_array_elements(calls) c
        where c -> 'lease' ? 'concurrency');
      ${lockTurns(schema, "limited")}
    end if;
    -- An insert cannot pass over a rival that is not committed. It can only give up soon.
    if lock_ms = 0 then perform set_config('lock_timeout', '5', true); end if;
    if calls @> '[{"fresh": {}}]' then
      born_ms := ${NOW};
      with wanted as materialized (
        select distinct on (c.run_id) c.run_id, c.n, f.*, l.*
        from rows from (jsonb_to_recordset(calls) as ("runId" text, fresh jsonb, lease jsonb))
            with ordinality c (run_id, fresh, lease, n),
          jsonb_to_record(c.fresh) f (workflow text, nonce text, key text, note text, count integer, text text,
            "group" text, priority integer, "endsAt" bigint, tags jsonb, status text, "createdAt" bigint, "dueAt" bigint),
          jsonb_to_record(coalesce(c.lease, '{}')) l (token text, owner text, "leaseMs" bigint)
        where c.fresh is not null and (select true from ${schema}.dacapo_runs where run_id = c.run_id) is null
          and (f.key is null or (select true from ${schema}.dacapo_runs where run_key = f.key and holds_key) is null)
        order by c.run_id, c.n
      ), inserted as (
        insert into ${schema}.dacapo_runs (
          created_at, updated_at, due_at, log_start, log_length, inbox_start, inbox_length, inbox_taken, strikes,
          holds_key, inbox_open, run_id, workflow, status, token, run_key, nonce, owner, wait_names, waits, note,
          run_group, priority, ends_at, tags, ready_by
        )
        select coalesce("createdAt", born_ms), born_ms, coalesce(born_ms + "leaseMs", "dueAt", born_ms), 0, count, 0, 0,
          0, 0, key is not null, true, run_id, workflow, case when token is null then coalesce(status, 'pending') else 'running' end,
          token, key, nonce, owner, '{}', '', note, "group", nullif(priority, 0), "endsAt", nullif(tags, '{}'),
          case when "group" is not null or priority <> 0 then born_ms end
        from wanted order by wanted.n on conflict do nothing returning run_id
      ), fresh as materialized (
        select * from wanted where run_id = any (array(select run_id from inserted))
      ), logged as (
        insert into ${schema}.dacapo_log (run_id, seq, events, body) select run_id, 0, count, text from fresh
      )
      select array_agg(fresh.n) into born from fresh;
      if cardinality(born) = jsonb_array_length(calls) then
        return to_json(array_fill(born_ms, array[cardinality(born)]));
      end if;
    end if;

    for n in 0 .. jsonb_array_length(calls) - 1 loop
      if n + 1 = any (born) then answers := answers || to_json(born_ms); continue; end if;
      item := calls -> n;
      lease := item -> 'lease';
      select * into r from ${schema}.dacapo_runs where run_id = item ->> 'runId';
      is_new := not found;
      if not is_new and lease is not null then
        select * into r from ${schema}.dacapo_runs where run_id = r.run_id for no key update skip locked;
        if not found then answers := answers || '"locked"'::json; continue; end if;
      end if;
      now_ms := ${NOW};

      if is_new then
        if item ? 'fresh' then
          select * into holder from ${schema}.dacapo_runs where run_key = item -> 'fresh' ->> 'key' and holds_key;
          answers := answers || case when found then json_build_object('row', holder) else '"locked"'::json end;
          continue;
        end if;
        if not item ? 'row' then answers := answers || '"missing"'::json; continue; end if;
        r := jsonb_populate_record(r, item -> 'row');
        r.updated_at := now_ms;
        if ${hasLane("r")} then r.ready_by := now_ms; end if;
        if not item ? 'inbox' then r.created_at := now_ms; r.due_at := now_ms; end if;
        if r.holds_key then
          select * into holder from ${schema}.dacapo_runs where run_key = r.run_key and holds_key;
          if found then answers := answers || json_build_object('row', holder); continue; end if;
        end if;
      end if;

      due_since := r.due_at;
      was := r.status;
      claims := coalesce(r.workflow = lease ->> 'workflow' and (r.due_at <= now_ms or case
        when lease ? 'ifDue' then r.token = lease ->> 'token'
        when r.token is null then r.finished_at is null
        else r.token = lease ->> 'token' or (lease -> 'steal')::boolean end), false);
      concurrency := lease -> 'concurrency';
      is_repeat := coalesce(r.token = lease ->> 'token' and r.due_at > now_ms, false);
      takes_slot := claims and concurrency is not null and ${needsSlot("r", "now_ms")};
      is_full := false;
      if takes_slot and not is_repeat then
        is_full := ${schema}.dacapo_slots_free(r.workflow, null, concurrency -> 'total', now_ms, r.run_id) <= 0
          or ${schema}.dacapo_slots_free(r.workflow, ${laneOf("r")}, concurrency -> 'perGroup', now_ms, r.run_id) <= 0;
        claims := not is_full;
      end if;
      if claims then
        if not is_repeat then r.slot_token := case when takes_slot then lease ->> 'token' end; end if;
        r.ready_by := null;
        if r.token <> lease ->> 'token' then r.strikes := r.strikes + 1; end if;
        if r.finished_at is null and r.status <> 'blocked' then r.status := 'running'; end if;
        r.token := lease ->> 'token';
        r.owner := lease ->> 'owner';
        r.due_at := now_ms + (lease -> 'leaseMs')::bigint;
        r.updated_at := now_ms;
      end if;

      if is_new then
        with inserted as (insert into ${schema}.dacapo_runs values (r.*) on conflict do nothing returning run_id)
        insert into ${schema}.dacapo_log (run_id, seq, events, body)
        select run_id, c.start, c.count, c.text
        from inserted, jsonb_to_recordset(item -> 'log') c (start bigint, count integer, text text);
        if not found then answers := answers || '"locked"'::json; continue; end if;
        if item ? 'inbox' then
          insert into ${schema}.dacapo_inbox (run_id, seq, arrived_at, entry_id, body)
          select r.run_id, e.* from jsonb_to_recordset(item -> 'inbox') e (index bigint, at bigint, id text, body text);
          insert into ${schema}.dacapo_waits
          select distinct hashtextextended(name, 0), r.created_at, r.run_id from unnest(r.wait_names) name;
        end if;
      elsif claims then
        update ${schema}.dacapo_runs set strikes = r.strikes, status = r.status, token = r.token, owner = r.owner,
          due_at = r.due_at, updated_at = now_ms, slot_token = r.slot_token, ready_by = null
        where run_id = r.run_id;
        ${countMove(schema, "was", "r.status")}
      end if;
      answers := answers || json_build_object('row', r, 'created', is_new, 'claimed', claims, 'dueSince', due_since,
        'isFull', is_full, 'whole', case when claims then ${whole(schema)} end);
    end loop;
    return to_json(answers);`,
  );
