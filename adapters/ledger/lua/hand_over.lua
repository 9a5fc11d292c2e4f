-- Adds its part of a hand-over to the log of each claim, or to none (0) if any has changed since it
-- was read. After `by` come each claim's id, the change that was seen, and its part.
local handover, by = unpack(ARGV, 1, 2)
local recorded = key('handover:' .. handover)
if redis.call('EXISTS', recorded) == 1 then return 1 end

for i = 3, #ARGV, 3 do
  local place, change = get(ARGV[i], 'place', 'change')
  if not place or is_before(ARGV[i + 1], change or '0-0') then return 0 end
end
for i = 3, #ARGV, 3 do
  add_to_log(ARGV[i], {kind = 'handover', by = by, data = ARGV[i + 2]})
  if get(ARGV[i], 'place') == 'archived' then
    redis.call('ZADD', key('archived-with-log'), now, ARGV[i]) -- See cool.lua.
  end
end
redis.call('SET', recorded, 1, 'EX', 3600) -- Only for a repeat after a lost reply.
return 1
