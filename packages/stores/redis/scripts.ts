import { createHash } from "node:crypto";
import { PRELUDE, WRITING } from "./lua.ts";

export interface Script {
  readonly source: string;
  readonly sha: string;
}

function reading(body: string): Script {
  const source = PRELUDE + body;
  return { source, sha: createHash("sha1").update(source).digest("hex") };
}

const writing = (body: string): Script => reading(WRITING + body);

export const CREATE: Script = writing(`
local id = request.row.runId
if call('exists', runKey(id)) == 1 then return { 0, show(id) } end
local row, holder = create(request)
if not row then return { 0, show(holder) } end
notify('due', id)
return { 1, show(id) }
`);

export const CLAIM: Script = writing(`
local row, outcome = load(request.runId), 'claimed'
if not row then
  if not request.create then return { 'missing' } end
  local holder
  row, holder = create(request.create)
  if not row then return { 'refused', { show(holder) } } end
  outcome = 'created'
end
local allowed = row.dueAt and tonumber(row.dueAt) <= now
if row.token then allowed = allowed or row.token == request.token or request.steal
else allowed = allowed or not row.finishedAt end
if not allowed or row.workflow ~= request.workflow then return { 'refused', { show(row.runId) } } end
return { outcome, take(row) }
`);

export const CLAIM_DUE: Script = writing(`
local queues, due = {}, {}
for _, workflow in ipairs(request.workflows) do
  queues[prefix .. 'due:' .. workflow] = math.max(now, request.dueBy or now)
  queues[prefix .. 'leased:' .. workflow] = now
end
for queue, horizon in pairs(queues) do
  local found = call('zrangebyscore', queue, '-inf', whole(horizon), 'withscores', 'limit', 0, request.limit)
  for index = 1, #found, 2 do due[#due + 1] = { id = found[index], at = tonumber(found[index + 1]), queue = queue } end
end
table.sort(due, function(a, b) return a.at < b.at end)

local claimed, soonest = {}, false
for index = 1, math.min(#due, request.limit) do
  local row = load(due[index].id)
  -- A row that was evicted or deleted by hand must not stay at the head of its queue.
  if row then claimed[#claimed + 1] = take(row) else call('zrem', due[index].queue, due[index].id) end
end
for queue in pairs(queues) do
  local at = tonumber(call('zrange', queue, 0, 0, 'withscores')[2])
  if at and (not soonest or at < soonest) then soonest = at end
end
return { claimed, soonest and math.max(0, soonest - now) }
`);

export const COUNT_DUE: Script = writing(`
local due = 0
for _, workflow in ipairs(request.workflows) do
  for _, queue in ipairs({ 'due:', 'leased:' }) do
    due = due + call('zcount', prefix .. queue .. workflow, '-inf', whole(now))
  end
end
return due
`);

export const RENEW: Script = writing(`
local row = load(request.runId)
if not row or row.token ~= request.token then return 0 end
save(row, { dueAt = whole(now + request.leaseMs) })
return 1
`);

export const COMMIT: Script = writing(`
local row = load(request.runId)
if not row or row.token ~= request.token then return { 'fenced' } end
local length, inboxLength = tonumber(row.logLength), tonumber(row.inboxLength)
if request.count > 0 and length == request.position + request.count then return { 'committed', inboxLength, now } end
if length ~= request.position then return { 'fenced' } end
if (request.ifInboxLength or inboxLength) ~= inboxLength then return { 'inbox-grew', inboxLength, now } end

local changes = request.patch
changes.logLength, changes.updatedAt = whole(length + request.count), whole(now)
if changes.dueAt == 'now' then changes.dueAt = whole(now) end
if request.count > 0 then call('rpush', prefix .. 'log:' .. row.runId, ARGV[6]) end
save(row, changes)
if changes.finishedAt then notify('finished', row.runId) end
if changes.dueAt and tonumber(changes.dueAt) <= now then notify('due', row.runId) end
return { 'committed', inboxLength, now }
`);

export const APPEND: Script = writing(`
local id = request.runId
local row = load(id)
if not row then return 'missing' end
if call('sismember', prefix .. 'inbox-ids:' .. id, request.id) == 1 then return 'duplicate' end
if row.inboxOpen ~= 'true' and not request.evenIfClosed then return 'closed' end
if not passesGuard(id, request.guard) then return 'changed' end
if request.before and now >= request.before then return 'late' end
if request.untakenMax and row.inboxLength - row.inboxTaken >= request.untakenMax then return 'full' end

local changes = request.patch
changes.inboxLength, changes.updatedAt = whole(row.inboxLength + 1), whole(now)
if not row.token then changes.dueAt = whole(math.min(tonumber(row.dueAt) or now, now)) end
call('rpush', prefix .. 'inbox:' .. id, whole(now) .. '\\n' .. request.id .. '\\n' .. ARGV[6])
call('sadd', prefix .. 'inbox-ids:' .. id, request.id)
save(row, changes)
notify('due', id)
return 'accepted'
`);

export const REMOVE: Script = writing(`
local id = request.runId
local row = load(id)
if not row or not row.finishedAt or not passesGuard(id, request.guard) then return 0 end
call('unlink', runKey(id), prefix .. 'log:' .. id, prefix .. 'inbox:' .. id, prefix .. 'inbox-ids:' .. id)
reindex(row, nil)
return 1
`);

export const GET: Script = reading(`
local id = request.runId or call('hget', prefix .. 'holders', request.key)
return id and call('hgetall', runKey(id)) or {}
`);

export const READ: Script = reading(`
local id, log, inbox = request.runId, {}, {}
local length = tonumber(call('hget', runKey(id), 'logLength'))
if not length then return { log, inbox } end
if request.logFrom and request.logFrom < length then
  -- A chunk holds at least one event, so this tail has every chunk that is wanted.
  for _, chunk in ipairs(call('lrange', prefix .. 'log:' .. id, request.logFrom - length, -1)) do
    local start, count = string.match(chunk, '^(%d+) (%d+) ')
    if not start or start + count > request.logFrom then log[#log + 1] = chunk end
  end
end
if request.inboxFrom and (not request.inboxTo or request.inboxTo > request.inboxFrom) then
  inbox = call('lrange', prefix .. 'inbox:' .. id, request.inboxFrom, (request.inboxTo or 0) - 1)
end
return { log, inbox }
`);

export const COUNT: Script = reading(`
local sizes = {}
for index, listing in ipairs(request.listings) do sizes[index] = call('zcard', prefix .. listing) end
return sizes
`);

/** The caller merges the listings, because Lua compares text by the server's locale and not by bytes. */
export const SCAN: Script = reading(`
local pages = {}
for index, listing in ipairs(request.listings) do
  pages[index] = call('zrevrangebylex', prefix .. listing, request.from, '-', 'limit', 0, request.size)
end
return pages
`);

/** Applies the filters that no listing serves, so that the rows which fail them are not sent. */
export const ROWS: Script = reading(`
local function starts(text) return text and string.sub(text, 1, #request.prefix) == request.prefix end
local rows = {}
for _, id in ipairs(request.runIds) do
  local key, finishedAt = unpack(call('hmget', runKey(id), 'key', 'finishedAt'))
  if (not request.prefix or starts(id) or starts(key))
    and (not request.finishedBefore or (finishedAt and tonumber(finishedAt) < request.finishedBefore)) then
    rows[#rows + 1] = call('hgetall', runKey(id))
  end
end
return rows
`);
