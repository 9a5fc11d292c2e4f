-- Takes one call and its worst-case cost from today's budget. Costs are in billionths of a dollar.
-- Returns {'reserved', day}, or the reason to wait and its detail.
local token, cost = ARGV[1], ARGV[2]
local most_calls, most_cost, probe = tonumber(ARGV[3]), tonumber(ARGV[4]), tonumber(ARGV[5])
local day = tostring(math.floor(now / 86400))
local budget, gate = key('budget:' .. day), key('gate')

if redis.call('HEXISTS', budget, token) == 1 then return {'reserved', day} end
if redis.call('EXISTS', key('paused')) == 1 then return {'paused', 'model calls are paused'} end

local closed_for, detail, probe_at = unpack(redis.call('HMGET', gate, 'reason', 'detail', 'probe_at'))
if closed_for == 'provider' and now < tonumber(probe_at) then return {'provider', detail} end

local calls, spent = unpack(redis.call('HMGET', budget, 'calls', 'cost'))
local exhausted
if tonumber(calls or 0) >= most_calls then
  exhausted = "today's " .. most_calls .. ' calls are used (EXPENSECHECK_MAX_CALLS_PER_DAY)'
elseif most_cost and (most_cost == 0 or tonumber(spent or 0) + tonumber(cost) > most_cost) then
  exhausted = "another call could pass today's cost limit (EXPENSECHECK_MAX_COST_PER_DAY)"
end
if exhausted then
  redis.call('HSET', gate, 'reason', 'budget', 'detail', exhausted, 'probe_at', now + probe)
  return {'budget', exhausted}
end

if closed_for == 'provider' then
  -- This call is the probe. The gate opens when it is answered; until then, probes grow rarer.
  local probes = redis.call('HINCRBY', gate, 'probes', 1)
  redis.call('HSET', gate, 'probe_at', now + probe * math.min(2 ^ probes, 60))
elseif closed_for then
  redis.call('DEL', gate)
end

redis.call('HINCRBY', budget, 'calls', 1)
redis.call('HINCRBY', budget, 'cost', cost)
redis.call('HSET', budget, token, cost)
redis.call('EXPIRE', budget, 40 * 86400)
return {'reserved', day}
