"""`python -m evals.bench.check ROWS`: the benchmark at another size."""

import sys

from evals.bench.check import measure
from evals.bench.figures import print_figures

if __name__ == "__main__":
    print_figures(measure(*map(int, sys.argv[1:])))
