import { laneOf } from "../migrations/indexes.ts";
import { BY_INDEX } from "./templates.ts";

export const needsSlot = (r: string, now: string): string =>
  `(${r}.finished_at is null and (${r}.ends_at <= ${now}) is not true)`;

/**
 * Makes claims for these workflows go one at a time, until the transaction ends. It writes the row, so that under
 * snapshot isolation a claimer that had to wait fails, where it would otherwise count slots as they were before.
 */
export const lockTurns = (schema: string, workflows: string): string => `
  insert into ${schema}.dacapo_turns as t (workflow) select distinct unnest(${workflows}) order by 1
  on conflict (workflow) do update set served = t.served;`;

/**
 * How many slots of a lane, or for a null lane of the whole workflow, are left by runs other than `but`. A lease that
 * has ended still counts while its run is locked: a renewal that came in time may be about to commit.
 */
export const slotsFree = (schema: string): string => {
  const count = (ofLane: string) => `select count(*) into taken from ${schema}.dacapo_runs r
    where r.workflow = name and r.slot_token is not null ${ofLane} and r.run_id <> but and case when r.due_at > now_ms then true
      else not exists (
        select from ${schema}.dacapo_runs l where l.run_id = r.run_id and l.due_at + 1 <= now_ms + 1
        for no key update skip locked
      ) end;`;
  return `create or replace function ${schema}.dacapo_slots_free(
      name text, lane bigint, slots jsonb, now_ms bigint, but text
    ) returns bigint language plpgsql ${BY_INDEX} as $$
    declare taken bigint;
    begin
      if slots is null then return ${Number.MAX_SAFE_INTEGER}; end if;
      if lane is null then ${count("")} else ${count(`and ${laneOf("r")} = lane`)} end if;
      return slots::bigint - taken;
    end $$`;
};
