import { type Script, script } from "./script.ts";

// On a single primary, `holders` maps each held key to its run. On a cluster it maps the key to a ticket:
// "issued unique runId". See cluster/keys.ts.

/** A ticket that is older creates no run, so a void one need not be remembered for long. */
export const TICKET_MS_MAX = 600_000;

/** Takes the key if it is free or still has the ticket `replaces`. Replies with the ticket that has it, and its age. */
export const RESERVE_KEY: Script = script(
  () => ["holders"],
  `
local ticket, now = call('hget', prefix .. 'holders', request.key), serverNow()
if not ticket or ticket == request.replaces then
  ticket = whole(now) .. ' ' .. request.claimant
  call('hset', prefix .. 'holders', request.key, ticket)
end
return { ticket, now - string.match(ticket, '^%d+') }
`,
);

export const FREE_KEY: Script = script(
  () => ["holders"],
  `
if call('hget', prefix .. 'holders', request.key) == request.ticket then call('hdel', prefix .. 'holders', request.key) end
`,
);

export const HOLDER: Script = script(() => ["holders"], "return call('hget', prefix .. 'holders', request.key)");

/** Replies with the row that holds the key. If there is none, `mustVoid` makes sure that the ticket never creates one. */
export const SETTLE_TICKET: Script = script(
  ({ runId }) => [`run:${runId}`, "void-tickets"],
  `
local key, holdsKey = unpack(call('hmget', runKey(request.runId), 'key', 'holdsKey'))
if key == request.key and holdsKey == 'true' then return call('hgetall', runKey(request.runId)) end
if request.mustVoid then
  local now = serverNow()
  call('zadd', prefix .. 'void-tickets', whole(now), request.ticket)
  call('zremrangebyscore', prefix .. 'void-tickets', '-inf', whole(now - ${6 * TICKET_MS_MAX}))
end
return {}
`,
);
