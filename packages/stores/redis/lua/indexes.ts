import { RUN_STATUSES } from "../../../core/store/contract.ts";
import { TIME_DIGITS } from "./script.ts";

// On a cluster a script must name its keys before it has read a row. So there the indexes share two keys, in which
// each is a range of members that begin alike. A single primary keeps the first release's keys for those that it knew.

/** A listing has its runs in the order of creation: createdAt in 16 digits, then the id. */
export const LISTINGS = `
local STATUSES = { ${RUN_STATUSES.map((status) => `'${status}'`).join(", ")} }

-- Returns the key, and what the listing's members begin with.
local function placeOf(listing)
  if isCluster or string.sub(listing, 1, 4) == 'tag:' then return prefix .. 'listings', listing .. Z end
  return prefix .. listing, ''
end

local function sizeOf(listing)
  local key, head = placeOf(listing)
  return call('zlexcount', key, '[' .. head, '(' .. head .. '\\255')
end
`;

/**
 * Members of `queue`, by their first letter, which the workflow's name follows:
 * - D, H: its unclaimed and its held runs, by dueAt. These are the two timelines.
 * - L: the lines of its due runs, by rank (the inverse of priority), group and dueAt.
 * - P, C: unclaimed and claimed runs that have yet to join their line, by dueAt.
 * - E: runs by the time from which a claim only ends them, and so needs no slot.
 */
export const QUEUE = `
local QUEUE, TIME, RANK = prefix .. 'queue', ${TIME_DIGITS}, 10

local function timelineKey(kind, workflow) return prefix .. (kind == 'D' and 'due:' or 'leased:') .. workflow end

local function range(from, to, limit) return call('zrangebylex', QUEUE, '[' .. from, '(' .. to, 'limit', 0, limit) end

-- The members that go on with a time from \`from\` to \`to\` and an id, as { id, time, member }.
local function timed(head, from, to, limit)
  local found = range(head .. padded(from), head .. (to and padded(to + 1) or '\\255'), limit)
  for index, member in ipairs(found) do
    found[index] = { string.sub(member, #head + TIME + 1), tonumber(string.sub(member, #head + 1, #head + TIME)), member }
  end
  return found
end

local function timeline(kind, workflow, from, to, limit)
  if isCluster then return timed(kind .. workflow .. Z, from, to, limit) end
  local key, found = timelineKey(kind, workflow), {}
  local flat = call('zrangebyscore', key, from > 0 and whole(from) or '-inf', to and whole(to) or '+inf', 'withscores', 'limit', 0, limit)
  for index = 1, #flat, 2 do found[#found + 1] = { flat[index], tonumber(flat[index + 1]) } end
  return found
end

local function countUpTo(kind, workflow, time)
  if not isCluster then return call('zcount', timelineKey(kind, workflow), '-inf', whole(time)) end
  local head = kind .. workflow .. Z
  return call('zlexcount', QUEUE, '[' .. head, '(' .. head .. padded(time + 1))
end
`;

/** Keeps every index true to a row that changes. Either row is nil where the run does not exist. */
export const REINDEXING = `
local function listingsOf(row)
  local names = {}
  if not row then return names end
  names['by-status:' .. row.status] = true
  names['by-workflow:' .. row.status .. ':' .. row.workflow] = true
  if row.key then names['by-key:' .. row.key] = true end
  for _, name in ipairs(cjson.decode(row.waitNames)) do names['by-wait:' .. name] = true end
  for name, value in pairs(row.tags and cjson.decode(row.tags) or {}) do names['tag:' .. #name .. ':' .. name .. value] = true end
  return names
end

local function relist(old, new)
  if old and new and old.status == new.status and old.waitNames == new.waitNames and old.tags == new.tags then return end
  local row = new or old
  local member = padded(row.createdAt) .. row.runId
  local before, after = listingsOf(old), listingsOf(new)
  for name in pairs(before) do
    local key, head = placeOf(name)
    if not after[name] then call('zrem', key, head .. member) end
  end
  for name in pairs(after) do
    local key, head = placeOf(name)
    if not before[name] then call('zadd', key, 0, head .. member) end
  end
  if not old then call('sadd', prefix .. 'workflows', row.workflow) end
  if new then return end
  for _, status in ipairs(STATUSES) do
    if sizeOf('by-workflow:' .. status .. ':' .. row.workflow) > 0 then return end
  end
  call('srem', prefix .. 'workflows', row.workflow)
end

local function dueAtOf(row) return row and tonumber(row.dueAt) end

local function slotlessFrom(row)
  local dueAt = dueAtOf(row)
  return dueAt and (row.finishedAt and dueAt or row.endsAt and math.max(dueAt, tonumber(row.endsAt))) or nil
end

-- The run is in its line or else waiting for it. It may be in the other two as well.
local function membersOf(row)
  local workflow, at, id, slotless = row.workflow .. Z, padded(row.dueAt), row.runId, slotlessFrom(row)
  local line = string.format('%010.0f', 2147483647 - (row.priority or 0)) .. (row.group or '') .. Z
  return {
    line = 'L' .. workflow .. line .. at .. id,
    waiting = (row.token and 'C' or 'P') .. workflow .. at .. line .. id,
    ending = slotless and 'E' .. workflow .. padded(slotless) .. id or nil,
    timeline = isCluster and (row.token and 'H' or 'D') .. workflow .. at .. id or nil,
  }
end

local function requeue(old, new)
  if dueAtOf(old) then
    local members = {}
    for _, member in pairs(membersOf(old)) do members[#members + 1] = member end
    call('zrem', QUEUE, unpack(members))
    if not isCluster then call('zrem', timelineKey(old.token and 'H' or 'D', old.workflow), old.runId) end
  end
  if not dueAtOf(new) then return end
  local members, added = membersOf(new), {}
  members[dueAtOf(new) <= now and 'waiting' or 'line'] = nil
  for _, member in pairs(members) do added[#added + 1], added[#added + 2] = 0, member end
  call('zadd', QUEUE, unpack(added))
  if not isCluster then return call('zadd', timelineKey(new.token and 'H' or 'D', new.workflow), new.dueAt, new.runId) end
  -- Workers remember when to look here next, so they are told of every time that comes nearer.
  local function isNearer(timeOf) return timeOf(new) and timeOf(new) < (timeOf(old) or math.huge) end
  if isNearer(dueAtOf) or isNearer(slotlessFrom) or (old.token and not new.token and dueAtOf(old) <= now) then
    publish('notices', 'at ' .. (dueAtOf(new) <= now and '0' or new.dueAt) .. ' ' .. new.workflow)
  end
end

local function reindex(old, new)
  relist(old, new)
  local isInPlace = old and new and old.dueAt == new.dueAt and not old.token == not new.token and slotlessFrom(old) == slotlessFrom(new)
  if not isInPlace then requeue(old, new) end
end
`;
