redis.call('HSET', key('webhooks'), ARGV[1], ARGV[2])
