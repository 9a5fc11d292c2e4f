-- Forgotten receipts whose files are still to be deleted, by this caller alone for `seconds`: a
-- second deletion could come after the file has been sent again.
local seconds, batch = tonumber(ARGV[1]), tonumber(ARGV[2])
local due = redis.call('ZRANGE', key('receipts-to-delete'), '-inf', now, 'BYSCORE', 'LIMIT', 0, batch)
for _, sha256 in ipairs(due) do redis.call('ZADD', key('receipts-to-delete'), now + seconds, sha256) end
return due
