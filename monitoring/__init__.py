"""Logs, metrics and alarms."""

import policy.released  # noqa: F401
