"""Processes: settings, wiring, the Celery worker and the commands."""
