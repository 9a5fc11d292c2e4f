-- A plain SET would be refused by a full Redis, and the reply would have to be bought again.
redis.call('SET', key('reply:' .. ARGV[1]), ARGV[2], 'EX', ARGV[3])
