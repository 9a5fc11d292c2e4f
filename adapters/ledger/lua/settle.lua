-- Replaces a reservation's worst-case cost with the real one. An answered call opens the gate.
local token, day, correction, answered = unpack(ARGV)
local budget = key('budget:' .. day)

if redis.call('HDEL', budget, token) == 0 then return end
redis.call('HINCRBY', budget, 'cost', correction)
if answered == '1' and redis.call('HGET', key('gate'), 'reason') == 'provider' then
  redis.call('DEL', key('gate'))
end
