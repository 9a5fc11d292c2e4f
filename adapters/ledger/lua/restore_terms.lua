-- Replaces an engagement's log with the entries given, and its terms with the last of them.
local engagement, latest = ARGV[1], cjson.decode(ARGV[#ARGV])
redis.call('DEL', key('terms-log:' .. engagement))
for i = 2, #ARGV do redis.call('RPUSH', key('terms-log:' .. engagement), ARGV[i]) end
redis.call('HSET', key('terms'), engagement, latest.data)
redis.call('HSET', key('terms-versions'), engagement, latest.number)
journal('terms', engagement)
note_spelling(engagement)
for _, id in ipairs(redis.call('SUNION', awaiting(engagement))) do requeue(id) end
