-- Notes a receipt that an erasure has yet to deal with. A full Redis would refuse a plain SADD.
redis.call('SADD', key('receipts-to-erase'), ARGV[1])
