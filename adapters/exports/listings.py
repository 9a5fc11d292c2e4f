"""The sheets that list things: each one's columns, and the rows that an outcome gives it."""

from collections.abc import Iterator
from typing import NamedTuple

from adapters.exports import phrases
from adapters.exports.layout import Cell, ExactNumber, SheetColumn, SheetLayout
from policy.money import currency
from policy.results.result import Failure, LineResult, Result
from policy.results.verdicts import Verdict
from policy.results.wording import REASONS

Rows = Iterator[tuple[Cell, ...]]

_CLAIM = SheetColumn("Claim", 12)
_PARTIES = (SheetColumn("Client", 20), SheetColumn("Claimant", 16))
_CURRENCY = SheetColumn("Currency", 11)
_AMOUNT = SheetColumn("Amount", 11, numeric=True)
_AT_ISSUE = SheetColumn("At issue", 11, numeric=True)
_TOTALS = ("Claimed", "Paid by the company", "Personal", "Out of pocket", "Cash advance", "Balance")
_LINE = (
    _CLAIM,
    SheetColumn("Line", 7, numeric=True),
    *_PARTIES,
    SheetColumn("Date", 12),
    SheetColumn("Description", 38),
    _CURRENCY,
    _AMOUNT,
    _AT_ISSUE,
)


def _line(result: Result, line: LineResult) -> tuple[Cell, ...]:
    return (
        *(result.claim_id, line.line, result.client, result.claimant, line.date),
        *(line.description, result.currency, line.amount, line.amount_at_issue),
    )


def _read(line: LineResult) -> str:
    return "\n".join((phrases.read_as(line), *phrases.read_details(line)))


def _notes(line: LineResult) -> str:
    supplied = map(phrases.supplied, line.supplied)
    reminders = (f"Reminder: {each}" for each in line.reminders)
    return "\n".join(
        filter(None, (phrases.left_out(line), phrases.limit(line), *supplied, *reminders))
    )


def _reason(verdict: Verdict) -> str:
    return REASONS[verdict].capitalize()


CLAIMS = SheetLayout(
    "Claims",
    "No claim was checked.",
    (
        _CLAIM,
        *_PARTIES,
        SheetColumn("Submitted", 12),
        SheetColumn("Result", 9),
        SheetColumn("Needs review", 9),
        SheetColumn("Kinds of finding", 22),
        SheetColumn("Terms' currency", 10),
        SheetColumn("At issue", 11, numeric=True),
        SheetColumn("Claim's currency", 10),
        *(SheetColumn(heading, 12, numeric=True) for heading in _TOTALS),
        SheetColumn("Reclaimable VAT", 13, numeric=True),
    ),
)


def claims(result: Result) -> Rows:
    sums = result.totals
    parts = sums.claimed, sums.company_funded, sums.personal, sums.out_of_pocket
    yield (
        *(result.claim_id, result.client, result.claimant, result.submitted),
        *(result.recommendation, phrases.yes_or_no(result.needs_review)),
        phrases.listed(phrases.kinds_of_finding(result)),
        *(result.currency, result.amount_at_issue_total, sums.currency),
        *map(ExactNumber, (*parts, sums.cash_advance, sums.balance)),
        None if sums.reclaimable_vat is None else ExactNumber(sums.reclaimable_vat),
    )


QUERIES = SheetLayout(
    "Queries",
    "No line is queried.",
    (
        *_LINE,
        SheetColumn("Reason", 20),
        SheetColumn("Clause", 36),
        SheetColumn("Arithmetic", 24),
        SheetColumn("Read as", 28),
        SheetColumn("Also breaches", 18),
        SheetColumn("Client's cap", 10, numeric=True),
        SheetColumn("Firm's cap", 10, numeric=True),
        SheetColumn("Quoted row", 64),
        SheetColumn("Place", 20),
        SheetColumn("Notes", 36),
    ),
    frozen_columns=2,
    pages_wide=2,
)


def queries(result: Result) -> Rows:
    for line in result.lines:
        if line.verdict is Verdict.ALLOWED:
            continue
        rows, places = zip(*phrases.cited_rows(line), strict=True)
        yield (
            *_line(result, line),
            _reason(line.verdict),
            phrases.clause(line),
            phrases.workings(line, currency(result.currency)),
            _read(line),
            phrases.listed(phrases.also_breached(line)),
            line.conflict.client_cap if line.conflict else None,
            line.conflict.firm_cap if line.conflict else None,
            "\n".join(rows),
            "\n".join(places),
            _notes(line),
        )


QUESTIONS = SheetLayout(
    "Questions",
    "No question is open.",
    (
        *_LINE,
        SheetColumn("Question", 44),
        SheetColumn("Other reading", 20),
        SheetColumn("Quote", 20),
        SheetColumn("It would be", 16),
        SheetColumn("At issue if so", 11, numeric=True),
    ),
    frozen_columns=2,
)


