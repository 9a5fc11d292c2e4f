-- Stores an engagement and wakes the claims that were waiting for it. Returns how many.
local engagement, terms = unpack(ARGV)

if redis.call('HGET', key('terms'), engagement) ~= terms then
  redis.call('HSET', key('terms'), engagement, terms)
  redis.call('HINCRBY', key('terms-versions'), engagement, 1)
end
local waiting = redis.call('SMEMBERS', key('awaiting:' .. engagement))
for _, id in ipairs(waiting) do requeue(id) end
return #waiting
