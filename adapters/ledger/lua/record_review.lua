-- Logs marks, a withdrawal or its undoing, and puts the claim where that leaves it. The caller
-- decided on the strength of the claim as it read it, so nothing happens (0) if it has changed since.
-- The arguments after `result` are the entries' data.
local id, operation, change_seen, kind, by, state, client, concerns, review, result = unpack(ARGV, 1, 10)
local place, change, last_operation, updated, failure, cause =
  get(id, 'place', 'change', 'operation', 'updated', 'error', 'cause')

if last_operation == operation then return 1 end
if not place or (change or '') ~= change_seen then return 0 end

for i = 11, #ARGV do add_to_log(id, {kind = kind, by = by, data = ARGV[i]}) end
set(id, 'operation', operation, 'client', client)
if kind == 'withdrawal' then hide_from_history(id, state == 'withdrawn') end

if state == 'done' then
  close(id, review == 'closed' and 'done' or 'review')
  -- With its result, since Redis may have forgotten that, and it is no longer marked 'archived'.
  set(id, 'concerns', concerns, 'review', review, 'result', result)
  if kind == 'mark' then set(id, 'updated', updated) end
elseif state == 'withdrawn' or (state == 'failed' and failure) then
  close(id, state)
else
  set(id, 'as_of', as_table(redis.call('XINFO', 'STREAM', key('claims')))['last-generated-id'])
  reopen(id, cause or 'replayed', now, 'replayed')
end
return 1
