-- Drops a claim in any state, unless it has a version that the caller has not seen (0).
local id, version_seen = unpack(ARGV, 1, 2)
local place, version = get(id, 'place', 'version')

if place and version ~= version_seen then return 0 end
if version then drop(id, 3) else unfile(id, 3) end
return 1
