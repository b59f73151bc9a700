import { createHash } from "node:crypto";

// Redis does not roll a failed script back, so each one decides first and writes last. It refuses a script for lack of
// memory or disk only at its first write, so such a refusal leaves nothing behind.
//
// A partition's keys, after its prefix. A single primary is one partition.
//   format                    the layout's version
//   run:ID                    hash: the row, without its null fields. Fields that a script does not know stay as they are
//   log:ID                    list: "start count text"
//   inbox:ID, inbox-ids:ID    list: "at\nid\nbody", and the set of those ids, each as a JSON string
//   stream:ID                 sorted set: "start count text", by where each chunk ends
//   workflows                 set: those that have runs here
//   listings, queue           sorted sets in byte order, which hold many indexes each: see indexes.ts
//   holders, void-tickets     who holds each key: see keys.ts
//   slots:WORKFLOW, slot-groups:WORKFLOW, rates    see flow.ts
//
// Only on a single primary, where the first release reads and writes them too:
//   due:WORKFLOW, leased:WORKFLOW   sorted sets: unclaimed and claimed runs, by dueAt
//   by-status:STATUS, by-workflow:STATUS:WORKFLOW, by-wait:NAME, by-key:KEY
//                                   sorted sets in byte order: createdAt in 16 digits, then the run's id
//   streams                         sorted set: the runs that have a stream, for the sweep

export const FORMAT_VERSION = 1;
export const TIME_DIGITS = 16;

/** A script's arguments. Those that are named here say which keys it touches. */
export interface Request {
  readonly runId?: string;
  readonly runIds?: readonly string[];
  readonly workflow?: string | undefined;
  readonly [member: string]: unknown;
}

export interface Script {
  readonly source: string;
  readonly sha: string;
  /** Every key that it may touch on a cluster, without the prefix. */
  readonly keysOf: (request: Request) => readonly string[];
}

const PRELUDE = `
local prefix, database, flags = ARGV[1], ARGV[2], ARGV[3]
local request = cjson.decode(ARGV[5])
local call = redis.call
local isCluster = #KEYS > 0
local Z = '\\0'

local format = call('get', prefix .. 'format')
if not format then
  if flags ~= 'read-only' then call('set', prefix .. 'format', '${FORMAT_VERSION}')
  elseif not isCluster then return redis.error_reply('DACAPO_NOT_SET_UP no format') end
elseif format ~= '${FORMAT_VERSION}' then
  return redis.error_reply('DACAPO_FORMAT ' .. format)
end

local function runKey(id) return prefix .. 'run:' .. id end

-- Lua's own conversion keeps 14 digits, and instants have up to 15.
local function whole(number) return string.format('%.0f', number) end
local function padded(time) return string.format('%0${TIME_DIGITS}.0f', math.max(0, time)) end

local function serverNow()
  local time = call('time')
  return time[1] * 1000 + math.floor(time[2] / 1000)
end

-- A user who may not publish still has a working store, since notices only save time.
local function publish(channel, message)
  redis.pcall(isCluster and 'spublish' or 'publish', prefix .. channel .. ':' .. database, message)
end
`;

export const WITH_NOW = "local now = tonumber(ARGV[4]) or serverNow()\n";

export function script(keysOf: Script["keysOf"], body: string): Script {
  // WAIT waits for the connection's own writes. A repeat makes none, and yet must not be acknowledged before the first.
  const source = `${PRELUDE}
local reply = (function()
${body}
end)()
if flags == 'replicated' then call('set', prefix .. 'format', '${FORMAT_VERSION}') end
return reply`;
  // "moving" never exists. So a cluster answers TRYAGAIN while the slot moves, and never starts a script that could
  // find one of its keys gone half-way.
  const declared = (request: Request) => ["format", "moving", ...keysOf(request)];
  return { source, sha: createHash("sha1").update(source).digest("hex"), keysOf: declared };
}
