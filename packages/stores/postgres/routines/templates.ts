import { COUNTING } from "./counts.ts";

// What the routines have in common.

/** Plans are kept, so they must be right at any size of table, whatever its statistics said when they were made. */
export const BY_INDEX = `set plan_cache_mode = force_generic_plan set jit = off set enable_seqscan = off
  set enable_bitmapscan = off set enable_hashjoin = off set enable_mergejoin = off`;

export const NOW = "coalesce(given_now, floor(date_part('epoch', clock_timestamp()) * 1000)::bigint)";

/**
 * Takes an array of calls, and answers each. With `lock_ms` 0 it passes over a run that another transaction holds,
 * and answers "locked". Otherwise there is one call, which waits that long, or for null as long as the session does.
 */
export const writer = (schema: string, name: string, declarations: string, body: string): string => `
  create or replace function ${schema}.${name}(calls jsonb, given_now bigint, lock_ms integer) returns json
  language plpgsql ${BY_INDEX} as $$
  declare ${COUNTING} ${declarations}
  begin
    if lock_ms is distinct from 0 then
      if lock_ms > 0 then perform set_config('lock_timeout', lock_ms::text, true); end if;
      perform from ${schema}.dacapo_runs where run_id = calls -> 0 ->> 'runId' for no key update;
    end if;
    ${body}
  end $$`;

export const reader = (schema: string, signature: string, query: string): string => `
  create or replace function ${schema}.${signature} language plpgsql stable ${BY_INDEX} as $$
  #variable_conflict use_column
  begin return query ${query}; end $$`;

/** The log and inbox of the short run `r`, for its new holder. A long text is left out, and the caller then reads. */
export const whole = (schema: string): string => {
  const body = "case when octet_length(body) <= 4096 then body end";
  return `case when r.log_length + r.inbox_length <= 32 then json_build_array(
    array(select json_build_array(seq, events, ${body}) from ${schema}.dacapo_log where run_id = r.run_id),
    case when r.inbox_length > 0 then array(
      select json_build_array(seq, arrived_at, entry_id, ${body}) from ${schema}.dacapo_inbox where run_id = r.run_id
    ) end) end`;
};
