-- Notes that receipts go to a file store: a folder's path, or empty for a bucket.
if redis.call('GET', key('files')) ~= ARGV[1] then redis.call('SET', key('files'), ARGV[1]) end
