-- Stops model calls. A full Redis would refuse a plain SET.
redis.call('SET', key('paused'), 1)
