-- Brings back what is due, then picks the claims to send wake-ups for.
local window, lease, probe = tonumber(ARGV[1]), tonumber(ARGV[2]), tonumber(ARGV[3])
local broker_list = ARGV[4]
local BATCH = 500

local lapsed = first('running', now, BATCH)
for _, id in ipairs(lapsed) do
  redis.call('HINCRBY', record(id), 'crashes', 1)
  requeue(id)
end

-- Wake-ups are taken in order, so one is lost if a later one has started or none is left.
local lost_before = now - lease
if redis.call('LLEN', broker_list) > 0 then
  lost_before = math.min(lost_before, tonumber(redis.call('GET', key('last-started')) or 0) - 1e-3)
end
for _, id in ipairs(first('sent', lost_before, BATCH)) do requeue(id) end

if redis.call('EXISTS', key('paused')) == 0 then
  local probe_at, woke_at = unpack(redis.call('HMGET', key('gate'), 'probe_at', 'woke_at'))
  if not probe_at then
    for _, id in ipairs(first('parked', now, BATCH)) do requeue(id) end
  elseif now >= tonumber(probe_at) and now >= tonumber(woke_at or 0) + math.min(probe, 1) then
    for _, id in ipairs(first('parked', now, 1)) do
      redis.call('HSET', key('gate'), 'woke_at', now)
      requeue(id)
    end
  end
end

-- One claim from each lane in turn, so that nobody waits for another's backlog.
local chosen = {}
for turn = 1, window - redis.call('ZCARD', place_key('sent')) do
  local lane = redis.call('ZRANGE', key('lanes'), 0, 0)[1]
  if not lane then break end
  redis.call('ZADD', key('lanes'), now + turn / 1e6, lane)
  chosen[turn] = redis.call('ZRANGE', lane_key(lane), 0, 0)[1]
  move(chosen[turn], 'sent', now)
end

local suspect = first('suspect', '+inf', 1)[1]
if suspect then
  local on_trial = redis.call('GET', key('on-trial'))
  local place = on_trial and get(on_trial, 'place')
  if place ~= 'sent' and place ~= 'running' then
    redis.call('SET', key('on-trial'), suspect)
    table.insert(chosen, suspect)
    move(suspect, 'sent', now)
  end
end

return {chosen, lapsed}
