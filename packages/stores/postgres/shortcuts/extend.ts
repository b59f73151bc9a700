import type { Write } from "../../../core/store/writes.ts";
import { NOW } from "../routines/templates.ts";
import type { Shortcut } from "./shortcut.ts";

export type CommitWrite = Extract<Write, { kind: "commit" }>;

/** The commit of most steps, which only adds events. */
export const extend: Shortcut<CommitWrite> = {
  name: "dacapo_extend",
  columns: {
    ids: ["text", ({ request }) => request.runId],
    tokens: ["text", ({ request }) => request.token],
    positions: ["float8", ({ request }) => request.position],
    counts: ["int4", ({ request }) => request.count],
    bodies: ["text", ({ request }) => request.text],
  },
  body: (schema, calls) => `begin
    return query with updated as (
      update ${schema}.dacapo_runs r set log_length = r.log_length + c.events, updated_at = ${NOW}
      from ${calls.rows()} c (run_id, token, seq, events, body, n)
      where r.ctid = (
        select ctid from ${schema}.dacapo_runs
        where run_id = c.run_id and token = c.token and log_length = c.seq for no key update skip locked
      )
      returning c.*, r.inbox_length, r.updated_at
    ), logged as (
      insert into ${schema}.dacapo_log (run_id, seq, events, body) select run_id, seq, events, body from updated
    )
    select n::integer, inbox_length::float8, updated_at::float8 from updated;
  end`,
  takes(write): write is CommitWrite {
    if (write.kind !== "commit") return false;
    const { count, patch, release, freedBytes, ifInboxLength } = write.request;
    return count > 0 && !patch && !release && !freedBytes && ifInboxLength === undefined;
  },
  answer: (_, inboxLength, now) => ({ outcome: "committed", inboxLength, now }),
};
