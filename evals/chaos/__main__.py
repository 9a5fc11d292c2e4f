"""Sends claims through a service on loopback while breaking it. Exit status 1 on any breach."""

import shutil
import tempfile
from argparse import ArgumentParser, Namespace
from pathlib import Path

from rich.console import Console
from rich.table import Table

from evals.chaos.faults import FAULTS
from evals.chaos.run import ChaosReport, Strike, run
from worker.local import signals_as_interrupts

_LEAST_CLAIMS_A_FAULT = 50
_INTERRUPTED = 130

console = Console(markup=False, highlight=False, soft_wrap=True)


def main() -> int:
    options = _options()
    folder = Path(tempfile.mkdtemp(prefix="expensecheck-chaos-"))
    console.print(f"Logs are in {folder}, and are kept unless the run passes.")
    try:
        with signals_as_interrupts():
            report = run(folder, **vars(options), on_strike=_print_strike)
    except KeyboardInterrupt:
        return _INTERRUPTED
    console.print(_figures(report))
    for breach in report.breaches:
        console.print(f"BREACH {breach}", style="bold red")
    if report.breaches:
        return 1
    console.print("None lost, none wrong, none published twice, the budget never exceeded.")
    console.print("The archive agrees with the streams.")
    shutil.rmtree(folder)
    return 0


def _options() -> Namespace:
    parser = ArgumentParser(prog="python -m evals.chaos", description=__doc__)
    parser.add_argument("--claims", type=int, default=10_000)
    parser.add_argument("--faults", type=int, default=30)
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    if options.faults < len(FAULTS):
        parser.error(f"--faults must be at least {len(FAULTS)}, one of each kind")
    if options.claims < (least := options.faults * _LEAST_CLAIMS_A_FAULT):
        parser.error(f"--claims must be at least {least}, so that every fault meets work")
    return options


def _print_strike(strike: Strike) -> None:
    console.print(f"{strike.fault:<18} both workers back in {strike.recovery_seconds:4.1f} s")


def _figures(report: ChaosReport) -> Table:
    table = Table("Measurement", "Measured")
    for name, value in {
        "seconds": round(report.seconds),
        "faults": len(report.strikes),
        "workers started": report.workers_started,
        "claims sent again on purpose": report.repeats_sent,
        "sends refused and retried": report.sends_refused,
        "results": report.results,
        "failures": report.failures,
        f"calls a day, of {report.budget} allowed": ", ".join(map(str, report.calls_by_day)),
        "calls spoilt by the provider": report.spoilt_calls,
        "calls for the poison claim": report.poison_calls,
        "repeat calls": report.repeat_calls,
    }.items():
        table.add_row(name, str(value))
    return table


if __name__ == "__main__":
    raise SystemExit(main())
