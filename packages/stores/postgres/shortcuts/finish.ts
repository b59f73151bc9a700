import { hasLane } from "../migrations/indexes.ts";
import { COUNTING, countMoves, foldNowAndThen } from "../routines/counts.ts";
import { NOW } from "../routines/templates.ts";
import { type CommitWrite, extend } from "./extend.ts";
import type { Shortcut } from "./shortcut.ts";

/** The commit that ends a run and lets go of it. */
export const finish: Shortcut<CommitWrite> = {
  name: "dacapo_finish",
  columns: {
    ...extend.columns,
    inbox_lengths: ["float8", ({ request }) => request.ifInboxLength],
    freed: ["float8", ({ request }) => request.freedBytes],
    due_ats: ["float8", ({ request }) => request.release?.dueAt],
    statuses: ["text", ({ request }) => request.patch?.status],
    finished_ats: ["float8", ({ request }) => request.patch?.finishedAt],
    holding: ["bool", ({ request }) => request.patch?.holdsKey],
    taken: ["float8", ({ request }) => request.patch?.inboxTaken],
    notes: ["text", ({ request }) => request.patch?.note],
  },
  body: (schema, calls) => `declare ${COUNTING} begin
    return query with updated as (
      update ${schema}.dacapo_runs r set
        log_length = r.log_length + c.events, updated_at = ${NOW}, due_at = c.due_at,
        status = coalesce(c.status, r.status), finished_at = c.finished_at, note = coalesce(c.note, r.note),
        holds_key = coalesce(c.holds_key, r.holds_key), inbox_taken = coalesce(c.inbox_taken, r.inbox_taken),
        untaken_bytes = case when c.freed_bytes is null then r.untaken_bytes
          else nullif(greatest(r.untaken_bytes - c.freed_bytes, 0), 0) end,
        inbox_open = false, strikes = 0, waits = '', wait_names = '{}', token = null, owner = null, slot_token = null,
        ready_by = case when ${hasLane("r")} then ${NOW} end
      from ${calls.rows()} c (run_id, token, seq, events, body, if_inbox_length, freed_bytes, due_at, status, finished_at,
        holds_key, inbox_taken, note, n), lateral (
        select ctid, status, wait_names from ${schema}.dacapo_runs
        where run_id = c.run_id and token = c.token and log_length = c.seq and inbox_length = c.if_inbox_length
        for no key update skip locked
      ) was
      where r.ctid = was.ctid
      returning c.run_id, c.seq, c.events, c.body, c.n, r.inbox_length, r.updated_at, r.created_at, r.workflow,
        r.status, was.status as was, was.wait_names
    ), logged as (
      insert into ${schema}.dacapo_log (run_id, seq, events, body) select run_id, seq, events, body from updated
    ), unlisted as (
      delete from ${schema}.dacapo_waits where ctid = any (array(
        select (select ctid from ${schema}.dacapo_waits w
          where (w.name_hash, w.created_at, w.run_id) = (hashtextextended(name, 0), u.created_at, u.run_id))
        from updated u, unnest(u.wait_names) name where u.wait_names <> '{}'))
    ), counted as (${countMoves(schema, "updated u", "u.workflow", "u.was", "u.status")})
    select n::integer, inbox_length::float8, updated_at::float8 from updated;
    ${foldNowAndThen(schema, calls.count)}
  end`,
  takes(write): write is CommitWrite {
    if (write.kind !== "commit" || !write.request.patch) return false;
    const { count, patch, release, ifInboxLength } = write.request;
    const { finishedAt, inboxOpen, strikes, waits, waitNames, logStart, inboxStart, endsAt, tags } = patch;
    return (
      count > 0 &&
      ifInboxLength !== undefined &&
      release !== undefined &&
      release.dueAt !== "now" &&
      typeof finishedAt === "number" &&
      inboxOpen === false &&
      strikes === 0 &&
      waits === "" &&
      waitNames?.length === 0 &&
      logStart === undefined &&
      inboxStart === undefined &&
      endsAt === undefined &&
      tags === undefined
    );
  },
  answer: extend.answer,
};
