#!/bin/sh
# Send claims: ./producer.sh CLAIM_FILE...
set -eu

# redis-cli needs a user name beside a password.
url=$(printf %s "$EXPENSECHECK_REDIS_URL" | sed 's|://:|://default:|')

for file in "$@"; do
    redis-cli -e --no-auth-warning -u "$url" -x XADD expensecheck:claims '*' claim <"$file"
done
