-- For each key of the history, the first claims that were filed under it before an order, and under
-- `also` if that is given. A key is eight bytes. See history.py for how the index is spelt.
local wanted, before, most, also = ARGV[1], ARGV[2], tonumber(ARGV[3]), ARGV[4]

local function place_of(packed)
  return key('history:' .. (packed:byte(1) * 256 + packed:byte(2)) % 8192), packed:sub(3)
end

local also_shard, also_start
if also ~= '' then also_shard, also_start = place_of(also) end

local function first_claims(shard, start)
  local ids, seen, from = {}, {}, '[' .. start
  repeat
    local members = redis.call('ZRANGE', shard, from, '(' .. start .. before, 'BYLEX', 'LIMIT', 0, ARGV[3])
    for _, member in ipairs(members) do
      if not also_shard or redis.call('ZSCORE', also_shard, also_start .. member:sub(#start + 1)) then
        local sequence_at = #start + 2 + member:byte(#start + 1)
        local id = member:sub(sequence_at + 1 + member:byte(sequence_at))
        if not seen[id] then seen[id], ids[#ids + 1] = true, id end
        if #ids == most then return ids end
      end
    end
    from = '(' .. (members[#members] or '')
  until #members < most
  return ids
end

local found = {}
for at = 1, #wanted, 8 do found[#found + 1] = first_claims(place_of(wanted:sub(at, at + 7))) end
-- One string is far quicker for the client to read than many. An empty table would be an object.
for i, ids in ipairs(found) do found[i] = #ids == 0 and '[]' or cjson.encode(ids) end
return '[' .. table.concat(found, ',') .. ']'
