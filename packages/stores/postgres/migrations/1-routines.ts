// The contract as functions, so that a group of calls is one statement and one trip. A function keeps its plans in
// the server, behind a pooler too, and carries planner settings that no session has to be given.

/** Plans are kept, so they must be right at any size of table, whatever its statistics said when they were made. */
const BY_INDEX = `set plan_cache_mode = force_generic_plan set jit = off set enable_seqscan = off
  set enable_bitmapscan = off set enable_hashjoin = off set enable_mergejoin = off`;

const NOW = "coalesce(given_now, floor(date_part('epoch', clock_timestamp()) * 1000)::bigint)";

/**
 * Takes an array of calls, and answers each. With `lock_ms` 0 it passes over a run that another transaction holds,
 * and answers "locked". Otherwise there is one call, which waits that long, or for null as long as the session does.
 */
const writer = (schema: string, name: string, declarations: string, body: string) => `
  create function ${schema}.${name}(calls jsonb, given_now bigint, lock_ms integer) returns json
  language plpgsql ${BY_INDEX} as $$
  declare ${declarations}
  begin
    if lock_ms is distinct from 0 then
      if lock_ms > 0 then perform set_config('lock_timeout', lock_ms::text, true); end if;
      perform from ${schema}.dacapo_runs where run_id = calls -> 0 ->> 'runId' for no key update;
    end if;
    ${body}
  end $$`;

const commit = (schema: string) =>
  writer(
    schema,
    "dacapo_commit",
    "answer json; rewaited jsonb;",
    `with judged as materialized (
      select c.*, r.inbox_length, r.created_at, r.wait_names,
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
          "ifInboxLength" bigint, patch jsonb, release jsonb)
      ) with ordinality c (run_id, token, seq, events, body, if_inbox_length, patch, release, n)
      left join lateral (
        select run_id, token, log_length, inbox_length, created_at, wait_names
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
        token = case when j.release is null then r.token end,
        owner = case when j.release is null then r.owner end,
        due_at = case when j.release is null then r.due_at
          when j.release ->> 'dueAt' = 'now' then (select now from clock)
          else (j.release ->> 'dueAt')::bigint end
      from judged j where j.verdict = 'committed' and r.run_id = j.run_id
    ), logged as (
      insert into ${schema}.dacapo_log (run_id, seq, events, body)
      select run_id, seq, events, body from judged where verdict = 'committed' and events > 0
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
    return answer;`,
  );

/**
 * The commit of most steps, which only adds events, at about half the cost. It answers for those that it applied.
 * Any other, whether locked, fenced or repeated, is left untouched for `dacapo_commit` to judge.
 */
const extend = (schema: string) => `
  create function ${schema}.dacapo_extend(
    ids text[], tokens text[], positions float8[], counts integer[], bodies text[], given_now bigint
  ) returns table (n integer, inbox_length float8, now float8) language plpgsql ${BY_INDEX} as $$
  #variable_conflict use_column
  begin
    return query with updated as (
      update ${schema}.dacapo_runs r set log_length = r.log_length + c.events, updated_at = ${NOW}
      from unnest(ids, tokens, positions, counts, bodies) with ordinality c (run_id, token, seq, events, body, n)
      where r.ctid = (
        select ctid from ${schema}.dacapo_runs
        where run_id = c.run_id and token = c.token and log_length = c.seq for no key update skip locked
      )
      returning c.*, r.inbox_length, r.updated_at
    ), logged as (
      insert into ${schema}.dacapo_log (run_id, seq, events, body) select run_id, seq, events, body from updated
    )
    select n::integer, inbox_length::float8, updated_at::float8 from updated;
  end $$`;

/** The log and inbox of the short run `r`, for its new holder. A long text is left out, and the caller then reads. */
const whole = (schema: string) => {
  const body = "case when octet_length(body) <= 4096 then body end";
  return `case when r.log_length + r.inbox_length <= 32 then json_build_array(
    array(select json_build_array(seq, events, ${body}) from ${schema}.dacapo_log where run_id = r.run_id),
    case when r.inbox_length > 0 then array(
      select json_build_array(seq, arrived_at, entry_id, ${body}) from ${schema}.dacapo_inbox where run_id = r.run_id
    ) end) end`;
};

