-- Files again, with salted names, one version that stored format 1 kept in the history.
local id, entry, digest, charges = unpack(ARGV, 1, 4)
if redis.call('EXISTS', key('versions:' .. id)) == 0 then return end
redis.call('HSET', key('charges:' .. id), entry, digest, digest, charges)
for i = 5, #ARGV, 2 do redis.call('ZADD', ARGV[i], 0, ARGV[i + 1]) end
