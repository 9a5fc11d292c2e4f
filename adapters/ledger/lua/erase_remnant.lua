-- Removes all that is left of a claim that was dropped or has expired. The archive needs no record
-- to learn that a claim has gone.
local id = ARGV[1]
if get(id, 'place') then return end
unfile(id, 2)
redis.call('DEL', record(id))
