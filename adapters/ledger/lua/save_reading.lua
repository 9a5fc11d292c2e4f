-- Keeps the first reading of a receipt that is still here, and returns the one that stands.
local receipt, reading = key('receipt:' .. ARGV[1]), ARGV[2]

if redis.call('EXISTS', receipt) == 0 then return reading end
redis.call('HSETNX', receipt, 'reading', reading)
return redis.call('HGET', receipt, 'reading')
