import { LISTINGS, QUEUE } from "./indexes.ts";
import { type Script, script, WITH_NOW } from "./script.ts";

export const GET: Script = script(({ runId }) => [`run:${runId}`], "return call('hgetall', runKey(request.runId))");

export const READ: Script = script(
  ({ runId }) => [`run:${runId}`, `log:${runId}`, `inbox:${runId}`],
  `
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
`,
);

export const SIZES: Script = script(
  () => ["listings"],
  `${LISTINGS}
local sizes = {}
for index, listing in ipairs(request.listings) do sizes[index] = sizeOf(listing) end
return sizes
`,
);

/** The caller merges the listings, because Lua compares text by the server's locale and not by bytes. */
export const SCAN: Script = script(
  () => ["listings"],
  `${LISTINGS}
local pages = {}
for index, listing in ipairs(request.listings) do
  local key, head = placeOf(listing)
  local page = call('zrevrangebylex', key, '(' .. head .. request.below, '[' .. head .. request.from, 'limit', 0, request.size)
  for place, member in ipairs(page) do page[place] = string.sub(member, #head + 1) end
  pages[index] = page
end
return pages
`,
);

/** Applies the filters that no listing serves, so that the rows which fail them are not sent. */
export const ROWS: Script = script(
  ({ runIds = [] }) => runIds.map((id) => `run:${id}`),
  `
local function starts(text) return text and string.sub(text, 1, #request.prefix) == request.prefix end
local rows = {}
for _, id in ipairs(request.runIds) do
  local workflow, key, finishedAt = unpack(call('hmget', runKey(id), 'workflow', 'key', 'finishedAt'))
  finishedAt = tonumber(finishedAt)
  if workflow and (request.workflow or workflow) == workflow
    and (not request.prefix or starts(id) or starts(key))
    and (not request.finishedBefore or (finishedAt and finishedAt < request.finishedBefore))
    and (not request.finishedFrom or (finishedAt and finishedAt >= request.finishedFrom)) then
    rows[#rows + 1] = call('hgetall', runKey(id))
  end
end
return rows
`,
);

/**
 * Replies with { workflow, status, count } for the known workflows and `request.more`, and with each status that has
 * runs of others, which the first release created.
 */
export const TOTALS: Script = script(
  () => ["listings", "workflows"],
  `${LISTINGS}
local workflows, totals, unexplained = {}, {}, {}
for _, names in ipairs({ call('smembers', prefix .. 'workflows'), request.more }) do
  for _, name in ipairs(names) do workflows[name] = true end
end
for _, status in ipairs(STATUSES) do
  local left = sizeOf('by-status:' .. status)
  for workflow in pairs(workflows) do
    if left == 0 then break end
    local count = sizeOf('by-workflow:' .. status .. ':' .. workflow)
    if count > 0 then totals[#totals + 1] = { workflow, status, count } end
    left = left - count
  end
  if left > 0 then unexplained[#unexplained + 1] = status end
end
return { totals, unexplained }
`,
);

export const NOTE_WORKFLOW: Script = script(
  () => ["workflows"],
  "call('sadd', prefix .. 'workflows', request.workflow)",
);

/** For each workflow: its due unclaimed runs, the earliest dueAt among them, and its lapsed claims. */
export const BACKLOG: Script = script(
  () => ["queue"],
  `${WITH_NOW}${QUEUE}
local found = {}
for index, workflow in ipairs(request.workflows) do
  local first = timeline('D', workflow, 0, now, 1)[1]
  found[index] = { countUpTo('D', workflow, now), first and first[2] or 0, countUpTo('H', workflow, now) }
end
return found
`,
);
