import { ALL_FIELDS, type Field } from "../../shared/fields.ts";
import { COUNTING, countMoves } from "./counts.ts";
import { BY_INDEX, NOW, whole } from "./templates.ts";

function asText({ name, column, kind }: Field): string {
  if (kind === "names") return `to_json(r.${column})::text`;
  return kind === "flag" && name !== "holdsSlot" ? `r.${column}::integer::text` : `r.${column}::text`;
}

/** In the order of `ALL_FIELDS`. The server writes this in a third of the time that it takes for an object. */
const ROW_AS_TEXTS = `array[${ALL_FIELDS.map(asText).join(", ")}]`;

/** Claims for `request` the runs that `due`, a query from its `from` on, locks, and adds them to `claimed`, longest due first. */
export const claiming = (schema: string, due: string, holdsSlot: string, row = ROW_AS_TEXTS): string => `
  with due as materialized (select run_id, due_at, status from ${due}), clock as materialized (
    select ${NOW} as now from (select count(*) from due) locked
  ), taken as (
    update ${schema}.dacapo_runs r set
      strikes = r.strikes + coalesce((r.token <> request ->> 'token')::integer, 0),
      status = case when r.finished_at is null and r.status <> 'blocked' then 'running' else r.status end,
      token = request ->> 'token',
      owner = request ->> 'owner',
      due_at = (select now from clock) + (request -> 'leaseMs')::bigint,
      updated_at = (select now from clock),
      slot_token = case when ${holdsSlot} then request ->> 'token' end,
      ready_by = null
    -- Not by ctid: the version that was locked may be newer than this statement's snapshot.
    from due where r.run_id = due.run_id
    returning due.due_at, r.workflow, due.status as was, r.status,
      json_build_object('row', ${row}, 'dueSince', due.due_at, 'whole', ${whole(schema)}) as answer
  ), counted as (${countMoves(schema, "taken", "taken.workflow", "taken.was", "taken.status")})
  select claimed || array_agg(answer order by taken.due_at) into claimed from taken;`;

/** When a run of `workflows` next falls due. One that was passed over does not count, or a poller would spin. */
export const nextDue = (schema: string): string => `(
  select min((select due_at from ${schema}.dacapo_runs where workflow = name and due_at > now_ms order by due_at limit 1))
  from unnest(workflows) name)`;

// Each workflow first gets its share of the longest due, found without locking. Where locked runs leave a share
// unfilled, a second round offers the rest to all.
export const claimDue = (schema: string): string => `
  create or replace function ${schema}.dacapo_claim_due(request jsonb, given_now bigint) returns json
  language plpgsql ${BY_INDEX} set enable_sort = off as $$
  declare
    ${COUNTING}
    workflows text[] := array(select jsonb_array_elements_text(request -> 'workflows'));
    wanted bigint := request -> 'limit';
    now_ms bigint := ${NOW};
    due_by bigint := greatest(now_ms, (request ->> 'dueBy')::bigint);
    claimed json[] := '{}'; names text[]; shares bigint[]; seen bigint;
  begin
    names := workflows;
    shares := array[wanted];
    if cardinality(workflows) <> 1 then
      select array_agg(name), array_agg(runs), sum(runs) into names, shares, seen from (
        select name, count(*) as runs from (
          select name from unnest(workflows) name, lateral (
            select due_at from ${schema}.dacapo_runs
            where workflow = name and due_at <= due_by and (token is null or due_at <= now_ms)
            order by due_at limit wanted
          ) due order by due_at limit wanted
        ) longest_due group by name
      ) by_workflow;
    end if;

    for round in 1 .. 2 loop
      for n in 1 .. coalesce(cardinality(names), 0) loop
        ${claiming(
          schema,
          `${schema}.dacapo_runs
          where workflow = names[n] and due_at <= due_by and (token is null or due_at <= now_ms)
          order by due_at limit least(shares[n], wanted - cardinality(claimed)) for no key update skip locked`,
          "false",
          "r",
        )}
      end loop;
      exit when cardinality(claimed) >= coalesce(seen, 0);
      names := workflows;
      shares := '{}';
    end loop;

    return json_build_object('claimed', claimed,
      'nextDueInMs', case when cardinality(claimed) < wanted then ${nextDue(schema)} - now_ms else 0 end);
  end $$`;
