-- Forgets closed and withdrawn claims past their retention. One with open or waiting items is in
-- another place, and stays.
local cutoff, most = now - tonumber(ARGV[1]), tonumber(ARGV[2])
local expired = first('done', cutoff, most)
for _, id in ipairs(first('withdrawn', cutoff, most - #expired)) do table.insert(expired, id) end
for _, id in ipairs(expired) do expire(id) end
return #expired
