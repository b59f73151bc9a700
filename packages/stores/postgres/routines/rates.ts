import { BY_INDEX, NOW } from "./templates.ts";

/** Answers each request with `[isReserved, at, now]`. Counters are locked in one order, so calls cannot deadlock. */
export const reserve = (schema: string): string => `
  create or replace function ${schema}.dacapo_reserve(requests jsonb, given_now bigint) returns json
  language plpgsql ${BY_INDEX} as $$
  declare answers json[] := '{}'; asked record; now_ms bigint; next_ms float8; at_ms float8; is_reserved boolean;
  begin
    insert into ${schema}.dacapo_rates as c select distinct r ->> 'name', 0 from jsonb_array_elements(requests) r order by 1
    on conflict (name) do update set next_at = c.next_at;
    now_ms := ${NOW};
    for asked in select * from jsonb_to_recordset(requests)
      as r (name text, "intervalMs" float8, "toleranceMs" float8, "aheadMs" float8)
    loop
      select greatest(next_at, now_ms) into next_ms from ${schema}.dacapo_rates where name = asked.name;
      at_ms := greatest(now_ms, next_ms - asked."toleranceMs");
      is_reserved := at_ms <= now_ms + asked."aheadMs";
      if is_reserved then
        update ${schema}.dacapo_rates set next_at = next_ms + asked."intervalMs" where name = asked.name;
      end if;
      answers := answers || json_build_array(is_reserved, at_ms, now_ms);
    end loop;
    return to_json(answers);
  end $$`;

export const dropIdleRates = (schema: string): string => `
  delete from ${schema}.dacapo_rates where name = any (array(
    select name from ${schema}.dacapo_rates, (select $1::bigint as given_now) given
    where next_at <= (select ${NOW}) limit 10000 for update of dacapo_rates skip locked))`;
