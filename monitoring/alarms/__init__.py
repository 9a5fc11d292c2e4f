"""Prometheus rules. `python -m monitoring.alarms` writes those in `deploy/prometheus`."""
