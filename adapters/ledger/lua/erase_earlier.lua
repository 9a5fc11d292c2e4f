-- Drops what happened to a claim before a change, here and in the archive. The claim goes on.
local id, change = unpack(ARGV)
local log, purged = key('log:' .. id), get(id, 'purged')
if purged and not is_before(purged, change) then return end

for _, stored in ipairs(redis.call('LRANGE', log, 0, -1)) do
  local entry = cjson.decode(stored)
  if not is_before(entry.change, change) then break end
  redis.call('LPOP', log)
  redis.call('HDEL', key('bodies:' .. id), entry.kind .. ':' .. (entry.number or 0))
  if entry.kind == 'revision' and entry.number == tonumber(get(id, 'revision')) then
    unset(id, 'result')
  end
end
set(id, 'purged', change)
mark_changed(id)