/**
 * Creates, claims, or both. A call has `lease` if it claims, and `fresh` or, for a restored run, `row` if it may
 * create. Fresh runs are inserted together and answered by the time alone; the loop judges all the other calls.
 */
const start = (schema: string) =>
  writer(
    schema,
    "dacapo_start",
    `answers json[] := '{}'; item jsonb; lease jsonb; r ${schema}.dacapo_runs; holder ${schema}.dacapo_runs;
    is_new boolean; claims boolean; now_ms bigint; due_since bigint; born bigint[]; born_ms bigint;`,
    `-- An insert cannot pass over a rival that is not committed. It can only give up soon.
    if lock_ms = 0 then perform set_config('lock_timeout', '5', true); end if;
    if calls @> '[{"fresh": {}}]' then
      born_ms := ${NOW};
      with wanted as materialized (
        select distinct on (c.run_id) c.run_id, c.n, f.*, l.*
        from rows from (jsonb_to_recordset(calls) as ("runId" text, fresh jsonb, lease jsonb))
            with ordinality c (run_id, fresh, lease, n),
          jsonb_to_record(c.fresh) f (workflow text, nonce text, key text, note text, count integer, text text),
          jsonb_to_record(coalesce(c.lease, '{}')) l (token text, owner text, "leaseMs" bigint)
        where c.fresh is not null and (select true from ${schema}.dacapo_runs where run_id = c.run_id) is null
          and (f.key is null or (select true from ${schema}.dacapo_runs where run_key = f.key and holds_key) is null)
        order by c.run_id, c.n
      ), inserted as (
        insert into ${schema}.dacapo_runs (
          created_at, updated_at, due_at, log_start, log_length, inbox_start, inbox_length, inbox_taken, strikes,
          holds_key, inbox_open, run_id, workflow, status, token, run_key, nonce, owner, wait_names, waits, note
        )
        select born_ms, born_ms, born_ms + coalesce("leaseMs", 0), 0, count, 0, 0, 0, 0, key is not null, true, run_id,
          workflow, case when token is null then 'pending' else 'running' end, token, key, nonce, owner, '{}', '', note
        from wanted on conflict do nothing returning run_id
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
        if not item ? 'inbox' then r.created_at := now_ms; r.due_at := now_ms; end if;
        if r.holds_key then
          select * into holder from ${schema}.dacapo_runs where run_key = r.run_key and holds_key;
          if found then answers := answers || json_build_object('row', holder); continue; end if;
        end if;
      end if;

      due_since := r.due_at;
      claims := coalesce(r.workflow = lease ->> 'workflow' and (r.due_at <= now_ms or case
        when r.token is null then r.finished_at is null
        else r.token = lease ->> 'token' or (lease -> 'steal')::boolean end), false);
      if claims then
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
          due_at = r.due_at, updated_at = now_ms
        where run_id = r.run_id;
      end if;
      answers := answers || json_build_object('row', r, 'created', is_new, 'claimed', claims, 'dueSince', due_since,
        'whole', case when claims then ${whole(schema)} end);
    end loop;
    return to_json(answers);`,
  );

