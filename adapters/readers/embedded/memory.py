"""Readings of recent lines, since people describe the same expense in the same words."""

from collections.abc import Hashable
from hashlib import blake2b
from threading import Lock
from time import monotonic

from policy.claims.reading import LineText, Reading

MOST_READINGS = 8192
LONGEST_SECONDS = 300


def fingerprint(text: LineText) -> bytes:
    """Stands for all of a line but its number, so that no description is kept."""
    said = text.category, text.units, text.description, text.merchant, text.mcc
    return blake2b(repr(said).encode(), digest_size=16).digest()


class RecentReadings:
    """Starts afresh when it is full, and when it is old: a reading may quote a person's name."""

    def __init__(self) -> None:
        self._lock = Lock()
        self._readings: dict[Hashable, Reading] = {}
        self._since = monotonic()

    def get(self, key: Hashable) -> Reading | None:
        with self._lock:
            if monotonic() - self._since > LONGEST_SECONDS:
                self._forget()
            return self._readings.get(key)

    def keep(self, key: Hashable, reading: Reading) -> None:
        with self._lock:
            if len(self._readings) >= MOST_READINGS:
                self._forget()
            self._readings[key] = reading

    def _forget(self) -> None:
        self._readings.clear()
        self._since = monotonic()
