-- Records that an erasure happened, but not whose. The entry's id gives the time.
redis.call('XADD', key('erasures'), '*', 'by', ARGV[1], 'claims', ARGV[2], 'receipts', ARGV[3])
