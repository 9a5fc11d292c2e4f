-- Forgets receipts past their retention. One stays for as long as a claim that names it can run
-- again: a claim may wait, fail or be replayed for any time. Returns 1 if more may be due.
local retention, batch = tonumber(ARGV[1]), tonumber(ARGV[2])
local LOOK_AGAIN_IN = 86400

local function is_needed(receipt)
  local under = redis.call('HGET', receipt, 'history_key')
  if not under then return false end
  for _, id in ipairs(filed_under(under)) do
    if redis.call('HEXISTS', record(id), 'place') == 1 then return true end
  end
  -- A receipt that a person supplied is in no version of the claim, so it is not filed.
  for _, field in ipairs(redis.call('HKEYS', receipt)) do
    local id = string.match(field, '^for:(.+)')
    if id and redis.call('HEXISTS', record(id), 'place') == 1 then return true end
  end
  return false
end

local due = redis.call('ZRANGE', key('receipts'), '-inf', now - retention, 'BYSCORE', 'LIMIT', 0, batch)
for _, sha256 in ipairs(due) do
  local receipt = key('receipt:' .. sha256)
  if is_needed(receipt) then
    redis.call('ZADD', key('receipts'), now - retention + LOOK_AGAIN_IN, sha256)
  else
    forget_receipt(sha256, now)
  end
end
return #due == batch and 1 or 0
