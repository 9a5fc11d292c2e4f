"""How long things take and last, and where the archive is."""

from dataclasses import dataclass, field
from pathlib import Path

_DAY = 86_400


@dataclass(frozen=True, slots=True)
class Timing:
    lease_seconds: float = 30
    probe_seconds: float = 5
    retention_seconds: float = 90 * _DAY
    """Of the streams and saved replies; and of claims, where there is no lasting archive."""


@dataclass(frozen=True, slots=True, kw_only=True)
class ArchiveOptions:
    url: str | None = field(default=None, repr=False)
    """Of the lasting archive."""
    files_url: str | None = field(default=None, repr=False)
    """Of the folder or bucket for receipts. Without one, they stay in Redis."""
    copy_path: Path | None = None
    """Where to keep a copy if there is no lasting archive. By default, in a temporary folder."""
    hot_seconds: float = _DAY
    """How long Redis keeps a finished claim that the lasting archive has."""
    retention_seconds: float = 2557 * _DAY
    """How long the lasting archive keeps one: seven years."""
    trims_streams: bool = False
    """Whether acknowledged entries of the streams also go after `hot_seconds`."""
