-- Forgets finished claims that the lasting archive has held for long enough. Returns how many.
local hot_seconds, batch = tonumber(ARGV[1]), tonumber(ARGV[2])
local committed, forgotten = unpack(redis.call('HMGET', key('archive'), 'committed', 'forgotten'))
if not committed then return 0 end

-- How far the archive had come, sampled by the time. The time of each commit would be too many.
local samples = key('archive-samples')
if redis.call('ZCOUNT', samples, now - hot_seconds / 1000, '+inf') == 0 then
  redis.call('ZADD', samples, 'NX', now, committed)
end
local due = redis.call('ZCOUNT', samples, '-inf', now - hot_seconds + 1e-3)
if due == 0 then return 0 end
if due > 1 then redis.call('ZREMRANGEBYRANK', samples, 0, due - 2) end
local held = redis.call('ZRANGE', samples, 0, 0)[1]

local cooled = 0
-- A hand-over adds to the log of a claim that was already forgotten.
for _, waiting in ipairs({place_key('done'), place_key('review'), key('archived-with-log')}) do
  for _, id in ipairs(redis.call('ZRANGE', waiting, 0, batch - 1)) do
    local change = get(id, 'change')
    if is_before(held, change) then break end
    leave(id)
    keep_identity_and(id, 'engagement')
    set(id, 'place', 'archived', 'cooled', 1)
    if not forgotten or is_before(forgotten, change) then forgotten = change end
    cooled = cooled + 1
  end
end
if cooled > 0 then
  redis.call('HINCRBY', key('archive'), 'claims', cooled)
  redis.call('HSET', key('archive'), 'forgotten', forgotten)
end
return cooled