/** Appends, renews or removes, by each call's `kind`. */
const amend = (schema: string) =>
  writer(
    schema,
    "dacapo_amend",
    `answers text[] := '{}'; answer text; item jsonb; guard jsonb; patch jsonb; r ${schema}.dacapo_runs;
    guard_fails boolean; now_ms bigint; name text;`,
    `for n in 0 .. jsonb_array_length(calls) - 1 loop
      item := calls -> n;
      select * into r from ${schema}.dacapo_runs where run_id = item ->> 'runId' for no key update skip locked;
      if not found then
        perform from ${schema}.dacapo_runs where run_id = item ->> 'runId';
        answers := answers || case when found then 'locked' else 'missing' end;
        continue;
      end if;
      now_ms := ${NOW};
      guard := item -> 'guard';
      guard_fails := coalesce(guard ->> 'nonce' <> r.nonce or guard ->> 'waits' <> r.waits
        or (guard -> 'logLength')::bigint <> r.log_length or (guard -> 'inboxLength')::bigint <> r.inbox_length, false);

      case item ->> 'kind'
      when 'append' then
        answer := case
          when not r.inbox_open and (item -> 'evenIfClosed')::boolean is not true then 'closed'
          when guard_fails then 'changed'
          when now_ms >= (item ->> 'before')::bigint then 'late'
          when r.inbox_length - r.inbox_taken >= (item ->> 'untakenMax')::bigint then 'full'
          else 'accepted' end;
        if answer = 'accepted' then
          patch := item -> 'patch';
          with inserted as (
            insert into ${schema}.dacapo_inbox (run_id, seq, arrived_at, entry_id, body)
            values (r.run_id, r.inbox_length, now_ms, item ->> 'id', item ->> 'body')
            on conflict (entry_id, run_id) do nothing returning seq
          )
          update ${schema}.dacapo_runs set
            inbox_length = inbox_length + 1,
            updated_at = now_ms,
            due_at = case when token is null then least(due_at, now_ms) else due_at end,
            status = coalesce(patch ->> 'status', status),
            inbox_open = coalesce((patch -> 'inboxOpen')::boolean, inbox_open),
            strikes = coalesce((patch -> 'strikes')::integer, strikes),
            note = coalesce(patch ->> 'note', note),
            finished_at = case when patch ? 'finishedAt' then (patch ->> 'finishedAt')::bigint else finished_at end
          where run_id = r.run_id and exists (select from inserted);
          if not found then answer := 'duplicate'; end if;
        else
          perform from ${schema}.dacapo_inbox where entry_id = item ->> 'id' and run_id = r.run_id;
          if found then answer := 'duplicate'; end if;
        end if;
      when 'renew' then
        answer := case when r.token = item ->> 'token' then 'accepted' else 'changed' end;
        if answer = 'accepted' then
          update ${schema}.dacapo_runs set due_at = now_ms + (item -> 'leaseMs')::bigint where run_id = r.run_id;
        end if;
      when 'remove' then
        answer := case when r.finished_at is null or guard_fails then 'changed' else 'accepted' end;
        if answer = 'accepted' then
          delete from ${schema}.dacapo_log where run_id = r.run_id;
          delete from ${schema}.dacapo_inbox where run_id = r.run_id;
          foreach name in array r.wait_names loop
            delete from ${schema}.dacapo_waits
            where (name_hash, created_at, run_id) = (hashtextextended(name, 0), r.created_at, r.run_id);
          end loop;
          delete from ${schema}.dacapo_runs where run_id = r.run_id;
        end if;
      end case;
      answers := answers || answer;
    end loop;
    return to_json(answers);`,
  );

