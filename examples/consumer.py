"""Print each result as it is published, until stopped: python consumer.py"""

import json
import os

from redis import Redis, ResponseError

STREAM, GROUP, CONSUMER = "expensecheck:results", "billing", "billing-1"

redis = Redis.from_url(os.environ["EXPENSECHECK_REDIS_URL"], decode_responses=True)
try:
    redis.xgroup_create(STREAM, GROUP, id="0", mkstream=True)
except ResponseError as error:
    if "BUSYGROUP" not in str(error):
        raise

# "0" gives what this consumer took but never acknowledged; ">" gives new results.
position = "0"
while True:
    reply = redis.xreadgroup(GROUP, CONSUMER, {STREAM: position}, count=100, block=2000)
    entries = reply[0][1] if reply else []
    for entry_id, fields in entries:
        result = json.loads(fields["result"])
        print(result["claim_id"], result["recommendation"], result["why"], flush=True)
        redis.xack(STREAM, GROUP, entry_id)
    if not entries:
        position = ">"
