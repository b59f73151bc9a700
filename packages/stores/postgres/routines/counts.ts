import { COUNTS_ITSELF } from "../migrations/features.ts";

/** A declaration for each routine that sets a status. It keeps the trigger from counting the same again. */
export const COUNTING = `counting text := set_config('${COUNTS_ITSELF}', 'on', true);`;

/**
 * Counts the runs in `from` whose status went from `was` to `is`. Each routine that sets a status calls this, once for
 * all its runs: a trigger would cost as much for each run as the rest of its write.
 */
export const countMoves = (schema: string, from: string, workflow: string, was: string, is: string): string => `
  insert into ${schema}.dacapo_counts select sum(moved.runs), ${workflow}, moved.status
  from ${from}, lateral (values (-1, ${was}), (1, ${is})) moved (runs, status) where ${was} <> ${is} group by 2, 3`;

/** As `countMoves`, for the one row `r`. */
export const countMove = (schema: string, was: string, is: string): string => `
  if ${was} <> ${is} then
    insert into ${schema}.dacapo_counts values (-1, r.workflow, ${was}), (1, r.workflow, ${is});
  end if;`;

/** Replaces the changes to the counts by their sums. One caller at a time, and none waits. */
export const foldCounts = (schema: string): string => `
  create or replace function ${schema}.dacapo_fold_counts() returns void language plpgsql set jit = off as $$
  begin
    if not pg_try_advisory_xact_lock(pg_typeof(null::${schema}.dacapo_counts)::oid::bigint) then return; end if;
    with changes as (delete from ${schema}.dacapo_counts returning *)
    insert into ${schema}.dacapo_counts select sum(runs), workflow, status from changes group by 2, 3 having sum(runs) <> 0;
  end $$`;

/** About once in a thousand commits. */
export const foldNowAndThen = (schema: string, commits: string): string =>
  `if random() * 1000 < ${commits} then perform ${schema}.dacapo_fold_counts(); end if;`;

/** Adds what the counts lack. Both tables are read in one snapshot, so writes may go on meanwhile. */
export const recount = (schema: string): string => `
  insert into ${schema}.dacapo_counts select sum(runs), workflow, status from (
    select count(*) as runs, workflow, status from ${schema}.dacapo_runs group by 2, 3
    union all select -runs, workflow, status from ${schema}.dacapo_counts
  ) differences group by 2, 3 having sum(runs) <> 0`;
