import { rowScript } from "./rows.ts";
import type { Script } from "./script.ts";

// A line is named by its letter in `queue`, and for L by its rank and group too.

const LINES = `
local dueBy = math.max(now, request.dueBy or now)

local function headsOf(workflow, line, limit)
  local kind = string.sub(line, 1, 1)
  if kind == 'L' then return timed('L' .. workflow .. Z .. string.sub(line, 2) .. Z, 0, dueBy, limit) end
  if kind == 'E' then return timed('E' .. workflow .. Z, 0, now, limit) end
  return timeline(kind, workflow, 0, kind == 'D' and dueBy or now, limit)
end
`;

const FILLING = `
local JOINS_MAX, MENDS_MAX = 1000, 400

-- Runs whose time has come join their lines. True if some may be left for the next look.
local function join(workflow)
  local isCut = false
  for kind, upTo in pairs({ P = dueBy, C = now }) do
    local head = kind .. workflow .. Z
    local members, joined = range(head, head .. padded(upTo + 1), JOINS_MAX), {}
    for index, member in ipairs(members) do
      local lineEnd = string.find(member, Z, #head + TIME + 1, true)
      joined[2 * index - 1], joined[2 * index] = 0, 'L' .. workflow .. Z .. string.sub(member, #head + TIME + 1, lineEnd)
        .. string.sub(member, #head + 1, #head + TIME) .. string.sub(member, lineEnd + 1)
    end
    if #members > 0 then
      call('zrem', QUEUE, unpack(members))
      call('zadd', QUEUE, unpack(joined))
    end
    isCut = isCut or #members == JOINS_MAX
  end
  return isCut
end

-- The first release keeps the timelines and not the lines. While they differ, each look files the newest due runs,
-- which are the likeliest to be missing, and another share of the rest. True if some are missing still.
local function mend(workflow)
  local counts, head = {}, 'L' .. workflow .. Z
  local function isShort()
    counts.D, counts.H = countUpTo('D', workflow, dueBy), countUpTo('H', workflow, now)
    return counts.D + counts.H > call('zlexcount', QUEUE, '[' .. head, '(' .. head .. '\\255')
  end
  local function refile(key, from, to)
    for _, id in ipairs(to < 0 and {} or call('zrange', key, math.max(0, from), to)) do
      local row = load(id)
      call('zrem', key, id)
      requeue(row, row)
    end
  end
  for _, isNewest in ipairs({ true, false }) do
    if not isShort() then return false end
    for kind, count in pairs(counts) do
      local from = isNewest and count - MENDS_MAX / 8 or count <= MENDS_MAX and 0 or (request.look * MENDS_MAX) % count
      refile(timelineKey(kind, workflow), from, math.min(count, from + MENDS_MAX) - 1)
    end
    join(workflow)
  end
  return isShort()
end
`;

/** What a partition has to offer of each workflow: see `Offer`. It claims nothing. */
export const LOOK: Script = rowScript(
  () => [],
  `${LINES}${FILLING}
local function offerOf(asked)
  local workflow, lines, blocked, nextAt, isCut = asked.workflow, {}, {}, false, false
  local function expect(time) if time and not (nextAt and nextAt <= time) then nextAt = time end end
  local function offer(line, limit)
    local heads = headsOf(workflow, line, limit)
    for _, head in ipairs(heads) do head[3] = nil end
    if #heads > 0 then lines[#lines + 1] = { line, heads, #heads == limit and 1 or 0 } end
    return #heads
  end

  local isAnyDue = false
  for kind, upTo in pairs({ D = dueBy, H = now }) do
    local first = timeline(kind, workflow, 0, nil, 1)[1]
    if first and first[2] <= upTo then
      isAnyDue, first = true, timeline(kind, workflow, upTo + 1, nil, 1)[1]
      if not request.inTurns then offer(kind, request.limit + 1) end
    end
    expect(first and first[2])
  end
  if not (isAnyDue and request.inTurns) then return { lines, blocked, nextAt, 0 } end

  isCut = join(workflow) or not isCluster and mend(workflow)
  if asked.isLimited then
    offer('E', request.limit + 1)
    local next = timed('E' .. workflow .. Z, now + 1, nil, 1)[1]
    expect(next and next[2])
  end
  if asked.isFull then return { lines, false, nextAt, isCut and 1 or 0 } end

  local left = request.limit
  -- One step for each group, however many runs it has.
  local function addGroups(groups, level, from, to)
    while true do
      local member = range(level .. from, level .. to, 1)[1]
      if not member then return end
      local groupEnd = string.find(member, Z, #level + 1, true)
      local group = string.sub(member, #level + 1, groupEnd - 1)
      if asked.fullGroups[group] then blocked[#blocked + 1] = group
      elseif #groups >= left then isCut = true return
      elseif tonumber(string.sub(member, groupEnd + 1, groupEnd + TIME)) <= dueBy then groups[#groups + 1] = group end
      from = group .. '\\1'
    end
  end
  local head = 'L' .. workflow .. Z
  local member = range(head, head .. '\\255', 1)[1]
  while member do
    local rank, groups = string.sub(member, #head + 1, #head + RANK), {}
    local after = asked.lastTurns[rank] and asked.lastTurns[rank] .. '\\1'
    addGroups(groups, head .. rank, after or '', '\\255')
    if after then addGroups(groups, head .. rank, '', after) end
    local share = math.ceil(left / math.max(1, #groups)) + 1
    for _, group in ipairs(groups) do left = left - offer('L' .. rank .. group, share) end
    member = (left > 0 or not isCut) and range(head .. rank .. '\\255', head .. '\\255', 1)[1]
  end
  return { lines, blocked, nextAt, isCut and 1 or 0 }
end

local offers = {}
for index, asked in ipairs(request.workflows) do offers[index] = offerOf(asked) end
return { now, offers }
`,
);

/**
 * Claims the head of a line for each pick, which is a later run than was offered if another worker was quicker. On a
 * cluster it must be one of `runIds`. Replies for each with the claim and whether it used the slot, or with false.
 */
export const TAKE: Script = rowScript(
  ({ runIds = [] }) => runIds.map((id) => `run:${id}`),
  `${LINES}
local isDeclared, dropsLeft = {}, 1000
for _, id in ipairs(request.runIds) do isDeclared[id] = true end

local function takeHead(pick)
  local kind = string.sub(pick.line, 1, 1)
  while dropsLeft > 0 do
    local head = headsOf(pick.workflow, pick.line, 1)[1]
    if not head or isCluster and not isDeclared[head[1]] then return false end
    local row, member = load(head[1]), head[3]
    local members = dueAtOf(row) and membersOf(row)
    if members and (not member or member == members[kind == 'L' and 'line' or kind == 'E' and 'ending' or 'timeline']) then
      if row.token and dueAtOf(row) > now then
        -- The first release changed the claim and not the time, or the clock has gone back.
        requeue(row, row)
      else
        local slot = needsSlot(row) and pick.slot or nil
        return { take(row, slot), slot and 1 or 0 }
      end
    else
      -- The first release has changed the run since it was filed, or its row was evicted.
      if member then call('zrem', QUEUE, member) else call('zrem', timelineKey(kind, pick.workflow), head[1]) end
      requeue(row, row)
    end
    dropsLeft = dropsLeft - 1
  end
  return false
end

local taken = {}
for index, pick in ipairs(request.picks) do taken[index] = takeHead(pick) end
return taken
`,
);
