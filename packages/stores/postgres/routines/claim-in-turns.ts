import {
  dueOrder,
  endingDueAt,
  isNotReady,
  isReady,
  laneCount,
  laneOf,
  mayEnd,
  priorityOf,
} from "../migrations/indexes.ts";
import { claiming, nextDue } from "./claim-due.ts";
import { COUNTING } from "./counts.ts";
import { lockTurns, needsSlot } from "./slots.ts";
import { BY_INDEX, NOW } from "./templates.ts";

/** Timers that one claim moves into their lanes. More are left to the next, which is asked to come at once. */
const MADE_READY_MAX = 2000;

const IS_DUE = `${dueOrder("r")} <= due_by and (r.token is null or r.due_at + 1 <= now_ms + 1)`;
const LOCKED_IN_ORDER = (limit: string) => `order by ${dueOrder("r")} limit ${limit} for no key update skip locked`;
const HOLDS_SLOT = `concurrency is not null and ${needsSlot("r", "now_ms")}`;

/** The due runs of the workflow `name` that are in no lane's index: the plain ones, or those that belong in one. */
const unready = (schema: string, name: string, belongInLane: boolean) => `${schema}.dacapo_runs r
  where r.workflow = ${name} and ${isNotReady("r")} and ${laneCount("r")} = ${Number(belongInLane)} and ${IS_DUE}`;

const ready = (schema: string, name: string) =>
  `${schema}.dacapo_runs r where r.workflow = ${name} and ${isReady("r")}`;

const hasPlain = (schema: string, name: string) =>
  `(select true from ${unready(schema, name, false)} order by ${dueOrder("r")} limit 1) is not null`;

/** The highest priority under `below` at which the workflow has a ready run. */
const topPriority = (schema: string, name: string, below: string) => `(
  select ${priorityOf("r")} from ${ready(schema, name)} and ${priorityOf("r")} < ${below}
  order by ${priorityOf("r")} desc limit 1)`;

/**
 * Claims up to `wanted` runs of one workflow and priority, a run from each lane in turn, beginning after the lane that
 * was served last. The first round finds the lanes in their index, and later rounds go through those that gave a run.
 */
export const claimLanes = (schema: string): string => {
  const nextLane = (comparison: string) => `least(
    (select ${laneOf("r")} from ${ready(schema, "name")} and ${priorityOf("r")} = level and ${laneOf("r")} ${comparison}
      order by ${laneOf("r")} limit 1),
    case when has_plain and 0 ${comparison} then 0 end)`;
  return `create or replace function ${schema}.dacapo_claim_lanes(
      request jsonb, given_now bigint, now_ms bigint, due_by bigint, name text, level bigint, wanted bigint,
      out claimed json[], out is_full boolean
    ) language plpgsql ${BY_INDEX} set enable_sort = off as $$
    declare
      concurrency jsonb := request -> 'concurrency' -> name;
      has_plain boolean := level = 0 and ${hasPlain(schema, "name")};
      room bigint := ${schema}.dacapo_slots_free(name, null, concurrency -> 'total', now_ms, '');
      began bigint := (select served ->> level::text from ${schema}.dacapo_turns where workflow = name);
      lane bigint := coalesce(began, 9223372036854775807); last_served bigint; has_wrapped boolean := false;
      lanes bigint[] := '{}'; frees bigint[] := '{}'; free bigint; n integer := 0; is_first_round boolean := true;
      before integer;
    begin
      claimed := '{}';
      began := lane;
      is_full := room < wanted;
      while cardinality(claimed) < least(wanted, room) loop
        if is_first_round then
          if not has_wrapped then lane := ${nextLane("> lane")}; has_wrapped := lane is null;
            if has_wrapped then lane := ${nextLane(">= -9223372036854775808")}; end if;
          else lane := ${nextLane("> lane")};
          end if;
          if lane is null or (has_wrapped and lane > began) then is_first_round := false; continue; end if;
          free := ${schema}.dacapo_slots_free(name, lane, concurrency -> 'perGroup', now_ms, '');
        else
          n := n + 1;
          exit when n > cardinality(lanes);
          lane := lanes[n];
          free := frees[n];
        end if;
        if free <= 0 then is_full := true; continue; end if;

        before := cardinality(claimed);
        if level = 0 and lane = 0 then
          ${claiming(schema, `${unready(schema, "name", false)} ${LOCKED_IN_ORDER("1")}`, HOLDS_SLOT)}
        else
          ${claiming(
            schema,
            `${ready(schema, "name")} and ${priorityOf("r")} = level and ${laneOf("r")} = lane
            and ${IS_DUE} ${LOCKED_IN_ORDER("1")}`,
            HOLDS_SLOT,
          )}
        end if;
        if cardinality(claimed) > before then
          last_served := lane;
          lanes := lanes || lane;
          frees := frees || free - 1;
        end if;
      end loop;

      if last_served is not null then
        -- A priority with nothing left is forgotten, since there may be any number of them.
        update ${schema}.dacapo_turns set served = case
          when level = 0 or ${topPriority(schema, "name", "level + 1")} = level
          then served || jsonb_build_object(level::text, last_served) else served - level::text end
        where workflow = name;
      end if;
    end $$`;
};

