"""A measurement beside its target."""

import os
import platform
from collections.abc import Iterable
from dataclasses import dataclass

from worker.cli.output.terminal import print_table, say


@dataclass(frozen=True, slots=True)
class AtLeast:
    bound: float

    def admits(self, value: float) -> bool:
        return value >= self.bound

    def __str__(self) -> str:
        return f"at least {_number(self.bound)}"


@dataclass(frozen=True, slots=True)
class AtMost:
    bound: float

    def admits(self, value: float) -> bool:
        return value <= self.bound

    def __str__(self) -> str:
        return f"at most {_number(self.bound)}"


@dataclass(frozen=True, slots=True)
class Under:
    bound: float

    def admits(self, value: float) -> bool:
        return value < self.bound

    def __str__(self) -> str:
        return f"under {_number(self.bound)}"


@dataclass(frozen=True, slots=True)
class Measurement:
    """The name includes the unit."""

    name: str
    value: float
    target: AtLeast | AtMost | Under | None = None

    @property
    def missed(self) -> bool:
        return self.target is not None and not self.target.admits(self.value)


def print_figures(figures: Iterable[Measurement]) -> None:
    print_table(("Measurement", "Value", "Target", ""), map(_row, figures))
    say(
        f"Python {platform.python_version()} on {platform.system()} {platform.machine()}, "
        f"{os.cpu_count()} cores, load average {os.getloadavg()[0]:.1f}."
    )


def _row(figure: Measurement) -> tuple[object, ...]:
    verdict = "MISSED" if figure.missed else "met"
    return figure.name, _number(figure.value), figure.target, figure.target and verdict


def _number(value: float) -> str:
    return f"{value:,.0f}" if abs(value) >= 100 else f"{value:.3g}"
