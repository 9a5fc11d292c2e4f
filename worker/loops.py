"""Background work that carries on through outages of Redis and of the archive."""

import threading
import time
from collections.abc import Callable

import structlog
from kombu.exceptions import KombuError
from redis import RedisError

from adapters.archive.records import ArchiveError

log = structlog.get_logger()

_SECONDS_AFTER_ERROR = 0.5
_LONGEST_STEP_SECONDS = 120


class Loop(threading.Thread):
    """Repeats a step, resting between steps until it is nudged or the interval is over."""

    def __init__(self, name: str, step: Callable[[], object], interval_seconds: float) -> None:
        super().__init__(name=name, daemon=True)
        self._step = step
        self._interval_seconds = interval_seconds
        self._last_turn = time.monotonic()
        self._nudged = threading.Event()
        self._stopping = threading.Event()

    @property
    def is_stuck(self) -> bool:
        """A loop that waits for Redis still turns: restarting the worker would not help it."""
        return time.monotonic() - self._last_turn > self._interval_seconds + _LONGEST_STEP_SECONDS

    def nudge(self) -> None:
        self._nudged.set()

    def stop(self) -> None:
        self._stopping.set()
        self._nudged.set()

    def run(self) -> None:
        failing = False
        while not self._stopping.is_set():
            self._nudged.clear()
            self._last_turn = time.monotonic()
            try:
                self._step()
            except (RedisError, KombuError, ArchiveError) as error:
                if not failing:
                    self._report(error)
                failing = True
            except Exception:
                log.exception("loop.crashed", loop=self.name)
                failing = True
            else:
                if failing:
                    log.info("loop.recovered", loop=self.name)
                failing = False
            if failing:
                self._stopping.wait(_SECONDS_AFTER_ERROR)
            elif not self._stopping.is_set():
                self._nudged.wait(self._interval_seconds)

    def _report(self, outage: Exception) -> None:
        if isinstance(outage, ArchiveError):
            log.warning("archive.unavailable", loop=self.name, cause=str(outage))
        else:
            log.warning("redis.unavailable", loop=self.name, error=type(outage).__name__)
