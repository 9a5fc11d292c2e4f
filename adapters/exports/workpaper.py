"""The audit workpaper of a sample: what was done, what it projects to, and each line's tests."""

from typing import BinaryIO

from adapters.exports import phrases
from adapters.exports.layout import Cell, Highlighted, SheetColumn, SheetLayout
from adapters.exports.method import Scope, statement
from adapters.exports.sheets import SheetWriter, open_book
from policy.money import currency
from policy.review.sampling import Drawn, Outcome, Projection, Sample, outcome_of
from policy.rules.rulebook import BREACHES

_SUMMARY = SheetLayout(
    "Summary", "", (SheetColumn("Audit sample", 26), SheetColumn("", 112)), is_list=False
)

_PROJECTION = SheetLayout(
    "Projection",
    "",
    (
        SheetColumn("Currency", 10),
        SheetColumn("Lines in population", 12, numeric=True),
        SheetColumn("Value of population", 13, numeric=True),
        SheetColumn("of which refunds", 11, numeric=True),
        SheetColumn("Lines in sample", 9, numeric=True),
        SheetColumn("Value of sample", 12, numeric=True),
        SheetColumn("Exceptions in sample", 12, numeric=True),
        SheetColumn("At issue in sample", 12, numeric=True),
        SheetColumn("At issue in sample ÷ lines in sample × lines in population", 34),
        SheetColumn("Projected error", 13, numeric=True),
        SheetColumn("Actually at issue in population", 14, numeric=True),
        SheetColumn("Projected less actual", 13, numeric=True),
    ),
    is_list=False,
)

_LINES = SheetLayout(
    "Sample",
    "",
    (
        SheetColumn("No.", 6, numeric=True),
        SheetColumn("Claim", 14),
        SheetColumn("Line", 7, numeric=True),
        SheetColumn("Claimant", 16),
        SheetColumn("Date", 12),
        SheetColumn("Description", 30),
        SheetColumn("Currency", 10),
        SheetColumn("Amount", 11, numeric=True),
        *(SheetColumn(f"{rule.id} {rule.clause.replace('-', ' ')}", 13) for rule in BREACHES),
        SheetColumn("At issue", 11, numeric=True),
        SheetColumn("Read as", 24),
        SheetColumn("Arithmetic", 24),
        SheetColumn("Findings and open questions", 40),
        SheetColumn("Receipts", 18),
        SheetColumn("Auditor agrees", 10),
        SheetColumn("Auditor's notes", 34),
        SheetColumn("Initials and date", 12),
    ),
    frozen_columns=3,
    pages_wide=2,
)

_SELECTION = SheetLayout(
    "Selection",
    "",
    (
        SheetColumn("No.", 6, numeric=True),
        SheetColumn("Text that was hashed", 30),
        SheetColumn("Rank (SHA-256)", 74),
        SheetColumn("Revision", 10, numeric=True),
        SheetColumn("Client", 20),
        SheetColumn("Place in the input", 24),
    ),
    is_list=False,
)


def write_workpaper(sample: Sample, scope: Scope, stream: BinaryIO) -> None:
    """The sample must have a line."""
    with open_book(stream, "Audit sample") as book:
        layouts = _SUMMARY, _PROJECTION, _LINES, _SELECTION
        summary, projected, lines, selection = (SheetWriter(book, each) for each in layouts)
        for heading, facts in statement(sample, scope).items():
            summary.add_total((heading, None))
            for fact in facts.items():
                summary.add(fact)
        for projection in sample.projections:
            projected.add(_projection(projection), currency(projection.currency))
        for number, drawn in enumerate(sample.drawn, 1):
            lines.add((number, *_line(drawn)), currency(drawn.result.currency))
            selection.add((number, *_selection(drawn)))
        lines.finish()


def _projection(projection: Projection) -> tuple[Cell, ...]:
    whole, part, error = projection.population, projection.sample, projection.error
    at_issue = currency(projection.currency).show(part.at_issue)
    working = f"{at_issue} ÷ {part.lines:,} × {whole.lines:,}"
    return (
        *(projection.currency, whole.lines, whole.value, whole.refunds),
        *(part.lines, part.value, part.exceptions, part.at_issue),
        "Not projected: no line was drawn" if error is None else working,
        *(error, whole.at_issue, None if error is None else error - whole.at_issue),
    )


def _line(drawn: Drawn) -> tuple[Cell, ...]:
    result, line = drawn.result, drawn.line
    money = currency(result.currency)
    remarks = [
        *(phrases.finding(each, money) for each in result.findings if line.line in each.lines),
        *(f"Whole claim: {each.message}" for each in result.findings if not each.lines),
        *(f"Question: {question.text}" for question in line.questions),
    ]
    receipts = (phrases.receipt(each) for each in result.receipts if each.line == line.line)
    outcomes = (outcome_of(line, rule.clause) for rule in BREACHES)
    return (
        *(result.claim_id, line.line, result.claimant, line.date, line.description),
        *(result.currency, line.amount),
        *(Highlighted(each) if each is Outcome.EXCEPTION else each for each in outcomes),
        *(line.amount_at_issue, phrases.read_as(line), phrases.workings(line, money)),
        *("\n".join(remarks), "\n".join(receipts)),
        *(None, None, None),
    )


def _selection(drawn: Drawn) -> tuple[Cell, ...]:
    return drawn.key, drawn.rank, drawn.result.revision, drawn.result.client, drawn.line.source
