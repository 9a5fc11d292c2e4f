#!/bin/sh
# Send claims: ./producer.sh CLAIM_FILE...
set -eu

for file in "$@"; do
    redis-cli -e -u "$EXPENSECHECK_REDIS_URL" -x XADD expensecheck:claims '*' claim <"$file"
done
