import { type Script, script, TIME_DIGITS } from "./script.ts";

/**
 * Drops a share of the tags and streams whose run the first release removed. That release runs only on a single
 * primary. Where the last sweep stopped is stored, so that workers which live briefly get through them all.
 */
export const SWEEP_ORPHANS: Script = script(
  () => [],
  `
local SHARE, places = 500, prefix .. 'sweep'

local function sweep(name, isOrphan)
  local after = call('hget', places, name)
  local members = call('zrangebylex', prefix .. name, after and '(' .. after or '-', '+', 'limit', 0, SHARE)
  call('hdel', places, name)
  if #members == SHARE then call('hset', places, name, members[SHARE]) end
  for _, member in ipairs(members) do
    if isOrphan(member) then call('zrem', prefix .. name, member) end
  end
end

sweep('listings', function(member)
  local at = string.find(member, Z, 1, true)
  local createdAt, tags = unpack(call('hmget', runKey(string.sub(member, at + ${TIME_DIGITS} + 1)), 'createdAt', 'tags'))
  return not tags or padded(createdAt) ~= string.sub(member, at + 1, at + ${TIME_DIGITS})
end)
sweep('streams', function(id)
  if call('hexists', runKey(id), 'streamLength') == 1 then return false end
  return call('unlink', prefix .. 'stream:' .. id)
end)
`,
);
