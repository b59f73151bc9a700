import type { ClaimRequest, NewRun } from "../../../core/store/contract.ts";
import { runToCreate, type Write } from "../../../core/store/writes.ts";
import { toFresh } from "../calls.ts";
import { NOW } from "../routines/templates.ts";
import type { Shortcut } from "./shortcut.ts";

type StartWrite = Extract<Write, { kind: "create" | "claim" }>;

const runOf = (write: StartWrite) => runToCreate(write) as NewRun;
const leaseOf = ({ kind, request }: StartWrite): ClaimRequest | undefined => (kind === "claim" ? request : undefined);

/** The start of a run that is due at once, with an eager claim or none. No two in one call may have the same id. */
export const insert: Shortcut<StartWrite> = {
  name: "dacapo_insert",
  columns: {
    ids: ["text", ({ request }) => request.runId],
    counts: ["int4", (write) => runOf(write).log[0]?.count],
    bodies: ["text", (write) => runOf(write).log[0]?.text],
    workflows: ["text", (write) => runOf(write).workflow],
    nonces: ["text", (write) => runOf(write).nonce],
    keys: ["text", (write) => runOf(write).key],
    notes: ["text", (write) => runOf(write).note],
    groups: ["text", (write) => runOf(write).group],
    priorities: ["int4", (write) => runOf(write).priority],
    ends: ["float8", (write) => runOf(write).endsAt],
    tag_sets: ["text", (write) => JSON.stringify(runOf(write).tags)],
    tokens: ["text", (write) => leaseOf(write)?.token],
    owners: ["text", (write) => leaseOf(write)?.owner],
    leases: ["float8", (write) => leaseOf(write)?.leaseMs],
  },
  body: (schema, calls) => `declare born_ms bigint := ${NOW}; begin
    -- An insert cannot pass over a rival that is not committed. It can only give up soon.
    perform set_config('lock_timeout', '5', true);
    return query with inserted as (
      insert into ${schema}.dacapo_runs (
        created_at, updated_at, due_at, log_start, log_length, inbox_start, inbox_length, inbox_taken, strikes,
        holds_key, inbox_open, run_id, workflow, status, token, run_key, nonce, owner, wait_names, waits, note,
        run_group, priority, ends_at, tags, ready_by
      )
      select born_ms, born_ms, born_ms + coalesce(lease_ms::bigint, 0), 0, events, 0, 0, 0, 0, key is not null, true,
        run_id, workflow, case when token is null then 'pending' else 'running' end, token, key, nonce, owner, '{}', '',
        note, run_group, nullif(priority, 0), ends_at, nullif(tags::jsonb, '{}'),
        case when run_group is not null or priority <> 0 then born_ms end
      from ${calls.rows()} c (run_id, events, body, workflow, nonce, key, note, run_group, priority, ends_at, tags, token,
        owner, lease_ms)
      on conflict do nothing returning run_id
    ), born as materialized (
      -- As a test of truth it is one hash, and no join.
      select * from ${calls.rows("ids, counts, bodies")} c (run_id, events, body, n)
      where (run_id in (select run_id from inserted)) is true
    ), logged as (
      insert into ${schema}.dacapo_log (run_id, seq, events, body) select run_id, 0, events, body from born
    )
    select n::integer, 0::float8, born_ms::float8 from born;
  end`,
  takes(write): write is StartWrite {
    // Any other claim is as likely to resume a run.
    if (write.kind === "claim" && (!write.request.ifDue || write.request.concurrency)) return false;
    const run = runToCreate(write);
    return run !== undefined && run.log.length === 1 && !run.restore;
  },
  answer: (write, _, now) => toFresh(write, now),
};
