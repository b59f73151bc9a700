import { reader } from "./templates.ts";

export const get = (schema: string): string =>
  reader(
    schema,
    "dacapo_get(ids jsonb) returns table (answer json)",
    `select (select to_json(r) from ${schema}.dacapo_runs r where run_id = id) from jsonb_array_elements_text(ids) id`,
  );

export const getByKey = (schema: string): string =>
  reader(
    schema,
    "dacapo_get_by_key(wanted text) returns table (answer json)",
    `select to_json(r) from ${schema}.dacapo_runs r where run_key = wanted and holds_key`,
  );

/** `n` counts the requests from 1. `figure` is a chunk's count of events, or the time of an entry, which has an id. */
export const read = (schema: string): string =>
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
