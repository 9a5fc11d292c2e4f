-- Drops a failed claim. The revision counter stays, so that no revision is ever published twice, and
-- `discarded` keeps a worker that is behind from filing the claim's entries again.
local id, operation = unpack(ARGV)
local place, last_operation, entry, revision = get(id, 'place', 'operation', 'entry', 'revision')

if last_operation == operation then return 1 end
if place ~= 'failed' then return 0 end

leave(id)
unlist_sent(id)
local format = get(id, 'format')
redis.call('DEL', record(id), key('answers:' .. id), key('revisions:' .. id), key('versions:' .. id))
set(id, 'format', format, 'entry', entry, 'discarded', entry, 'revision', revision or 0,
    'operation', operation)
return 1
