-- A claim for the archive: the named fields, and the entries of its log since a change, each with its
-- body. Nothing, if it has not changed since then.
local id, since = ARGV[1], ARGV[2]
local change = get(id, 'change')
if change and not is_before(since, change) then return false end

local entries = {}
for _, stored in ipairs(redis.call('LRANGE', key('log:' .. id), 0, -1)) do
  local entry = cjson.decode(stored)
  if is_before(since, entry.change) then
    table.insert(entries, {stored, body_of(id, entry.kind, entry.number)})
  end
end
return {{get(id, unpack(ARGV, 3))}, entries}
