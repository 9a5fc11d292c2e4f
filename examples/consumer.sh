#!/bin/sh
# Print each result as a line of JSON, until stopped: ./consumer.sh
set -eu

# redis-cli needs a user name beside a password.
url=$(printf %s "$EXPENSECHECK_REDIS_URL" | sed 's|://:|://default:|')

stream=expensecheck:results
redis() { redis-cli -e --no-auth-warning --raw -u "$url" "$@"; }

# This fails harmlessly when the group already exists.
redis XGROUP CREATE $stream shell 0 MKSTREAM >/dev/null 2>&1 || true

# "0" gives what this consumer took but never acknowledged; ">" gives new results.
position=0
while true; do
    # The reply is a value a line: the stream, the entry's id, then its fields and their values.
    reply=$(redis XREADGROUP GROUP shell shell-1 COUNT 1 BLOCK 2000 STREAMS $stream "$position")
    id=$(printf '%s\n' "$reply" | sed -n 2p)
    if [ -z "$id" ]; then
        position='>'
        continue
    fi
    printf '%s\n' "$reply" | grep '^{"schema_version"'
    redis XACK $stream shell "$id" >/dev/null
done
