"""Choosing the one worker that reports the gauges of the whole service."""

import time

from redis import RedisError

from adapters.ledger import Store
from adapters.ledger.census import take_snapshot
from monitoring.shared import Observation

_TERM_SECONDS = 10


class Reporter:
    def __init__(self, store: Store, worker: str) -> None:
        self._store = store
        self._worker = worker
        self._elected_until = 0.0
        self._reached_redis = True

    def stand_for_election(self) -> None:
        """Call this several times a term. The reporter stays until it stops calling."""
        until = time.monotonic() + _TERM_SECONDS
        try:
            elected = self._store.elect(self._worker, _TERM_SECONDS)
        except RedisError:
            self._reached_redis = False
            raise
        self._reached_redis, self._elected_until = True, until if elected else 0.0

    def observe(self) -> Observation:
        if not self._reached_redis or time.monotonic() > self._elected_until:
            return Observation(self._reached_redis)
        try:
            return Observation(redis_up=True, snapshot=take_snapshot(self._store))
        except RedisError:
            return Observation(redis_up=False)
