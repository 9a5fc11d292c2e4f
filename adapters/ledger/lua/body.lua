-- A version's payload or a revision's result, and whether the archive holds more of this claim.
local id, kind, number = unpack(ARGV)
if number == '' then number = get(id, kind) or 0 end
return {tonumber(number), body_of(id, kind, number), get(id, 'cooled')}
