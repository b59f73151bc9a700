// What every script begins with. Redis does not roll a failed script back, so each one decides first and writes last.
// It refuses a script for lack of memory or disk only at its first write, so such a refusal leaves nothing behind.
//
// Keys, after the prefix:
//   format                          the layout's version
//   run:ID                          hash: the row, without its null fields
//   log:ID                          list: "start count text"
//   inbox:ID, inbox-ids:ID          list: "at\nid\nbody", and the set of those ids, each as a JSON string
//   holders                         hash: from each held key to its run
//   due:WORKFLOW, leased:WORKFLOW   sorted sets: unclaimed and claimed runs, by dueAt
//   by-status:STATUS, by-workflow:STATUS:WORKFLOW, by-wait:NAME, by-key:KEY
//                                   sorted sets in byte order: createdAt in 16 digits, then the run's id

export const FORMAT_VERSION = 1;
export const CREATED_AT_DIGITS = 16;

export const PRELUDE = `
local prefix, channel, readOnly = ARGV[1], ARGV[2], ARGV[3] == 'read-only'
local request = cjson.decode(ARGV[5])
local call = redis.call

local format = call('get', prefix .. 'format')
if not format then
  if readOnly then return redis.error_reply('DACAPO_NOT_SET_UP no format') end
  call('set', prefix .. 'format', '${FORMAT_VERSION}')
elseif format ~= '${FORMAT_VERSION}' then
  return redis.error_reply('DACAPO_FORMAT ' .. format)
end

local function runKey(id) return prefix .. 'run:' .. id end
`;

export const WRITING = `
-- Lua's own conversion keeps 14 digits, and instants have up to 15.
local function whole(number) return string.format('%.0f', number) end

local now = tonumber(ARGV[4])
if not now then
  local time = call('time')
  now = time[1] * 1000 + math.floor(time[2] / 1000)
end

local SMALL_FIELDS = { 'runId', 'workflow', 'nonce', 'key', 'holdsKey', 'status', 'dueAt', 'token', 'strikes',
  'inboxOpen', 'waitNames', 'logLength', 'inboxLength', 'inboxTaken', 'createdAt', 'finishedAt' }

-- A row's values are text, and false stands for null.
local function load(id)
  local values = call('hmget', runKey(id), unpack(SMALL_FIELDS))
  if not values[1] then return nil end
  local row = {}
  for index, field in ipairs(SMALL_FIELDS) do row[field] = values[index] end
  return row
end

local function show(id) return call('hgetall', runKey(id)) end

local function listingsOf(row)
  local names = {}
  if not row then return names end
  names['by-status:' .. row.status] = true
  names['by-workflow:' .. row.status .. ':' .. row.workflow] = true
  if row.key then names['by-key:' .. row.key] = true end
  for _, name in ipairs(cjson.decode(row.waitNames)) do names['by-wait:' .. name] = true end
  return names
end

local function queueOf(row)
  return row and row.dueAt and prefix .. (row.token and 'leased:' or 'due:') .. row.workflow
end

local function heldKeyOf(row) return row and row.holdsKey == 'true' and row.key end

-- Either row is nil where the run does not exist.
local function reindex(old, new)
  local row = new or old
  if not (old and new) or old.status ~= new.status or old.waitNames ~= new.waitNames then
    local member = string.format('%0${CREATED_AT_DIGITS}.0f', row.createdAt) .. row.runId
    local before, after = listingsOf(old), listingsOf(new)
    for name in pairs(before) do if not after[name] then call('zrem', prefix .. name, member) end end
    for name in pairs(after) do if not before[name] then call('zadd', prefix .. name, 0, member) end end
  end
  local left, entered = queueOf(old), queueOf(new)
  if left and left ~= entered then call('zrem', left, row.runId) end
  if entered and (left ~= entered or old.dueAt ~= new.dueAt) then call('zadd', entered, new.dueAt, row.runId) end
  if heldKeyOf(old) and not heldKeyOf(new) then call('hdel', prefix .. 'holders', row.key) end
  if heldKeyOf(new) and not heldKeyOf(old) then call('hset', prefix .. 'holders', row.key, row.runId) end
end

local function save(old, changes)
  local new, set, unset = {}, {}, {}
  for field, value in pairs(old or {}) do new[field] = value end
  for field, value in pairs(changes) do
    if value then
      set[#set + 1] = field
      set[#set + 1] = value
    elseif old then
      unset[#unset + 1] = field
    end
    new[field] = value
  end
  call('hset', runKey(new.runId), unpack(set))
  if #unset > 0 then call('hdel', runKey(new.runId), unpack(unset)) end
  reindex(old, new)
  return new
end

-- A user who may not publish still has a working store, since notices only save time.
local function notify(kind, id) redis.pcall('publish', channel, kind .. ' ' .. id) end

local function passesGuard(id, guard)
  for field, value in pairs(guard) do
    if call('hget', runKey(id), field) ~= value then return false end
  end
  return true
end

-- Returns the new row, or nil and the id of the run that is in the way. Chunks and entries follow in ARGV.
local function create(run)
  local row, id = run.row, run.row.runId
  local holder = heldKeyOf(row) and call('hget', prefix .. 'holders', row.key)
  if holder and call('exists', runKey(holder)) == 1 then return nil, holder end
  row.updatedAt = whole(now)
  if not run.restored then row.createdAt, row.dueAt = row.updatedAt, row.updatedAt end
  row = save(nil, row)
  -- Eviction may have taken an earlier run's row and left these.
  call('del', prefix .. 'log:' .. id, prefix .. 'inbox:' .. id, prefix .. 'inbox-ids:' .. id)
  for index = 1, run.chunks do call('rpush', prefix .. 'log:' .. id, ARGV[5 + index]) end
  for index, entryId in ipairs(run.entryIds) do
    call('rpush', prefix .. 'inbox:' .. id, ARGV[5 + run.chunks + index])
    call('sadd', prefix .. 'inbox-ids:' .. id, entryId)
  end
  return row
end

local function take(row)
  local changes = { token = request.token, owner = request.owner, updatedAt = whole(now) }
  changes.dueAt = whole(now + request.leaseMs)
  if not row.finishedAt and row.status ~= 'blocked' then changes.status = 'running' end
  if row.token and row.token ~= request.token then changes.strikes = whole(row.strikes + 1) end
  save(row, changes)
  return { show(row.runId), now, row.dueAt }
end
`;
