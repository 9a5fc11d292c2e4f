-- Leaves a claim that has been admitted again as it was: its content in the archive alone, and here
-- its state. The arguments after `cause` are fields of its record.
local id, change, state, cause = unpack(ARGV, 1, 4)
local entry, updated = get(id, 'entry'), as_table({unpack(ARGV, 5)}).updated
leave(id)
redis.call('ZREM', key('open'), id)
keep_identity_and(id, 'engagement', 'as_of')
set(id, 'cooled', 1, 'change', change, unpack(ARGV, 5))
if state == 'done' then
  set(id, 'place', 'archived')
  redis.call('HINCRBY', key('archive'), 'claims', 1)
elseif state == 'failed' or state == 'withdrawn' then
  set(id, 'place', state)
  redis.call('ZADD', place_key(state), updated, id)
  hide_from_history(id, state == 'withdrawn')
else
  reopen(id, cause, now, cause)
end

if is_before(redis.call('HGET', key('archive'), 'forgotten') or '0-0', change) then
  redis.call('HSET', key('archive'), 'forgotten', change)
end
-- A later run sees the history up to the stream's last entry.
local stream = as_table(redis.call('XINFO', 'STREAM', key('claims')))
if is_before(stream['last-generated-id'], entry) then redis.call('XSETID', key('claims'), entry) end
