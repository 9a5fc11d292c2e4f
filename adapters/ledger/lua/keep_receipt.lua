-- Stores a receipt. `history_key` is what the history files the claims that name it under.
local sha256, history_key, content = unpack(ARGV)

redis.call('HSET', key('receipt:' .. sha256), 'content', content, 'history_key', history_key)
redis.call('ZADD', key('receipts'), now, sha256)
