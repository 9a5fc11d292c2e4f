-- Bytes in use, the limit, how many claims are unfinished, and the bytes of the claims stream.
local memory = redis.call('INFO', 'memory')
return {
  tonumber(memory:match('\nused_memory:(%d+)')), tonumber(memory:match('\nmaxmemory:(%d+)')),
  redis.call('ZCARD', key('open')), redis.call('MEMORY', 'USAGE', key('claims')) or 0,
}
