-- Drops from Redis the content of a receipt that the file store now has. If it was forgotten
-- meanwhile, that file must go too.
local sha256 = ARGV[1]
if redis.call('EXISTS', key('receipt:' .. sha256)) == 0 then forget_receipt(sha256, now) end
redis.call('HDEL', key('receipt:' .. sha256), 'content')
