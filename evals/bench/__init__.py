"""Benchmarks, run as `python -m evals.bench [NAME...]`."""

BENCHMARKS = (
    "reader",
    "cascade",
    "throughput",
    "in_flight",
    "backlog",
    "files",
    "check",
    "board",
    "history",
    "crowding",
    "terms",
    "letters",
)
"""Each is a module of this package whose `measure()` yields `Measurement`s."""
