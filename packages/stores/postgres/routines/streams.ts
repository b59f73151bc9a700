import { reader, writer } from "./templates.ts";

/** Each call is for another run. The run's lock orders an append with a takeover. */
export const appendToStreams = (schema: string): string =>
  writer(
    schema,
    "dacapo_stream_append",
    "held text[]; answer json;",
    `held := array(
      select (select run_id from ${schema}.dacapo_runs where run_id = c ->> 'runId' for no key update skip locked)
      from jsonb_array_elements(calls) c);
    -- A statement of its own, whose snapshot has every append that was made before the locks were ours.
    with judged as materialized (
      select c.*, k.*, case
        when (select nonce = c.nonce and token = c.token from ${schema}.dacapo_runs where run_id = c.run_id) is not true
          then 'fenced'
        when held[c.n] is null then 'locked'
        when k.start = s.length then 'appended'
        when k.start + k.count = s.length then 'repeated'
        else 'fenced' end as verdict
      from rows from (jsonb_to_recordset(calls) as ("runId" text, nonce text, token text, chunk jsonb))
          with ordinality c (run_id, nonce, token, chunk, n),
        jsonb_to_record(c.chunk) k (start bigint, count integer, text text),
        lateral (select coalesce((select seq + events from ${schema}.dacapo_streams where run_id = c.run_id
          order by seq desc limit 1), 0) as length offset 0) s
    ), appended as (
      insert into ${schema}.dacapo_streams select start, count, run_id, text from judged where verdict = 'appended'
    )
    select json_agg(verdict order by n) into answer from judged;
    return answer;`,
  );

/** `n` counts the requests from 1. One with no `from` asks for the last chunk. */
export const readStreams = (schema: string): string =>
  reader(
    schema,
    "dacapo_stream_read(requests jsonb) returns table (n integer, seq float8, events integer, body text)",
    `select q.n::integer, found.*
    from rows from (jsonb_to_recordset(requests) as ("runId" text, nonce text, "from" bigint, "limit" bigint))
      with ordinality q (run_id, nonce, position, most, n), lateral (
      select seq::float8, events, body from ${schema}.dacapo_streams s
      where run_id = q.run_id and seq + events > coalesce(q.position, 0) and seq >= coalesce(
          (select seq from ${schema}.dacapo_streams
            where run_id = q.run_id and seq <= coalesce(q.position, ${Number.MAX_SAFE_INTEGER}) order by seq desc limit 1), 0)
        and q.nonce = (select nonce from ${schema}.dacapo_runs where run_id = q.run_id)
      order by s.seq limit q.most
    ) found`,
  );
