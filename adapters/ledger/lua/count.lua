-- How many claims are in each of the given places.
local sizes = {}
for i, place in ipairs(ARGV) do
  sizes[i] = place == 'archived' and tonumber(redis.call('HGET', key('archive'), 'claims') or 0)
    or redis.call('ZCARD', place_key(place))
end
return sizes
