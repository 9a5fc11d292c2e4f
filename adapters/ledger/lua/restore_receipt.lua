-- Records a receipt that was found in the file store, unless it is known or is being deleted.
local sha256, history_key = unpack(ARGV)
if redis.call('ZSCORE', key('receipts-to-delete'), sha256) then return 0 end
redis.call('ZADD', key('receipts'), 'NX', now, sha256)
return redis.call('HSETNX', key('receipt:' .. sha256), 'history_key', history_key)
