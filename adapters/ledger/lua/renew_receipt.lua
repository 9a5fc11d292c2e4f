-- Starts a receipt's retention. That comes before its file is written, so a kill leaves no stray file.
local sha256 = ARGV[1]

if redis.call('ZSCORE', key('receipts-to-delete'), sha256) then return 'deleting' end
redis.call('ZADD', key('receipts'), now, sha256)
return redis.call('EXISTS', key('receipt:' .. sha256)) == 1 and 'known' or 'new'
