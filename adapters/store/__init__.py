"""Everything kept in Redis. The ledger is the truth; a Celery message is only a wake-up."""
