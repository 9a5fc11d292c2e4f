"""Runs benchmarks. The exit status is 1 if a target was missed."""

from argparse import ArgumentParser
from importlib import import_module

from evals.bench import BENCHMARKS
from evals.bench.figures import print_figures


def main() -> None:
    parser = ArgumentParser(prog="python -m evals.bench", description=__doc__)
    parser.add_argument("names", nargs="*", help=f"of {', '.join(BENCHMARKS)}; all by default")
    names = parser.parse_args().names or BENCHMARKS
    if unknown := set(names) - set(BENCHMARKS):
        parser.error(f"no such benchmark: {', '.join(sorted(unknown))}")
    missed = False
    for name in names:
        figures = list(import_module(f"evals.bench.{name}").measure())
        print_figures(figures)
        missed |= any(figure.missed for figure in figures)
    raise SystemExit(missed)


if __name__ == "__main__":
    main()
