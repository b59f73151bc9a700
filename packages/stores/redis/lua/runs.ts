import { TICKET_MS_MAX } from "./keys.ts";
import { rowScript } from "./rows.ts";
import type { Request, Script } from "./script.ts";

const keysOf =
  (...kinds: readonly string[]) =>
  ({ runId }: Request) =>
    kinds.map((kind) => `${kind}:${runId}`);
const wholeRun = keysOf("run", "log", "inbox", "inbox-ids", "stream");
const toCreate = (request: Request) => [...wholeRun(request), "void-tickets"];

const CREATING = `
-- Returns the new row, or nil and the reply. Chunks and entries follow in ARGV.
local function create(run)
  local row, id, ticket = run.row, request.runId, request.keyTicket
  if heldKeyOf(row) and isCluster then
    local isFresh = ticket and serverNow() - string.match(ticket, '^%d+') < ${TICKET_MS_MAX}
    if not isFresh or call('zscore', prefix .. 'void-tickets', ticket) then return nil, { 'needs-key' } end
    row.keyTicket = ticket
  elseif heldKeyOf(row) then
    local holder = call('hget', prefix .. 'holders', row.key)
    if holder and call('exists', runKey(holder)) == 1 then return nil, { 'refused', { show(holder) } } end
  end
  row.updatedAt = whole(now)
  if not run.restored then row.createdAt, row.dueAt = row.updatedAt, row.updatedAt end
  row = save(nil, row)
  -- Eviction may have taken an earlier run's row and left these.
  call('unlink', prefix .. 'log:' .. id, prefix .. 'inbox:' .. id, prefix .. 'inbox-ids:' .. id, prefix .. 'stream:' .. id)
  for index = 1, run.chunks do call('rpush', prefix .. 'log:' .. id, ARGV[5 + index]) end
  for index, entryId in ipairs(run.entryIds) do
    call('rpush', prefix .. 'inbox:' .. id, ARGV[5 + run.chunks + index])
    call('sadd', prefix .. 'inbox-ids:' .. id, entryId)
  end
  return row
end
`;

const GUARDING = `
local function passesGuard()
  for field, value in pairs(request.guard) do
    if call('hget', runKey(request.runId), field) ~= value then return false end
  end
  return true
end
`;

export const CREATE: Script = rowScript(
  toCreate,
  `${CREATING}
local id = request.runId
if call('exists', runKey(id)) == 1 then return { 'refused', { show(id) } } end
local row, refusal = create(request.create)
if not row then return refusal end
publish('notices', 'due ' .. id)
return { 'created', { show(id) }, 1 }
`,
);

export const CLAIM: Script = rowScript(
  toCreate,
  `${CREATING}
local id, slot = request.runId, request.slot
local row, isCreated, refusal = load(id), 0, nil
if not row then
  if not request.create then return { 'missing' } end
  row, refusal = create(request.create)
  if not row then return refusal end
  isCreated = 1
end
local isDue = row.dueAt and tonumber(row.dueAt) <= now
local allowed = isDue or not row.finishedAt
if row.token then allowed = isDue or row.token == request.token or request.steal end
if not allowed or row.workflow ~= request.workflow then return { 'refused', { show(id) }, isCreated } end

local isRepeat = row.token == request.token and not isDue
if not (isRepeat and holdsSlot(row) or not isRepeat and request.isLimited and needsSlot(row)) then
  slot = nil
elseif not slot or slot.group ~= (row.group or '') then
  if isCreated == 1 then publish('notices', 'due ' .. id) end
  return { isRepeat and 'needs-renewal' or 'needs-slot', { show(id) }, isCreated, holdsSlot(row) and row.slot }
end
return { 'claimed', take(row, slot), isCreated }
`,
);

export const RENEW: Script = rowScript(
  keysOf("run"),
  `
local row = load(request.runId)
if not row or row.token ~= request.token then return { 'lost' } end
if holdsSlot(row) then
  if tonumber(row.dueAt) <= now then return { 'lost' } end
  if not request.slot then return { 'needs-renewal', row.workflow, row.slot } end
end
save(row, { dueAt = leaseEnd(request.slot) })
return { 'renewed' }
`,
);

export const COMMIT: Script = rowScript(
  keysOf("run", "log"),
  `
local row = load(request.runId)
if not row or row.token ~= request.token then return { 'fenced' } end
local length, inboxLength = tonumber(row.logLength), tonumber(row.inboxLength)
if request.count > 0 and length == request.position + request.count then return { 'committed', inboxLength, now } end
if length ~= request.position then return { 'fenced' } end
if (request.ifInboxLength or inboxLength) ~= inboxLength then return { 'inbox-grew', inboxLength, now } end

local changes = request.patch
changes.logLength, changes.updatedAt = whole(length + request.count), whole(now)
if changes.dueAt == 'now' then changes.dueAt = whole(now) end
if request.count > 0 then
  call('rpush', prefix .. 'log:' .. row.runId, ARGV[6])
  if request.freedBytes and row.untakenBytes then changes.untakenBytes = whole(math.max(0, row.untakenBytes - request.freedBytes)) end
end
save(row, changes)
if changes.finishedAt then publish('notices', 'finished ' .. row.runId) end
if changes.dueAt and tonumber(changes.dueAt) <= now then publish('notices', 'due ' .. row.runId) end
return { 'committed', inboxLength, now }
`,
);

export const APPEND: Script = rowScript(
  keysOf("run", "inbox", "inbox-ids"),
  `${GUARDING}
local id, changes, weight = request.runId, request.patch, request.weight
local row = load(id)
if not row then return 'missing' end
if call('sismember', prefix .. 'inbox-ids:' .. id, request.id) == 1 then return 'duplicate' end
if row.inboxOpen ~= 'true' and not request.evenIfClosed then return 'closed' end
if not passesGuard() then return 'changed' end
if request.before and now >= request.before then return 'late' end
local untaken = row.inboxLength - row.inboxTaken
if request.untakenMax and untaken >= request.untakenMax then return 'full' end
if weight then
  local bytes = (untaken > 0 and row.untakenBytes or 0) + weight.bytes
  if bytes > weight.untakenBytesMax then return 'full' end
  changes.untakenBytes = whole(bytes)
end

changes.inboxLength, changes.updatedAt = whole(row.inboxLength + 1), whole(now)
if not row.token then changes.dueAt = whole(math.min(tonumber(row.dueAt) or now, now)) end
call('rpush', prefix .. 'inbox:' .. id, whole(now) .. '\\n' .. request.id .. '\\n' .. ARGV[6])
call('sadd', prefix .. 'inbox-ids:' .. id, request.id)
save(row, changes)
publish('notices', 'due ' .. id)
if changes.finishedAt then publish('notices', 'finished ' .. id) end
return 'accepted'
`,
);

export const REMOVE: Script = rowScript(
  wholeRun,
  `${GUARDING}
local id = request.runId
local row = load(id)
if not row or not row.finishedAt or not passesGuard() then return 0 end
call('unlink', runKey(id), prefix .. 'log:' .. id, prefix .. 'inbox:' .. id, prefix .. 'inbox-ids:' .. id, prefix .. 'stream:' .. id)
if not isCluster then call('zrem', prefix .. 'streams', id) end
changed(row, nil)
return 1
`,
);
