-- Forgets finished claims past their retention. One with open items is in another place, and stays.
local expired = first('done', now - tonumber(ARGV[1]), tonumber(ARGV[2]))
for _, id in ipairs(expired) do expire(id) end
return #expired
