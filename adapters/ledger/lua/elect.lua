-- Makes the caller the one worker that reports shared gauges, unless another is. Returns 1 if it is.
local worker, seconds = ARGV[1], ARGV[2]
if (redis.call('GET', key('reporter')) or worker) ~= worker then return 0 end
redis.call('SET', key('reporter'), worker, 'EX', seconds)
return 1
