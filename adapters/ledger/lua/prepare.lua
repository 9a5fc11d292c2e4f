-- Sets up an empty Redis, and starts to migrate one in an earlier format. The new format is stated
-- first, so that an earlier release will not touch what is half converted.
local format, ledger_id, group = unpack(ARGV)
local stored = redis.call('GET', key('format'))
if stored and tonumber(stored) >= tonumber(format) then return end
if stored then redis.call('SET', key('migrating'), stored) end
redis.call('SET', key('format'), format)
redis.call('HSETNX', key('archive'), 'ledger', ledger_id)
redis.pcall('XGROUP', 'CREATE', key('claims'), group, '0', 'MKSTREAM')
