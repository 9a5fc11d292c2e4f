-- What a board with no tokens signs its cookies with. The first caller's suggestion becomes it.
redis.call('SETNX', key('cookie-key'), ARGV[1])
return redis.call('GET', key('cookie-key'))
