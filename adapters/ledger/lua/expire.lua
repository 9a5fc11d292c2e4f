-- Forgets finished claims past their retention, but for what recognises a repeat or a stale
-- submission and numbers the next revision.
local expired = first('done', now - tonumber(ARGV[1]), tonumber(ARGV[2]))
for _, id in ipairs(expired) do
  leave(id)
  unlist_sent(id)
  unset(id, 'payload', 'result', 'published', 'client', 'engagement', 'fault', 'cause', 'since',
        'concluded', 'as_of', 'rates')
  redis.call('DEL', key('answers:' .. id), key('revisions:' .. id))
end
return #expired
