"""Printing outcomes as they come, with totals and an exit status at the end."""

from collections import defaultdict
from dataclasses import dataclass
from decimal import Decimal

import typer
from rich import box
from rich.console import RenderableType
from rich.table import Column, Table

from policy.money import currency
from policy.results.result import Failure, Result
from policy.text import counted
from worker.cli.output.terminal import out, plain, print_json
from worker.cli.output.views import failure_view, result_view

_WIDEST = 100


@dataclass(slots=True)
class _Totals:
    claims: int = 0
    queried: int = 0
    to_review: int = 0
    claimed: Decimal = Decimal(0)
    at_issue: Decimal = Decimal(0)

    def add(self, result: Result) -> None:
        self.claims += 1
        self.queried += result.recommendation == "QUERY"
        self.to_review += result.needs_review
        self.claimed += sum(line.amount for line in result.lines)
        self.at_issue += result.amount_at_issue_total


class Report:
    def __init__(self, *, as_json: bool, brief: bool = False) -> None:
        """A brief report shows failures and totals, and no results."""
        self._brief = brief
        self._as_json = as_json
        self._totals: defaultdict[str, _Totals] = defaultdict(_Totals)
        self._unchecked = 0

    def add(self, outcome: Result | Failure, place: str = "") -> None:
        if isinstance(outcome, Result):
            self._totals[outcome.currency].add(outcome)
        else:
            self._unchecked += 1

        if self._as_json:
            print_json(outcome)
        elif isinstance(outcome, Failure):
            show(failure_view(outcome, place))
        elif not self._brief:
            show(result_view(outcome))

    def add_unfinished(self, status: dict[str, object], view: RenderableType) -> None:
        self._unchecked += 1
        if self._as_json:
            print_json(status)
        else:
            show(view)

    def finish(self) -> None:
        """Print the totals, and exit with status 1 if a claim was not checked."""
        if not self._as_json:
            if self._totals:
                show(self._totals_table())
            if self._unchecked:
                show(plain(f"{counted(self._unchecked, 'claim')} not checked.", "red"))
            if not self._totals and not self._unchecked:
                show("No claims.")
        if self._unchecked:
            raise typer.Exit(1)

    def _totals_table(self) -> Table:
        headings = ("Claims", "Clear", "Query", "To review", "Claimed", "At issue")
        columns = (Column(heading, justify="right", overflow="fold") for heading in headings)
        table = Table("Totals", *columns, box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
        for code, totals in sorted(self._totals.items()):
            counts = totals.claims, totals.claims - totals.queried, totals.queried, totals.to_review
            amounts = map(currency(code).show, (totals.claimed, totals.at_issue))
            table.add_row(code, *map(str, counts), *amounts)
        return table


def print_failure(failure: Failure, *, as_json: bool) -> None:
    if as_json:
        print_json(failure)
    else:
        show(failure_view(failure))


def show(view: RenderableType) -> None:
    """Lines that span a very wide screen are hard to follow."""
    out.print(view, width=min(out.width, _WIDEST))
