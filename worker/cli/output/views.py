"""How a result or a failure looks to a person."""

from collections.abc import Iterable, Iterator, Sequence

from rich.console import Group, RenderableType
from rich.padding import Padding
from rich.rule import Rule
from rich.table import Column, Table
from rich.text import Text

from adapters.exports import phrases, sums
from policy.claims.reading import COLUMNS, PERSON
from policy.money import Currency, currency
from policy.results.result import Failure, Finding, LineResult, ReceiptResult, Result
from policy.results.verdicts import Clause, Disposition, Verdict
from policy.text import line_numbers
from worker.cli.output.terminal import plain

_COLOURS = {
    Disposition.ALLOWED: "green",
    Disposition.EVIDENCE_REQUIRED: "yellow",
    Disposition.DISALLOWED: "red",
    Disposition.CONFLICT: "magenta",
}
_NUMBER_WIDTH = 4
_GAP = 2
_LABEL_WIDTH = len("2026-01-01")
_VERDICT_WIDTH = max(map(len, Verdict))

_LabelledText = tuple[str, Text]


def result_view(result: Result) -> Group:
    money = currency(result.currency)
    remarks = list(_claim_remarks(result, money))
    return Group(
        heading(result.claim_id, _outcome(result, money)),
        plain(" · ".join(_details(result)), "dim"),
        plain(result.why),
        "",
        *_lines(result.lines, result.receipts, money),
        *([""] if remarks else []),
        *_remarks(remarks, indent=0),
        "",
    )


def failure_view(failure: Failure, place: str = "") -> Group:
    error = failure.error
    remarks = [("in", place), ("at", error.path), ("cause", error.message)]
    shown = [(label, plain(text)) for label, text in remarks if text not in ("", failure.claim_id)]
    outcome = Text.assemble(("NOT CHECKED", "bold red"), f"  {error.code}")
    return Group(heading(failure.claim_id, outcome), *_remarks(shown, indent=0), "")


def heading(claim_id: str, outcome: Text) -> RenderableType:
    title = Text.assemble(plain(claim_id, "bold"), "  ", outcome)
    # A rule would cut a long title short, and the outcome with it.
    return Rule(title, align="left", style="dim") if title.cell_len < 70 else title


def _outcome(result: Result, money: Currency) -> Text:
    if result.recommendation == "QUERY":
        at_issue = money.show(result.amount_at_issue_total)
        return Text.assemble(("QUERY", "bold red"), f"  {at_issue} at issue")
    review = "  needs review" if result.needs_review else ""
    return Text.assemble(("CLEAR", "bold green"), (review, "yellow"))


def _details(result: Result) -> Iterator[str]:
    yield from filter(None, (result.claimant, result.client, result.engagement_id))
    if result.revision > 1:
        yield f"revision {result.revision} ({result.cause})"


def _lines(
    lines: Sequence[LineResult], receipts: Sequence[ReceiptResult], money: Currency
) -> Iterator[RenderableType]:
    """Rows of a table. Each is its own grid, so that its remarks can run under every column."""
    amounts = (amount for line in lines for amount in (line.amount, line.amount_at_issue))
    money_width = max(9, *(len(money.show(amount)) for amount in amounts))
    number_width = max(_NUMBER_WIDTH, *(len(str(line.line)) for line in lines))

    def row(*cells: Text | str, style: str = "") -> Table:
        grid = Table.grid(
            Column(width=number_width, justify="right"),
            Column(ratio=1, overflow="fold"),
            Column(width=money_width + _GAP, justify="right", overflow="fold"),
            Column(width=_GAP),
            Column(width=_VERDICT_WIDTH, overflow="fold"),
            Column(width=money_width + _GAP, justify="right", overflow="fold"),
            expand=True,
        )
        number, coded, amount, verdict, at_issue = cells
        grid.add_row(
            number, Padding(coded, (0, 0, 0, _GAP)), amount, "", verdict, at_issue, style=style
        )
        return grid

    yield row("Line", "Coded as", "Amount", "Verdict", "At issue", style="bold")
    for line in lines:
        colour = _COLOURS[line.disposition]
        yield row(
            str(line.line),
            plain(phrases.coded(line)),
            money.show(line.amount),
            Text(line.verdict, colour),
            Text(money.show(line.amount_at_issue) if line.amount_at_issue else "", colour),
        )
        attached = [each for each in receipts if each.line == line.line]
        yield from _remarks(_line_remarks(line, attached, money), indent=number_width + _GAP)


