"""How fast the embedded reader loads and reads on one core, beside the `columns` reader."""

import json
import os
import subprocess
import sys
from collections.abc import Iterator
from statistics import median
from tempfile import TemporaryDirectory

from evals.bench.figures import AtLeast, Measurement, Under

_RUNS = 5
_READERS = ("embedded", "columns")


def measure(runs: int = _RUNS) -> Iterator[Measurement]:
    """Medians over fresh processes. The readers take turns, so that both meet the same load."""
    with TemporaryDirectory() as bytecode:
        # The first round is not counted: it compiles the sources, as an installer does once.
        _, *rounds = [{name: _run(name, bytecode) for name in _READERS} for _ in range(runs + 1)]

    def typical(reader: str, quantity: str) -> float:
        return median(each[reader][quantity] for each in rounds)

    lines = typical("embedded", "lines")
    yield Measurement("distinct lines, each read once", lines)
    yield Measurement("cores allowed", typical("embedded", "cores"))
    for name in _READERS:
        speed, load = (AtLeast(1000), Under(1)) if name == "embedded" else (None, None)
        for clock in ("CPU", "wall"):
            rate = lines / typical(name, f"read {clock}")
            yield Measurement(f"{name}: lines a second, {clock}", rate, speed)
        for clock in ("CPU", "wall"):
            yield Measurement(
                f"{name}: seconds to load, {clock}", typical(name, f"load {clock}"), load
            )
    ratio = typical("embedded", "read CPU") / typical("columns", "read CPU")
    yield Measurement("reading time, embedded / columns", ratio)


def _run(reader: str, bytecode: str) -> dict[str, float]:
    command = [sys.executable, "-P", "-m", "evals.bench.reader_run", reader]
    environment = os.environ | {"PYTHONPYCACHEPREFIX": bytecode, "PYTHONDONTWRITEBYTECODE": ""}
    timings: dict[str, float] = json.loads(subprocess.check_output(command, env=environment))
    return timings
