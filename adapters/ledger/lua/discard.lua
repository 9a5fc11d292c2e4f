-- Drops a failed claim. The revision counter stays, so that no revision is ever published twice, and
-- `discarded` keeps a worker that is behind from filing the claim's entries again.
local id, operation = unpack(ARGV, 1, 2)
local place, last_operation, entry = get(id, 'place', 'operation', 'entry')

if last_operation == operation then return 1 end
if place ~= 'failed' then return 0 end

leave(id)
keep_only(id, 'format', 'entry', 'revision')
unfile(id, 3)
set(id, 'discarded', entry, 'operation', operation, 'purged', mark_changed(id))
return 1
