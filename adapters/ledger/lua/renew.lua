-- Extends leases, given as pairs of claim id and token after their length.
local lease = tonumber(ARGV[1])
for i = 2, #ARGV, 2 do
  if get(ARGV[i], 'token') == ARGV[i + 1] then
    redis.call('ZADD', place_key('running'), now + lease, ARGV[i])
  end
end
