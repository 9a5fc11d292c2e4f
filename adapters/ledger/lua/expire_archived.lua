-- Forgets a claim that the archive has found to be past its retention, unless it has changed since.
local id, change_seen = unpack(ARGV)
local place, change = get(id, 'place', 'change')
if place ~= 'archived' or is_before(change_seen, change) then return 0 end
expire(id)
return 1
