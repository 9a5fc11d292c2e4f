-- Lets the next probe of a closed gate go at once. A worker that is starting states its allowance.
if #ARGV > 0 then redis.call('HSET', key('allowance'), 'calls', ARGV[1], 'cost', ARGV[2]) end
if redis.call('EXISTS', key('gate')) == 1 then
  redis.call('HSET', key('gate'), 'probe_at', now, 'probes', 0)
end
