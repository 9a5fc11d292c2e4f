-- Records a receipt, with its content unless the file store has that. `history_key` is what the
-- history files the claims that name it under.
local sha256, history_key, content = unpack(ARGV)
local receipt = key('receipt:' .. sha256)

redis.call('HSET', receipt, 'history_key', history_key)
if content then redis.call('HSET', receipt, 'content', content) else redis.call('HDEL', receipt, 'content') end
redis.call('ZADD', key('receipts'), now, sha256)
