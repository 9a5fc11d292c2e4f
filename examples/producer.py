"""Send claims: python producer.py CLAIM_FILE..."""

import os
import sys
from pathlib import Path

from redis import Redis

redis = Redis.from_url(os.environ["EXPENSECHECK_REDIS_URL"])
for name in sys.argv[1:]:
    redis.xadd("expensecheck:claims", {"claim": Path(name).read_bytes()})
    print("sent", name)
