import { LISTINGS, QUEUE, REINDEXING } from "./indexes.ts";
import { type Script, script, WITH_NOW } from "./script.ts";

/** A slot or a key that a write gave up, and whose record is kept in another place. */
export type Freed = readonly [kind: "slot" | "key", name: string, ticket: string];

const ROWS = `
local SMALL_FIELDS = { 'runId', 'workflow', 'nonce', 'key', 'holdsKey', 'status', 'dueAt', 'token', 'strikes',
  'inboxOpen', 'waitNames', 'logLength', 'inboxLength', 'inboxTaken', 'createdAt', 'finishedAt',
  'group', 'priority', 'endsAt', 'tags', 'untakenBytes', 'slot', 'slotToken', 'keyTicket' }
local freed = {}

-- A row's values are text, and false stands for null.
local function load(id)
  local values = call('hmget', runKey(id), unpack(SMALL_FIELDS))
  if not values[1] then return nil end
  local row = {}
  for index, field in ipairs(SMALL_FIELDS) do row[field] = values[index] end
  return row
end

local function show(id) return call('hgetall', runKey(id)) end

local function heldKeyOf(row) return row and row.holdsKey == 'true' and row.key end

-- The first release leaves these fields behind when it changes the claim, so the slot goes by the token that took it.
local function holdsSlot(row) return row.token and row.slotToken == row.token end

local function needsSlot(row) return not row.finishedAt and (tonumber(row.endsAt) or math.huge) > now end

local function changed(old, new)
  reindex(old, new)
  if old and old.slot and old.slot ~= (new and new.slot) then freed[#freed + 1] = { 'slot', old.workflow, old.slot } end
  if heldKeyOf(old) and not heldKeyOf(new) then
    if isCluster then freed[#freed + 1] = { 'key', old.key, old.keyTicket } else call('hdel', prefix .. 'holders', old.key) end
  elseif heldKeyOf(new) and not heldKeyOf(old) and not isCluster then
    call('hset', prefix .. 'holders', new.key, new.runId)
  end
end

local function save(old, changes)
  local new, set, unset = {}, {}, {}
  for field, value in pairs(old or {}) do new[field] = value end
  for field, value in pairs(changes) do
    if value then
      set[#set + 1] = field
      set[#set + 1] = value
    elseif old and old[field] ~= false then
      unset[#unset + 1] = field
    end
    new[field] = value
  end
  call('hset', runKey(new.runId), unpack(set))
  if #unset > 0 then call('hdel', runKey(new.runId), unpack(unset)) end
  changed(old, new)
  return new
end

-- A lease never outlasts the slot that was reserved for it.
local function leaseEnd(slot) return whole(math.min(now + request.leaseMs, slot and slot.endsAt or math.huge)) end

local function take(row, slot)
  local changes = { token = request.token, owner = request.owner, updatedAt = whole(now), dueAt = leaseEnd(slot) }
  changes.slot, changes.slotToken = slot and slot.ticket or false, slot and request.token or false
  if not row.finishedAt and row.status ~= 'blocked' then changes.status = 'running' end
  if row.token and row.token ~= request.token then changes.strikes = whole(row.strikes + 1) end
  save(row, changes)
  return { show(row.runId), now, row.dueAt }
end
`;

/** A script that changes rows. Its reply is the body's, and what was `Freed`. */
export function rowScript(keysOf: Script["keysOf"], body: string): Script {
  return script(
    (request) => ["listings", "queue", "workflows", ...keysOf(request)],
    `${WITH_NOW}${LISTINGS}${QUEUE}${REINDEXING}${ROWS}\nreturn { (function()\n${body}\nend)(), freed }`,
  );
}
