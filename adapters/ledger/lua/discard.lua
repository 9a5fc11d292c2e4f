-- Drops a failed claim.
local id, operation = unpack(ARGV, 1, 2)
local place, last_operation = get(id, 'place', 'operation')

if last_operation == operation then return 1 end
if place ~= 'failed' then return 0 end

drop(id, 3)
set(id, 'operation', operation)
return 1
