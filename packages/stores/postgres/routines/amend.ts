import { hasLane } from "../migrations/indexes.ts";
import { countMove } from "./counts.ts";
import { NOW, writer } from "./templates.ts";

/** Appends, renews or removes, by each call's `kind`. */
export const amend = (schema: string): string =>
  writer(
    schema,
    "dacapo_amend",
    `answers text[] := '{}'; answer text; item jsonb; guard jsonb; patch jsonb; r ${schema}.dacapo_runs;
    guard_fails boolean; now_ms bigint; name text; weight bigint;`,
    `for n in 0 .. jsonb_array_length(calls) - 1 loop
      item := calls -> n;
      select * into r from ${schema}.dacapo_runs where run_id = item ->> 'runId' for no key update skip locked;
      if not found then
        perform from ${schema}.dacapo_runs where run_id = item ->> 'runId';
        answers := answers || case when found then 'locked' else 'missing' end;
        continue;
      end if;
      now_ms := ${NOW};
      guard := item -> 'guard';
      guard_fails := coalesce(guard ->> 'nonce' <> r.nonce or guard ->> 'waits' <> r.waits
        or (guard -> 'logLength')::bigint <> r.log_length or (guard -> 'inboxLength')::bigint <> r.inbox_length, false);

      case item ->> 'kind'
      when 'append' then
        weight := (item -> 'weight' ->> 'bytes')::bigint
          + case when r.inbox_length > r.inbox_taken then coalesce(r.untaken_bytes, 0) else 0 end;
        answer := case
          when not r.inbox_open and (item -> 'evenIfClosed')::boolean is not true then 'closed'
          when guard_fails then 'changed'
          when now_ms >= (item ->> 'before')::bigint then 'late'
          when r.inbox_length - r.inbox_taken >= (item ->> 'untakenMax')::bigint then 'full'
          when weight > (item -> 'weight' ->> 'untakenBytesMax')::bigint then 'full'
          else 'accepted' end;
        if answer = 'accepted' then
          patch := item -> 'patch';
          with inserted as (
            insert into ${schema}.dacapo_inbox (run_id, seq, arrived_at, entry_id, body)
            values (r.run_id, r.inbox_length, now_ms, item ->> 'id', item ->> 'body')
            on conflict (entry_id, run_id) do nothing returning seq
          )
          update ${schema}.dacapo_runs set
            inbox_length = inbox_length + 1,
            updated_at = now_ms,
            due_at = case when token is null then least(due_at, now_ms) else due_at end,
            ready_by = case when token is null and ${hasLane("r")} then now_ms end,
            untaken_bytes = nullif(coalesce(weight, case when inbox_length > inbox_taken then untaken_bytes end), 0),
            ends_at = case when patch ? 'endsAt' then (patch ->> 'endsAt')::bigint else ends_at end,
            status = coalesce(patch ->> 'status', status),
            inbox_open = coalesce((patch -> 'inboxOpen')::boolean, inbox_open),
            strikes = coalesce((patch -> 'strikes')::integer, strikes),
            note = coalesce(patch ->> 'note', note),
            finished_at = case when patch ? 'finishedAt' then (patch ->> 'finishedAt')::bigint else finished_at end
          where run_id = r.run_id and exists (select from inserted);
          if not found then answer := 'duplicate'; else ${countMove(schema, "r.status", "patch ->> 'status'")} end if;
        else
          perform from ${schema}.dacapo_inbox where entry_id = item ->> 'id' and run_id = r.run_id;
          if found then answer := 'duplicate'; end if;
        end if;
      when 'renew' then
        answer := case when r.token = item ->> 'token' and (r.slot_token is null or r.due_at > now_ms)
          then 'accepted' else 'changed' end;
        if answer = 'accepted' then
          update ${schema}.dacapo_runs set due_at = now_ms + (item -> 'leaseMs')::bigint, ready_by = null
          where run_id = r.run_id;
        end if;
      when 'remove' then
        answer := case when r.finished_at is null or guard_fails then 'changed' else 'accepted' end;
        if answer = 'accepted' then
          delete from ${schema}.dacapo_log where run_id = r.run_id;
          delete from ${schema}.dacapo_inbox where run_id = r.run_id;
          delete from ${schema}.dacapo_streams where run_id = r.run_id;
          foreach name in array r.wait_names loop
            delete from ${schema}.dacapo_waits
            where (name_hash, created_at, run_id) = (hashtextextended(name, 0), r.created_at, r.run_id);
          end loop;
          delete from ${schema}.dacapo_runs where run_id = r.run_id;
        end if;
      end case;
      answers := answers || answer;
    end loop;
    return to_json(answers);`,
  );
