"""Processes: settings, wiring, the Celery worker and the commands."""

import policy.released  # noqa: F401
