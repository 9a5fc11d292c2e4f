"""Benchmarks, run as `python -m evals.bench NAME`."""

BENCHMARKS = ("reader", "cascade")
"""Each is a module of this package whose `measure()` yields `Figure`s."""
