-- What the history holds of each claim.
local found = {}
for i, id in ipairs(ARGV) do found[i] = redis.call('HGETALL', key('charges:' .. id)) end
return found
