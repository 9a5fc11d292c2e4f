"""Runs a benchmark. The exit status is 1 if a target was missed."""

from argparse import ArgumentParser
from importlib import import_module

from evals.bench import BENCHMARKS
from evals.bench.figures import print_figures


def main() -> None:
    parser = ArgumentParser(prog="python -m evals.bench", description=__doc__)
    parser.add_argument("name", choices=BENCHMARKS)
    figures = list(import_module(f"evals.bench.{parser.parse_args().name}").measure())
    print_figures(figures)
    raise SystemExit(any(figure.missed for figure in figures))


if __name__ == "__main__":
    main()
