"""The sheets that list things: each one's columns, and the rows that an outcome gives it."""

from collections.abc import Iterator

from adapters.exports import phrases
from adapters.exports.layout import Cell, Column, Figure, Layout
from policy.money import currency
from policy.result import Failure, LineResult, Result
from policy.rules import Verdict
from policy.wording import REASONS

Rows = Iterator[tuple[Cell, ...]]

_CLAIM = Column("Claim", 12)
_PARTIES = (Column("Client", 20), Column("Claimant", 16))
_CURRENCY = Column("Currency", 11)
_AMOUNT = Column("Amount", 11, numeric=True)
_AT_ISSUE = Column("At issue", 11, numeric=True)
_LINE = (
    _CLAIM,
    Column("Line", 7, numeric=True),
    *_PARTIES,
    Column("Date", 12),
    Column("Description", 38),
    _CURRENCY,
    _AMOUNT,
    _AT_ISSUE,
)


def _line(result: Result, line: LineResult) -> tuple[Cell, ...]:
    return (
        *(result.claim_id, line.line, result.client, result.claimant, line.date),
        *(line.description, result.currency, line.amount, line.amount_at_issue),
    )


def _reason(verdict: Verdict) -> str:
    return REASONS[verdict].capitalize()


QUERIES = Layout(
    "Queries",
    "No line is queried.",
    (
        *_LINE,
        Column("Reason", 20),
        Column("Clause", 18),
        Column("Arithmetic", 24),
        Column("Read as", 28),
        Column("Also breaches", 18),
        Column("Client's cap", 10, numeric=True),
        Column("Firm's cap", 10, numeric=True),
        Column("Quoted row", 64),
        Column("Place", 20),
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
            line.clause,
            phrases.workings(line, currency(result.currency)),
            phrases.read_as(line),
            phrases.listed(line.also_breaches),
            line.conflict.client_cap if line.conflict else None,
            line.conflict.firm_cap if line.conflict else None,
            "\n".join(rows),
            "\n".join(places),
        )


QUESTIONS = Layout(
    "Questions",
    "No question is open.",
    (
        *_LINE,
        Column("Question", 44),
        Column("Other reading", 20),
        Column("Quote", 20),
        Column("It would be", 16),
        Column("At issue if so", 11, numeric=True),
    ),
    frozen_columns=2,
)


def questions(result: Result) -> Rows:
    for line in result.lines:
        for question in line.questions:
            unit = line.unit if question.true_category == line.true_category else None
            yield (
                *_line(result, line),
                question.text,
                phrases.reading(question.true_category, question.covered_units, unit),
                question.evidence,
                _reason(question.verdict),
                question.amount_at_issue,
            )


FINDINGS = Layout(
    "Findings",
    "There are no findings.",
    (
        _CLAIM,
        Column("Lines", 9),
        *_PARTIES,
        Column("Check", 20),
        Column("Finding", 46),
        _CURRENCY,
        _AMOUNT,
        Column("Details", 42),
        Column("Related lines", 20),
    ),
)


def findings(result: Result) -> Rows:
    parties = result.client, result.claimant
    for finding in result.findings:
        yield (
            *(result.claim_id, phrases.listed(finding.lines), *parties),
            *(finding.check, finding.message, result.currency, finding.amount),
            *("\n".join(phrases.details(finding)), phrases.related(finding)),
        )
    for warning in result.warnings:
        yield result.claim_id, None, *parties, "warning", warning, result.currency, None, None, None


ALL_LINES = Layout(
    "All lines",
    "No claim was checked.",
    (
        *_LINE,
        Column("Verdict", 24),
        Column("Coded as", 23),
        Column("Read as", 26),
        Column("Cap per unit", 10, numeric=True),
        Column("Rules skipped", 18),
        Column("Claim needs review", 14),
        Column("Engagement", 15),
        Column("Place", 20),
        Column("Converted from", 11),
        Column("Amount as stated", 11, numeric=True),
        Column("ECB rate", 11, numeric=True),
        Column("Rate of", 12),
    ),
    frozen_columns=2,
    pages_wide=2,
)


def all_lines(result: Result) -> Rows:
    for line in result.lines:
        yield (
            *_line(result, line),
            *(line.verdict, phrases.coded(line), phrases.read_as(line), line.cap),
            *(phrases.listed(line.unchecked), phrases.yes_or_no(result.needs_review)),
            *(result.engagement_id, line.source, *_conversion(line)),
        )


def _conversion(line: LineResult) -> tuple[Cell, ...]:
    if made := line.conversion:
        return made.currency, Figure(made.amount), Figure(made.rate), made.rate_date
    return None, None, None, None


NOT_CHECKED = Layout(
    "Not checked",
    "No claim failed.",
    (
        Column("Claim", 26),
        Column("Code", 21),
        Column("Place", 26),
        Column("Cause", 64),
        Column("A retry may work", 12),
    ),
)


def not_checked(failure: Failure) -> tuple[Cell, ...]:
    error = failure.error
    retryable = phrases.yes_or_no(error.retryable)
    return failure.claim_id, error.code, error.path, error.message, retryable
