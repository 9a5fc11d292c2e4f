-- Starts a receipt's retention again. Returns 0 if the receipt is not here.
local sha256 = ARGV[1]

if redis.call('EXISTS', key('receipt:' .. sha256)) == 0 then return 0 end
redis.call('ZADD', key('receipts'), now, sha256)
return 1
