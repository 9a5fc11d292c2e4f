-- Stores an engagement and wakes the claims that were waiting for it. Returns how many.
local engagement, terms, by = unpack(ARGV)

if redis.call('HGET', key('terms'), engagement) ~= terms then
  redis.call('HSET', key('terms'), engagement, terms)
  local number = redis.call('HINCRBY', key('terms-versions'), engagement, 1)
  local change = journal('terms', engagement)
  local entry = {change = change, kind = 'terms', at = now, number = number, by = by, data = terms}
  redis.call('RPUSH', key('terms-log:' .. engagement), cjson.encode(entry))
end
note_spelling(engagement)
local waiting = redis.call('SUNION', awaiting(engagement))
for _, id in ipairs(waiting) do requeue(id) end
return #waiting