// Each workflow first gets its share of the longest due, found without locking. Where locked runs leave a share
// unfilled, a second round offers the rest to all.
const claimDue = (schema: string) => `
  create function ${schema}.dacapo_claim_due(request jsonb, given_now bigint) returns json
  language plpgsql ${BY_INDEX} set enable_sort = off as $$
  declare
    workflows text[] := array(select jsonb_array_elements_text(request -> 'workflows'));
    wanted bigint := request -> 'limit';
    now_ms bigint := ${NOW};
    horizon bigint := greatest(now_ms, (request ->> 'dueBy')::bigint);
    claimed json[] := '{}'; names text[]; shares bigint[]; seen bigint; next_due bigint;
  begin
    names := workflows;
    shares := array[wanted];
    if cardinality(workflows) <> 1 then
      select array_agg(name), array_agg(runs), sum(runs) into names, shares, seen from (
        select name, count(*) as runs from (
          select name from unnest(workflows) name, lateral (
            select due_at from ${schema}.dacapo_runs
            where workflow = name and due_at <= horizon and (token is null or due_at <= now_ms)
            order by due_at limit wanted
          ) due order by due_at limit wanted
        ) longest_due group by name
      ) by_workflow;
    end if;

    for round in 1 .. 2 loop
      for n in 1 .. coalesce(cardinality(names), 0) loop
        with due as materialized (
          select run_id, due_at from ${schema}.dacapo_runs
          where workflow = names[n] and due_at <= horizon and (token is null or due_at <= now_ms)
          order by due_at limit least(shares[n], wanted - cardinality(claimed)) for no key update skip locked
        ), clock as materialized (
          select ${NOW} as now from (select count(*) from due) locked
        ), taken as (
          update ${schema}.dacapo_runs r set
            strikes = r.strikes + coalesce((r.token <> request ->> 'token')::integer, 0),
            status = case when r.finished_at is null and r.status <> 'blocked' then 'running' else r.status end,
            token = request ->> 'token',
            owner = request ->> 'owner',
            due_at = (select now from clock) + (request -> 'leaseMs')::bigint,
            updated_at = (select now from clock)
          from due where r.run_id = due.run_id
          returning json_build_object('row', r, 'dueSince', due.due_at, 'whole', ${whole(schema)}) as answer
        )
        select claimed || array_agg(answer) into claimed from taken;
      end loop;
      exit when cardinality(claimed) >= coalesce(seen, 0);
      names := workflows;
      shares := '{}';
    end loop;

    -- Runs that are due and were passed over are left out, or a poller would spin for as long as they are locked.
    next_due := now_ms;
    if cardinality(claimed) < wanted then
      select min((select due_at from ${schema}.dacapo_runs where workflow = name and due_at > now_ms
        order by due_at limit 1))
      into next_due from unnest(workflows) name;
    end if;
    return json_build_object('claimed', claimed, 'nextDueInMs', next_due - now_ms);
  end $$`;

const reader = (schema: string, signature: string, query: string) => `
  create function ${schema}.${signature} language plpgsql stable ${BY_INDEX} as $$
  #variable_conflict use_column
  begin return query ${query}; end $$`;

const get = (schema: string) =>
  reader(
    schema,
    "dacapo_get(ids jsonb) returns table (answer json)",
    `select (select to_json(r) from ${schema}.dacapo_runs r where run_id = id) from jsonb_array_elements_text(ids) id`,
  );

const getByKey = (schema: string) =>
  reader(
    schema,
    "dacapo_get_by_key(wanted text) returns table (answer json)",
    `select to_json(r) from ${schema}.dacapo_runs r where run_key = wanted and holds_key`,
  );

/** `n` counts the requests from 1. `figure` is a chunk's count of events, or the time of an entry, which has an id. */
const read = (schema: string) =>
  reader(
    schema,
    "dacapo_read(requests jsonb) returns table (n integer, seq float8, figure float8, id text, body text)",
    `select q.n::integer, found.*
    from rows from (
      jsonb_to_recordset(requests) as ("runId" text, "logFrom" bigint, "inboxFrom" bigint, "inboxTo" bigint)
    ) with ordinality q (run_id, log_from, inbox_from, inbox_to, n), lateral (
      (select seq::float8, events::float8, null::text collate "default", body from ${schema}.dacapo_log l
        where q.log_from is not null and run_id = q.run_id and seq + events > q.log_from and seq >= coalesce(
          (select seq from ${schema}.dacapo_log where run_id = q.run_id and seq <= q.log_from
            order by seq desc limit 1), 0)
        order by l.seq)
      union all
      (select seq::float8, arrived_at::float8, entry_id collate "default", body from ${schema}.dacapo_inbox i
        where run_id = q.run_id and seq >= q.inbox_from and seq < coalesce(q.inbox_to, 9007199254740991)
        order by i.seq)
    ) found`,
  );

export const routines = (schema: string): string[] =>
  [commit, extend, start, amend, claimDue, get, getByKey, read].map((routine) => routine(schema));
