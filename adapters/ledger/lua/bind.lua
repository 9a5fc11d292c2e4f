-- Makes an archive the lasting one, unless another is. Returns the id of the one that is.
local archive_id, file = unpack(ARGV)
redis.call('HSETNX', key('archive'), 'id', archive_id)
local bound = redis.call('HGET', key('archive'), 'id')
if bound == archive_id then redis.call('HSET', key('archive'), 'file', file) end
return bound
