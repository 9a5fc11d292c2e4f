-- Bytes in use, the limit, how many claims are unfinished, and the bytes of the claims stream.
-- What INFO does not tell is 0, as in adapters/redis/info.py.
local memory = redis.pcall('INFO', 'memory')
local function told(field)
  return type(memory) == 'string' and tonumber(memory:match('\n' .. field .. ':(%d+)')) or 0
end

local limit = told('maxmemory')
return {
  told('used_memory'), limit,
  redis.call('ZCARD', key('open')), limit > 0 and redis.call('MEMORY', 'USAGE', key('claims')) or 0,
}