def _line_remarks(
    line: LineResult, receipts: Iterable[ReceiptResult], money: Currency
) -> Iterator[_LabelledText]:
    if line.description:
        yield str(line.date), plain(line.description, "dim")
    yield from _readings(line)
    if line.left_out:
        yield "left out", plain(phrases.left_out(line))
    if line.conversion:
        yield "converted", plain(phrases.conversion(line, money))
    for receipt in receipts:
        yield "receipt", plain(phrases.receipt(receipt))
    if line.verdict is not Verdict.ALLOWED:
        yield from _grounds(line, money)
    if line.unchecked:
        yield "unchecked", plain(", ".join(line.unchecked), "yellow")
    for question in line.questions:
        yield "question", plain(question.text, "yellow")
    for reminder in line.reminders:
        yield "reminder", plain(str(reminder))


def _readings(line: LineResult) -> Iterator[_LabelledText]:
    if line.read_by == PERSON or (line.read_by != COLUMNS and line.evidence):
        yield "read as", plain(phrases.read_as(line), "cyan")
    for detail in phrases.read_details(line):
        yield "read", plain(detail, "cyan")
    for given in line.supplied:
        yield "supplied", plain(phrases.supplied(given), "cyan")


def _grounds(line: LineResult, money: Currency) -> Iterator[_LabelledText]:
    figures, cites = _figures(line, money), f"cites {line.source}"
    if line.basis:
        yield "clause", plain(phrases.clause(line))
        yield "", plain("; ".join(filter(None, (figures, cites))))
    else:
        yield "clause", plain(f"{line.clause}{figures and f': {figures}'}; {cites}")
    if limit := phrases.limit(line):
        yield "", plain(limit)
    if line.also_breaches:
        yield "also", plain(", ".join(phrases.also_breached(line)))
    if mended := sums.once_mended(line, money):
        yield "", plain(mended)


def _figures(line: LineResult, money: Currency) -> str:
    if conflict := line.conflict:
        client = f"{sums.rate(conflict.client_cap, money)} at {conflict.client_source}"
        firm = f"{sums.rate(conflict.firm_cap, money)} at {conflict.firm_source}"
        return f"the client's cap is {client}, the firm's {firm}"
    if line.clause is Clause.PER_UNIT_CAP and not line.tax_left_out:
        return sums.allowance(line, money)
    is_part = line.clause is Clause.PER_UNIT_CAP or line.amount_at_issue < line.amount
    return sums.arithmetic(line, money) if is_part else ""


def _claim_remarks(result: Result, money: Currency) -> Iterator[_LabelledText]:
    if totals := phrases.totals(result):
        yield "totals", plain(" · ".join(f"{name} {amount}" for name, amount in totals.items()))
    for rate in phrases.other_rates(result):
        yield "rate", plain(phrases.exchange_rate(rate))
    for finding in result.findings:
        yield "finding", plain(_finding(finding, money), "yellow")
        if finding.basis:
            yield "clause", plain(str(finding.basis))
        if details := phrases.details(finding):
            yield "", plain(" · ".join(details), "dim")
        if finding.related:
            yield "related", plain(phrases.related(finding))
    for warning in result.warnings:
        yield "warning", plain(warning, "yellow")


def _finding(finding: Finding, money: Currency) -> str:
    about = [finding.check]
    if finding.lines:
        about.append(line_numbers(finding.lines))
    if finding.amount is not None:
        about.append(money.show(finding.amount))
    return f"{finding.message} ({', '.join(about)})"


def _remarks(remarks: Iterable[_LabelledText], *, indent: int) -> Iterator[RenderableType]:
    labels = Column(style="dim", min_width=_LABEL_WIDTH if indent else None, no_wrap=True)
    grid = Table.grid(labels, Column(overflow="fold"), padding=(0, _GAP))
    for label, text in remarks:
        grid.add_row(label, text)
    if grid.row_count:
        yield Padding(grid, (0, 0, 0, indent), expand=False)
