"""What the service publishes. It reports: no field here can pay, approve, refuse, waive or bill."""

import datetime as dt
from enum import StrEnum
from typing import Literal

from pydantic import BaseModel, ConfigDict, Field, JsonValue

from policy.errors import CheckError, ErrorCode
from policy.money import Amount
from policy.quoted import QuotedDetail
from policy.results.verdicts import Clause, Disposition, Verdict
from policy.terms.basis import Basis


class Cause(StrEnum):
    SUBMITTED = "submitted"
    REPLAYED = "replayed"
    ANSWERED = "answered"
    TERMS_CHANGED = "terms-changed"


class _Published(BaseModel):
    """Unknown fields are ignored, so that a worker can read what a newer one stored."""

    model_config = ConfigDict(frozen=True, json_schema_serialization_defaults_required=True)


class PossibleOutcome(_Published):
    """What one answer to a question would give."""

    answer: str
    verdict: Verdict
    amount_at_issue: Amount
    basis: Basis | None = None


class Question(_Published):
    """Another reading of a line, or a fact that is missing, and what it would give."""

    true_category: str | None
    covered_units: int
    evidence: str | None
    verdict: Verdict
    amount_at_issue: Amount
    text: str
    facts: tuple[str, ...] = ()
    """What is asked for, such as `city`. Empty if the question is about the reading."""
    outcomes: tuple[PossibleOutcome, ...] = ()


class Conflict(_Published):
    """Both caps and both rows. Neither is preferred."""

    client_cap: Amount
    client_row: str
    client_source: str
    firm_cap: Amount
    firm_row: str
    firm_source: str


class ExchangeRate(_Published):
    """What one unit of a currency was worth for an expense on `date`."""

    from_currency: str
    to_currency: str
    date: dt.date
    rate: Amount
    rate_date: dt.date
    """The business day that the rate was published for."""


class Conversion(_Published):
    """A line's amount in the claim's own currency, and the rate that it was checked at."""

    amount: Amount
    currency: str
    rate: Amount
    rate_date: dt.date


class SuppliedValue(_Published):
    """A fact, an approval reference or a receipt that a person added to a line."""

    name: str
    value: str
    supplied_by: str


class Ground(_Published):
    """A rule that a line breaches, as the terms state it for that line."""

    clause: Clause
    basis: Basis | None
    text: str | None
    """The threshold or the permitted markup, in a sentence."""


class LineResult(_Published):
    line: int
    line_id: str | None
    date: dt.date
    description: str
    amount: Amount
    conversion: Conversion | None
    coded_category: str
    units: int
    unit: str | None
    cap: Amount | None
    true_category: str | None
    covered_units: int
    read_by: str
    answered_by: str | None
    evidence: str | None
    verdict: Verdict
    clause: Clause
    disposition: Disposition
    amount_at_issue: Amount
    citation: str | None
    source: str
    conflict: Conflict | None
    also_breaches: tuple[Clause, ...]
    unchecked: tuple[Clause, ...]
    questions: tuple[Question, ...]
    finest_category: str | None = None
    """What the expense was. `true_category` is that of the row that it was held to."""
    details: tuple[QuotedDetail, ...] = ()
    quantity: Amount | None = None
    """The miles, kilometres or pages, where the cap is for each of those."""
    allowance: Amount | None = None
    """The cap for the whole line."""
    basis: Basis | None = None
    """The client's clause behind the verdict; for an allowed line, behind its row."""
    reminders: tuple[Basis, ...] = ()
    left_out: Literal["not-billable", "reversed"] | None = None
    """Why the line is not going to the client."""
    uncertain: bool | None = None
    """Whether an unchecked rule could have applied. The first release did not say."""
    at_issue_once_mended: Amount | None = None
    """What the next breach would put at issue, were the first one mended."""
    tax_left_out: Amount | None = None
    """The part of the amount that was not held to the cap."""
    grounds: tuple[Ground, ...] = ()
    """One for `clause`, then one for each of `also_breaches`."""
    supplied: tuple[SuppliedValue, ...] = ()


class RelatedLine(_Published):
    claim_id: str
    line: int


class Finding(_Published):
    """Something for a person to look at. It never changes a verdict."""

    check: str
    lines: tuple[int, ...] = ()
    amount: Amount | None = None
    message: str
    details: dict[str, JsonValue] = Field(default_factory=dict)
    related: tuple[RelatedLine, ...] = ()
    basis: Basis | None = None


class PrintedValue(_Published):
    """A value on a receipt: an amount, or a date as YYYY-MM-DD."""

    value: str
    page: int
    text: str


class ReceiptResult(_Published):
    line: int
    file: str
    sha256: str | None
    read_by: Literal["text", "ocr"] | None
    """None if it is unread; a warning says why."""
    printed: dict[str, PrintedValue]


class Totals(_Published):
    """In the claim's own currency. The three parts add up to `claimed`."""

    currency: str
    claimed: Amount
    company_funded: Amount
    personal: Amount
    out_of_pocket: Amount
    cash_advance: Amount
    balance: Amount
    reclaimable_vat: Amount | None


class Provenance(_Published):
    input_sha256: str
    terms_version: str | None
    terms_source: Literal["inline", "registered"]
    terms_sha256: str
    reader: str
    model: str | None
    prompt_version: str | None
    input_tokens: int
    cached_tokens: int
    output_tokens: int
    cost_usd: Amount | None


class Result(_Published):
    schema_version: Literal[1] = 1
    claim_id: str
    revision: int
    cause: Cause
    metadata: dict[str, JsonValue]
    client: str | None
    claimant: str | None
    engagement_id: str | None
    currency: str
    submitted: dt.date | None
    recommendation: Literal["CLEAR", "QUERY"]
    query_lines: tuple[int, ...]
    amount_at_issue_total: Amount
    totals: Totals
    needs_review: bool
    confidence: float | None
    why: str
    lines: tuple[LineResult, ...]
    findings: tuple[Finding, ...]
    receipts: tuple[ReceiptResult, ...]
    exchange_rates: tuple[ExchangeRate, ...]
    warnings: tuple[str, ...]
    provenance: Provenance


class ErrorDetail(_Published):
    code: ErrorCode
    path: str
    message: str
    retryable: bool


class Failure(_Published):
    """What a claim that cannot be checked gives instead of a result."""

    schema_version: Literal[1] = 1
    claim_id: str
    metadata: dict[str, JsonValue]
    error: ErrorDetail

    @classmethod
    def of(
        cls, error: CheckError, claim_id: str, metadata: dict[str, JsonValue] | None = None
    ) -> "Failure":
        detail = ErrorDetail(
            code=error.code, path=error.path, message=error.message, retryable=error.retryable
        )
        return cls(claim_id=claim_id, metadata=metadata or {}, error=detail)
