"""Counting wrong tokens. A right one never comes here, so no guesser can lock its holder out."""

import threading
import time
from collections.abc import Callable

import structlog

from worker.web.refusals import HttpCode, RefusedError

log = structlog.get_logger()

WINDOW_SECONDS = 60
HOLD_SECONDS = 1.0
"""How long the reply to a throttled request is held back."""
_MOST_IN_A_WINDOW = 10
_LONGEST_ADDRESS = 45


class Throttle:
    """One count for the whole server, since a caller can forge the address that a proxy reports."""

    def __init__(self, clock: Callable[[], float] = time.monotonic) -> None:
        self._clock = clock
        self._lock = threading.Lock()
        self._window_ends = 0.0
        self._wrong = 0

    def count(self, door: str, address: str) -> None:
        """Raises once there have been too many. The log then thins out, so it cannot be flooded."""
        with self._lock:
            if self._clock() >= self._window_ends:
                self._window_ends, self._wrong = self._clock() + WINDOW_SECONDS, 0
            self._wrong = wrong = self._wrong + 1
        is_throttled = wrong > _MOST_IN_A_WINDOW
        if not is_throttled or wrong.bit_count() == 1:
            address = address[:_LONGEST_ADDRESS]
            log.warning("web.wrong_token", door=door, address=address, this_minute=wrong)
        if is_throttled:
            message = "that token is wrong, as too many have been: check it, and wait a minute"
            raise RefusedError(HttpCode.THROTTLED, message)
