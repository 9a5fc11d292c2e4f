-- Records a sign-in for so many seconds. People must be able to sign in to a Redis that is full.
redis.call('SET', ARGV[1], '')
redis.call('EXPIRE', ARGV[1], ARGV[2])
