-- The journal after a position, and whether it still leads on from there: it does not if it has been
-- trimmed past it, or if Redis has gone back to an earlier state.
local position, count = unpack(ARGV)
local stream, trimmed = key('journal'), redis.call('HGET', key('archive'), 'trimmed') or '0-0'
local is_known = not is_before(position, trimmed)
  and (not is_before(trimmed, position) or #redis.call('XRANGE', stream, position, position) == 1)
local last = redis.call('XREVRANGE', stream, '+', '-', 'COUNT', 1)[1]
return {
  redis.call('HGETALL', key('archive')), is_known and 1 or 0, last and last[1] or trimmed,
  count == '0' and {} or redis.call('XRANGE', stream, '(' .. position, '+', 'COUNT', count),
}
