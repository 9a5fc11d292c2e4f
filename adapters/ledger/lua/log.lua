-- What is here of a claim's log, and whether the archive holds more of it.
return {redis.call('LRANGE', key('log:' .. ARGV[1]), 0, -1), get(ARGV[1], 'cooled')}
