import { type Script, script, WITH_NOW } from "./script.ts";

// `slots:WORKFLOW` has a ticket for each slot that is taken, by the end of its lease. A ticket is the group, a NUL and
// unique text. `slot-groups:WORKFLOW` counts them by group. `rates` has each counter's name, by its next instant.

const SLOTS = `${WITH_NOW}
local tickets, groups = prefix .. 'slots:' .. request.workflow, prefix .. 'slot-groups:' .. request.workflow

local function groupOf(ticket) return string.sub(ticket, 1, string.find(ticket, Z, 1, true) - 1) end
local function lapsed() return call('zrangebyscore', tickets, '-inf', whole(now)) end

local function free(some)
  for _, ticket in ipairs(some) do
    if call('zrem', tickets, ticket) == 1 and call('hincrby', groups, groupOf(ticket), -1) <= 0 then
      call('hdel', groups, groupOf(ticket))
    end
  end
end
`;

const slotScript = (body: string): Script =>
  script(({ workflow }) => [`slots:${workflow}`, `slot-groups:${workflow}`], SLOTS + body);

/** Grants each ticket that has room. `replaces` is the run's own, which does not count against it. */
export const RESERVE_SLOTS: Script = slotScript(`
free(lapsed())
local own, granted = request.replaces and call('zscore', tickets, request.replaces) and 1 or 0, {}
for index, ticket in ipairs(request.tickets) do
  local hasRoom = call('zcard', tickets) - own < (request.total or math.huge)
    and (call('hget', groups, groupOf(ticket)) or 0) - own < (request.perGroup or math.huge)
  granted[index] = hasRoom and 1 or 0
  if hasRoom then
    call('zadd', tickets, whole(now + request.leaseMs), ticket)
    call('hincrby', groups, groupOf(ticket), 1)
  end
end
return { now + request.leaseMs, granted }
`);

export const RENEW_SLOT: Script = slotScript(`
if (tonumber(call('zscore', tickets, request.ticket)) or 0) <= now then return false end
call('zadd', tickets, 'GT', whole(now + request.leaseMs), request.ticket)
return now + request.leaseMs
`);

export const FREE_SLOTS: Script = slotScript("free(request.tickets)");

/** The counts of one group or of all, and the lapsed tickets that they still include. It writes nothing. */
export const COUNT_SLOTS: Script = slotScript(`
local counts = request.group and { request.group, call('hget', groups, request.group) or '0' } or call('hgetall', groups)
return { call('zcard', tickets), counts, lapsed() }
`);

const DROP_IDLE_RATES = `${WITH_NOW}
local rates = prefix .. 'rates'
local function dropIdle()
  local idle = call('zrangebyscore', rates, '-inf', whole(now), 'limit', 0, 1000)
  if #idle > 0 then call('zrem', rates, unpack(idle)) end
end
`;

export const RESERVE_RATE: Script = script(
  () => ["rates"],
  `${DROP_IDLE_RATES}
local function exact(number) return string.format('%.17g', number) end
local next = math.max(tonumber(call('zscore', rates, request.name)) or now, now)
local at = math.max(now, next - request.toleranceMs)
local isReserved = at <= now + request.aheadMs
if isReserved then
  call('zadd', rates, exact(next + request.intervalMs), request.name)
  dropIdle()
end
return { isReserved and 1 or 0, exact(at), now }
`,
);

export const SWEEP_RATES: Script = script(() => ["rates"], `${DROP_IDLE_RATES}dropIdle()`);
