-- Lets a claim wait. `retry_after` is empty unless this claim's own call found the provider down.
local id, token, terms_seen, reason, detail = unpack(ARGV)
local probe, retry_after = tonumber(ARGV[6]), tonumber(ARGV[7])

-- Returns how long this claim should sit out. One that closes the gate again and again, while
-- others get through, is tried ever more rarely, so that it cannot spend the day's budget.
local function close_gate()
  local closed_for, probe_at = unpack(redis.call('HMGET', key('gate'), 'reason', 'probe_at'))
  probe_at = math.max(tonumber(probe_at or 0), now + math.max(probe, retry_after))
  redis.call('HSET', key('gate'), 'reason', reason, 'detail', detail, 'probe_at', probe_at)
  if closed_for == reason then return 0 end
  local outages = redis.call('HINCRBY', record(id), 'outages', 1)
  return probe * math.min(2 ^ (outages - 1), 720)
end

return conclude(id, token, terms_seen, function(engagement)
  if reason == 'terms' then
    move(id, 'unregistered', now)
    redis.call('SADD', (awaiting(engagement)), id)
  elseif reason == 'archive' then -- No gate holds such a claim back, so it would run again at once.
    move(id, 'parked', now + probe)
  else
    move(id, 'parked', now + (retry_after and close_gate() or 0))
  end
  take_client_from_terms(id, engagement)
  unset(id, 'crashes')
  set(id, 'reason', reason, 'detail', detail)
end)
