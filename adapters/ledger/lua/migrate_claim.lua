-- Takes one claim from stored format 1 to 2. The arguments after its concerns are its log.
local id, concerns = ARGV[1], ARGV[2]
local format, place, revision = get(id, 'format', 'place', 'revision')
if format ~= '1' then return 0 end

local earlier = redis.call('LRANGE', key('revisions:' .. id), 0, -1)
for i, result in ipairs(earlier) do
  redis.call('HSET', key('bodies:' .. id), 'revision:' .. (revision - #earlier + i - 1), result)
end
for i = 3, #ARGV do add_to_log(id, cjson.decode(ARGV[i])) end
if concerns ~= '' then
  redis.call('ZADD', place_key('review'), redis.call('ZSCORE', place_key('done'), id), id)
  redis.call('ZREM', place_key('done'), id)
  set(id, 'place', 'review', 'concerns', concerns)
end
if place == 'ready' then join_lane(id, redis.call('ZSCORE', place_key('ready'), id)) end
set(id, 'format', 2, 'version', place and 1 or 0)
unset(id, 'listing', 'published')
redis.call('DEL', key('revisions:' .. id), key('answers:' .. id))
-- Format 1 waited for the id exactly as it was typed, even beside terms in another letter case.
if place == 'unregistered' then
  local engagement = get(id, 'engagement')
  local in_any_case, as_typed = awaiting(engagement)
  redis.call('SMOVE', as_typed, in_any_case, id)
  if redis.call('HEXISTS', key('terms-spellings'), engagement:upper()) == 1 then requeue(id) end
end
return 1