/**
 * Goes down the priorities. At each, the workflows that have runs there share what is still wanted, in the order of
 * the request. A workflow with only plain runs and no limit takes no lock, and its share in one statement.
 */
export const claimInTurns = (schema: string): string => `
  create or replace function ${schema}.dacapo_claim_in_turns(request jsonb, given_now bigint) returns json
  language plpgsql ${BY_INDEX} set enable_sort = off as $$
  declare
    ${COUNTING}
    workflows text[] := array(select jsonb_array_elements_text(request -> 'workflows'));
    wanted bigint := request -> 'limit';
    now_ms bigint := ${NOW};
    due_by bigint := greatest(now_ms, (request ->> 'dueBy')::bigint);
    claimed json[] := '{}'; is_full boolean := false; has_more boolean := false;
    with_plain text[]; with_timers text[]; in_lanes text[]; level bigint := 2147483648; names text[]; going_on text[];
    flow text; share bigint; before integer; made_ready bigint; got record;
  begin
    select array_agg(w) filter (where has_plain), array_agg(w) filter (where has_timers),
      array_agg(w) filter (where has_timers or has_ready or has_plain and request -> 'concurrency' ? w)
    into with_plain, with_timers, in_lanes from (
      select w, ${hasPlain(schema, "w")} as has_plain, ${topPriority(schema, "w", "level")} is not null as has_ready,
        (select true from ${unready(schema, "w", true)} order by ${dueOrder("r")} limit 1) is not null as has_timers
      from unnest(workflows) w offset 0
    ) found;

    if in_lanes is not null then
      ${lockTurns(schema, "in_lanes")}
      now_ms := ${NOW};
      due_by := greatest(due_by, now_ms);
      foreach flow in array coalesce(with_timers, '{}') loop
        update ${schema}.dacapo_runs set ready_by = due_by where run_id = any (array(
          select run_id from ${unready(schema, "flow", true)} ${LOCKED_IN_ORDER(String(MADE_READY_MAX))}));
        get diagnostics made_ready = row_count;
        has_more := has_more or made_ready = ${MADE_READY_MAX};
      end loop;
      -- Runs that need no slot cannot wait in their lane, which may be full.
      foreach flow in array in_lanes loop
        continue when not request -> 'concurrency' ? flow;
        ${claiming(
          schema,
          `${schema}.dacapo_runs r
          where r.workflow = flow and ${mayEnd("r")} and ${endingDueAt("r")} <= now_ms order by ${endingDueAt("r")}
          limit wanted - cardinality(claimed) for no key update skip locked`,
          "false",
        )}
      end loop;
    end if;

    while cardinality(claimed) < wanted loop
      if in_lanes is null then
        exit when level = 0;
        level := 0;
        names := with_plain;
      else
        with tops as materialized (
          select w, n, greatest(case when w = any (in_lanes) then ${topPriority(schema, "w", "level")} end,
            case when level > 0 and w = any (with_plain) then 0 end) as top
          from unnest(workflows) with ordinality named (w, n)
        )
        select max(top), array_agg(w order by n) into level, names from tops where top = (select max(top) from tops);
        exit when level is null;
      end if;

      while cardinality(names) > 0 and cardinality(claimed) < wanted loop
        share := greatest(1, (wanted - cardinality(claimed)) / cardinality(names));
        going_on := '{}';
        foreach flow in array names loop
          before := cardinality(claimed);
          exit when before >= wanted;
          if flow = any (in_lanes) then
            got := ${schema}.dacapo_claim_lanes(request, given_now, now_ms, due_by, flow, level, share);
            claimed := claimed || got.claimed;
            is_full := is_full or got.is_full;
          else
            ${claiming(schema, `${unready(schema, "flow", false)} ${LOCKED_IN_ORDER("share")}`, "false")}
          end if;
          if cardinality(claimed) - before = share then going_on := going_on || flow; end if;
        end loop;
        names := going_on;
      end loop;
    end loop;

    return json_build_object('claimed', claimed, 'isFull', is_full, 'nextDueInMs',
      case when has_more or cardinality(claimed) >= wanted then 0 else ${nextDue(schema)} - now_ms end);
  end $$`;
