-- Drops the journal up to a position that the lasting archive has committed. With no position, and
-- no lasting archive, it drops what is older than an age: a copy that far behind is rebuilt.
local position, age = unpack(ARGV)
local bound, trimmed = unpack(redis.call('HMGET', key('archive'), 'id', 'trimmed'))
if position ~= '' then
  local committed = redis.call('HGET', key('archive'), 'committed') or '0-0'
  if is_before(committed, position) then redis.call('HSET', key('archive'), 'committed', position) end
elseif bound then
  return
else
  position = string.format('%.0f', (now - age) * 1000)
end

local last = redis.call('XREVRANGE', key('journal'), position, '-', 'COUNT', 1)[1]
if last then
  redis.call('XTRIM', key('journal'), 'MINID', last[1])
  redis.call('XDEL', key('journal'), last[1])
  redis.call('HSET', key('archive'), 'trimmed', last[1])
end
