-- Starts the log of terms that were registered in stored format 1, which kept only the latest.
local engagement = ARGV[1]
note_spelling(engagement)
if redis.call('EXISTS', key('terms-log:' .. engagement)) == 1 then return end
redis.call('RPUSH', key('terms-log:' .. engagement), cjson.encode({
  change = journal('terms', engagement), kind = 'terms', at = now,
  number = tonumber(terms_version(engagement)), data = redis.call('HGET', key('terms'), engagement),
}))
