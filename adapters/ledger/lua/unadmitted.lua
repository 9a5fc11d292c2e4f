-- Some stream entries, up to a given one, that are not yet admitted. Empty once all are.
local group, consumer, up_to, count = unpack(ARGV)
local stream = key('claims')

for _, flat in ipairs(redis.call('XINFO', 'GROUPS', stream)) do
  local each = as_table(flat)
  if each.name == group and is_before(each['last-delivered-id'], up_to) then
    local taken = redis.call('XREADGROUP', 'GROUP', group, consumer, 'COUNT', count, 'STREAMS', stream, '>')
    if taken then return taken[1][2] end
  end
end

local entries = {}
for _, pending in ipairs(redis.call('XPENDING', stream, group, '-', up_to, count)) do
  local entry = redis.call('XRANGE', stream, pending[1], pending[1])[1]
  if entry then table.insert(entries, entry) end
end
return entries