def questions(result: Result) -> Rows:
    for line in result.lines:
        for question in line.questions:
            unit = line.unit if question.true_category == line.true_category else None
            other = phrases.reading(question.true_category, question.covered_units, unit)
            yield (
                *_line(result, line),
                question.text,
                None if question.facts else other,
                question.evidence,
                _reason(question.verdict),
                question.amount_at_issue,
            )


FINDINGS = SheetLayout(
    "Findings",
    "There are no findings.",
    (
        _CLAIM,
        SheetColumn("Lines", 9),
        *_PARTIES,
        SheetColumn("Check", 20),
        SheetColumn("Finding", 46),
        _CURRENCY,
        _AMOUNT,
        SheetColumn("Details", 42),
        SheetColumn("Related lines", 20),
        SheetColumn("Clause", 36),
    ),
)


def findings(result: Result) -> Rows:
    parties = result.client, result.claimant
    for finding in result.findings:
        yield (
            *(result.claim_id, phrases.listed(finding.lines), *parties),
            *(finding.check, finding.message, result.currency, finding.amount),
            *("\n".join(phrases.details(finding)), phrases.related(finding)),
            str(finding.basis or ""),
        )
    for warning in result.warnings:
        yield result.claim_id, None, *parties, "warning", warning, result.currency, *[None] * 4


ALL_LINES = SheetLayout(
    "All lines",
    "No claim was checked.",
    (
        *_LINE,
        SheetColumn("Verdict", 24),
        SheetColumn("Coded as", 23),
        SheetColumn("Read as", 26),
        SheetColumn("Cap per unit", 10, numeric=True),
        SheetColumn("Rules skipped", 18),
        SheetColumn("Claim needs review", 14),
        SheetColumn("Engagement", 15),
        SheetColumn("Place", 20),
        SheetColumn("Converted from", 11),
        SheetColumn("Amount as stated", 11, numeric=True),
        SheetColumn("ECB rate", 11, numeric=True),
        SheetColumn("Rate of", 12),
        SheetColumn("Cap for the line", 11, numeric=True),
        SheetColumn("Notes", 36),
    ),
    frozen_columns=2,
    pages_wide=2,
)


def all_lines(result: Result) -> Rows:
    for line in result.lines:
        yield (
            *_line(result, line),
            *(line.verdict, phrases.coded(line), _read(line), _cap(result, line)),
            *(phrases.listed(line.unchecked), phrases.yes_or_no(result.needs_review)),
            *(result.engagement_id, line.source, *_conversion(line)),
            *(line.allowance, _notes(line)),
        )


def _cap(result: Result, line: LineResult) -> Cell:
    """A rate keeps its fraction of the minor unit."""
    is_finer = line.cap is not None and not currency(result.currency).holds(line.cap)
    return ExactNumber(line.cap) if line.cap and is_finer else line.cap


def _conversion(line: LineResult) -> tuple[Cell, ...]:
    if made := line.conversion:
        return made.currency, ExactNumber(made.amount), ExactNumber(made.rate), made.rate_date
    return None, None, None, None


RECEIPTS = SheetLayout(
    "Receipts",
    "No receipt was read.",
    (
        _CLAIM,
        SheetColumn("Line", 7, numeric=True),
        SheetColumn("File", 28),
        SheetColumn("Reading", 18),
        SheetColumn("Values, each with its page and printed text", 56),
        SheetColumn("SHA-256", 36),
    ),
)


def receipts(result: Result) -> Rows:
    for each in result.receipts:
        values = "\n".join(
            f"{phrases.title(name)} {printed.value}, page {printed.page}: “{printed.text}”"
            for name, printed in each.printed.items()
        )
        yield result.claim_id, each.line, each.file, phrases.how_read(each), values, each.sha256


EXCHANGE_RATES = SheetLayout(
    "Exchange rates",
    "No exchange rate was used.",
    (
        SheetColumn("Claim", 26),
        SheetColumn("Expense date", 14),
        SheetColumn("From", 9),
        SheetColumn("To", 9),
        SheetColumn("ECB rate", 14, numeric=True),
        SheetColumn("Rate of", 14),
    ),
)


def exchange_rates(result: Result) -> Rows:
    for used in result.exchange_rates:
        pair = used.from_currency, used.to_currency
        yield result.claim_id, used.date, *pair, ExactNumber(used.rate), used.rate_date


NOT_CHECKED = SheetLayout(
    "Not checked",
    "No claim in this workbook failed or is waiting.",
    (
        SheetColumn("Claim", 26),
        SheetColumn("Code", 21),
        SheetColumn("Place", 26),
        SheetColumn("Cause", 64),
        SheetColumn("A retry may work", 12),
    ),
)


class Unfinished(NamedTuple):
    """A claim that is queued, running or waiting."""

    claim_id: str
    state: str
    cause: str


def not_checked(failure: Failure | Unfinished) -> tuple[Cell, ...]:
    if isinstance(failure, Unfinished):
        return failure.claim_id, failure.state, None, failure.cause, None
    error = failure.error
    retryable = phrases.yes_or_no(error.retryable)
    return failure.claim_id, error.code, error.path, error.message, retryable
