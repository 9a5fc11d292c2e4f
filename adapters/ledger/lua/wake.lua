-- Puts wake-ups on the broker's list. A full Redis would refuse a plain LPUSH, and nothing would finish.
for i = 2, #ARGV do redis.call('LPUSH', ARGV[1], ARGV[i]) end
