-- Replaces a web hook that is still as it was seen, and takes, renews or ends its lease.
local id, seen, new, holder, milliseconds = unpack(ARGV)
local lease, stored = key('webhook-lease:' .. id), redis.call('HGET', key('webhooks'), id)
if (redis.call('GET', lease) or holder) ~= holder or (stored ~= seen and stored ~= new) then return 0 end
redis.call('HSET', key('webhooks'), id, new)
redis.call('SET', lease, holder)
redis.call('PEXPIRE', lease, milliseconds)
return 1
