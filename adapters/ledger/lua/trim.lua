-- Drops a stream's entries older than an age, but none that a consumer group has yet to acknowledge.
-- If a group is named and does not exist yet, nothing is dropped.
local stream, age, awaited = ARGV[1], tonumber(ARGV[2]), ARGV[3]
if redis.call('EXISTS', stream) == 0 then return 0 end

local keep_from = string.format('%.0f-0', math.max(0, math.floor((now - age) * 1000)))
for _, flat in ipairs(redis.call('XINFO', 'GROUPS', stream)) do
  local group = as_table(flat)
  local ms, sequence = group['last-delivered-id']:match('(%d+)-(%d+)')
  local first_unread = string.format('%s-%.0f', ms, sequence + 1)
  local needed = redis.call('XPENDING', stream, group.name)[2] or first_unread
  if is_before(needed, keep_from) then keep_from = needed end
  if group.name == awaited then awaited = nil end
end
if awaited then return 0 end
return redis.call('XTRIM', stream, 'MINID', keep_from)
