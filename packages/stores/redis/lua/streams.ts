import { type Script, script } from "./script.ts";

// The row says where its stream ends. So one that an earlier run with this id left behind is not taken for its own.

const streamScript = (body: string): Script =>
  script(
    ({ runId }) => [`run:${runId}`, `stream:${runId}`],
    `
local id = request.runId
local stream = prefix .. 'stream:' .. id
local nonce, token, length = unpack(call('hmget', runKey(id), 'nonce', 'token', 'streamLength'))
length = tonumber(length) or 0
${body}`,
  );

export const APPEND_TO_STREAM: Script = streamScript(`
local finish = request.start + request.count
if nonce ~= request.nonce or token ~= request.token then return 'fenced' end
if finish == length then return 'appended' end
if request.start ~= length then return 'fenced' end
call('hset', runKey(id), 'streamLength', whole(finish))
if length == 0 then
  call('unlink', stream)
  if not isCluster then call('zadd', prefix .. 'streams', 0, id) end
end
call('zadd', stream, whole(finish), ARGV[6])
publish('streams', id)
return 'appended'
`);

/** Without `from`, the last chunk. */
export const READ_STREAM: Script = streamScript(`
if nonce ~= request.nonce or length == 0 then return {} end
return call('zrangebyscore', stream, '(' .. whole(request.from or length - 1), '+inf', 'limit', 0, request.limit)
`);
