-- Clears a claim, so that its archived versions can be admitted again. Until `restore_claim` has
-- run it is marked, so that a restore which is cut short starts it afresh.
local id = ARGV[1]
leave(id)
redis.call('ZREM', key('open'), id)
redis.call('DEL', record(id), key('log:' .. id), key('bodies:' .. id))
set(id, 'restoring', 1)
