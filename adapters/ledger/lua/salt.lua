-- The secret that the history's names are hashed with. The first caller's suggestion becomes it.
redis.call('SETNX', key('salt'), ARGV[1])
return redis.call('GET', key('salt'))
