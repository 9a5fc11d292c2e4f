"""Measures the audit checks on a generated month, in process and through real workers.

The exit status is 1 on a missed case, a false finding, or findings that differ between the runs.
"""

from argparse import ArgumentParser
from collections.abc import Iterator
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

from evals.month import runs
from evals.month.generator import SIZES, Month, generate
from evals.month.scoring import Findings, differences, score
from worker.cli.output.terminal import print_table, say

_NAMED_DIFFERENCES = 10


def main() -> None:
    parser = ArgumentParser(prog="python -m evals.month", description=__doc__)
    parser.add_argument("--claims", type=int, default=2000)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument(
        "--write", type=Path, metavar="FOLDER", help="keep the claims, their files and the key"
    )
    arguments = parser.parse_args()
    if arguments.claims not in SIZES:
        parser.error(f"--claims must be from {SIZES[0]:,} to {SIZES[-1]:,}")
    month = generate(arguments.claims, arguments.seed)
    with TemporaryDirectory() as scratch:
        folder = arguments.write or Path(scratch)
        try:
            month.write(folder)
        except OSError as error:
            parser.error(str(error))
        try:
            raise SystemExit(bool(_faults(month, folder, Random(arguments.seed))))
        except runs.RunError as error:
            raise SystemExit(f"Error: {error}") from None


def _faults(month: Month, folder: Path, random: Random) -> int:
    say(f"{len(month.claim_ids):,} claims in {len(month.submissions):,} submissions")
    expected = runs.in_process(month, folder)
    faults = _print_scores(month, expected)
    for name, findings in _service_runs(month, folder, random):
        differing = differences(expected, findings)
        count = sum(map(len, findings.values()))
        summary = f"{name}: {count:,} findings; {len(differing):,} claims differ from in process"
        say(" ".join([summary, *differing[:_NAMED_DIFFERENCES]]))
        faults += len(differing)
    return faults


def _print_scores(month: Month, findings: Findings) -> int:
    scores = score(month.cases, findings)
    rows = (
        (
            check,
            f"{each.planted - len(each.missed)}/{each.planted}",
            f"{len(each.flagged)}/{each.near_misses}",
            str(len(each.stray)),
        )
        for check, each in scores.items()
    )
    print_table(("Check", "Planted found", "Near misses flagged", "Other findings"), rows)
    faults = [fault for each in scores.values() for fault in each.faults]
    for fault in faults:
        say(fault)
    return len(faults)


def _service_runs(month: Month, folder: Path, random: Random) -> Iterator[tuple[str, Findings]]:
    with runs.service(month, folder, workers=1) as bench:
        yield "one worker", runs.sent(month, bench)
    with runs.service(month, folder, workers=4) as bench:
        yield "four workers", runs.sent(month, bench)
        yield "replayed", runs.replayed(month, bench, random)


if __name__ == "__main__":
    main()
