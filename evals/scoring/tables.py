"""A report, for a person at a terminal."""

from collections.abc import Callable, Iterator, Mapping

from evals.scoring.graders import Rate, ReaderScore, Share
from evals.scoring.report import EvaluationReport, Rival
from evals.scoring.runs import Manifest
from worker.cli.output.terminal import out, print_table, say, usd

_SMALLEST_P = 1e-300


def print_report(report: EvaluationReport) -> None:
    scores = [(report.run.reader, report.score)]
    scores += [(f"{name} (floor)", floor.score) for name, floor in report.floors.items()]
    tested: dict[str, Rival] = {
        f"{report.best_floor} (best floor)": report.floors[report.best_floor]
    }
    say(f"Reader: {_versions(report.run)}")
    if compared := report.compared:
        say(f"Compared: {_versions(compared.run)}")
        scores.insert(1, ("compared", compared.score))
        tested["compared"] = compared
    say(
        f"Data {report.run.data_version}: {report.score.claims_right.of:,} claims, "
        f"{report.score.lines_right.of:,} lines"
    )

    def table(title: str, figures: Callable[[ReaderScore], Mapping[str, Rate | Share]]) -> None:
        columns = [figures(score) for _, score in scores]
        out.print()
        print_table(
            [title, *(name for name, _ in scores)],
            ([row, *(_figure(column[row]) for column in columns)] for row in columns[0]),
        )

    table("Lines right", lambda s: {**s.line_fields, "all seven": s.lines_right})
    table("Claims right", lambda s: {**s.claim_fields, "all three": s.claims_right})
    table("Readings", lambda s: {k.replace("_", ", "): rate for k, rate in s.readings.items()})
    table("Money wrongly", lambda s: dict(_money(s)))
    table("Other", lambda s: {"citations located": s.citations_located, "failed": s.claims_failed})
    _print_tests(tested)
    _print_probe(report)
    _print_cost(report)


def _versions(run: Manifest) -> str:
    stated = {"model": run.model, "prompt": run.prompt_version}
    return ", ".join([run.reader, *(f"{name} {value}" for name, value in stated.items() if value)])


def _money(score: ReaderScore) -> Iterator[tuple[str, Share]]:
    for currency, money in score.money.items():
        yield f"held, {currency}", money.wrongly_held
        yield f"let through, {currency}", money.wrongly_let_through


def _figure(figure: Rate | Share) -> str:
    part = figure.count if isinstance(figure, Rate) else figure.amount
    percent = f" {part / figure.of:.1%}" if figure.of else ""
    return f"{part:,}/{figure.of:,}{percent}"


def _print_tests(rivals: Mapping[str, Rival]) -> None:
    out.print()
    print_table(
        ["Exact paired test against", "by", "of", "wins", "losses", "p, two-sided"],
        (
            [name, unit, f"{test.of:,}", f"{test.wins:,}", f"{test.losses:,}", _p(test.p)]
            for name, rival in rivals.items()
            for unit, test in rival.paired.items()
        ),
    )


def _p(p: float) -> str:
    return f"{p:.2g}" if p > _SMALLEST_P else f"< {_SMALLEST_P}"


def _print_probe(report: EvaluationReport) -> None:
    if report.probe:
        out.print()
        print_table(
            ["Instruction in", "answers moved", "QUERY became CLEAR", "claims failed"],
            (
                [place, *map(_figure, (m.lines_moved, m.queries_cleared, m.claims_failed))]
                for place, m in report.probe.items()
            ),
        )


def _print_cost(report: EvaluationReport) -> None:
    usage = report.usage
    out.print()
    say(f"Median time for a claim: {report.median_seconds * 1000:,.1f} ms")
    if usage.input_tokens:
        cost = "no known price" if usage.cost_usd is None else usd(usage.cost_usd)
        say(f"Tokens: {usage.input_tokens:,} in, {usage.output_tokens:,} out, {cost}")
