"""A claim joined to the terms that govern it."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from policy.claim import Claim, Line
from policy.errors import CheckError, ErrorCode, NotYetError, WaitReason
from policy.fields import Source
from policy.money import Currency, currency
from policy.reading import LineText
from policy.terms import Engagement


@dataclass(frozen=True, slots=True)
class Case:
    claim: Claim
    terms: Engagement
    terms_source: Literal["inline", "registered"]
    currency: Currency
    texts: tuple[LineText, ...]
    """What a reader is shown, in the order of the claim's lines."""
    warnings: tuple[str, ...]


def open_case(claim: Claim, registered: Engagement | None, *, inline_terms: bool = True) -> Case:
    """Choose the terms and check the claim's money against them, before any reading is paid for."""
    terms = registered or (claim.engagement if inline_terms else None)
    if terms is None:
        raise _no_terms(claim)
    if claim.currency not in (None, terms.currency):
        raise CheckError(
            ErrorCode.CURRENCY_MISMATCH,
            f"the claim is in {claim.currency}, but its terms are in {terms.currency}",
            path="currency",
        )
    money = currency(terms.currency)
    _require_whole_minor_units(claim, money)
    return Case(
        claim=claim,
        terms=terms,
        terms_source="registered" if registered else "inline",
        currency=money,
        texts=tuple(
            LineText(line.line, terms.category_for(line.category), line.units, line.description)
            for line in claim.lines
        ),
        warnings=tuple(_warnings(claim, terms)),
    )


def source_of(line: Line, index: int) -> Source:
    """The row to cite. Only a claim that was built in code has none of its own."""
    return line.source or Source(
        place=f"lines[{index}]", text=line.model_dump_json(exclude_unset=True)
    )


def _no_terms(claim: Claim) -> CheckError:
    ignored = " (inline terms are switched off)" if claim.engagement else ""
    if claim.engagement_id is None:
        message = f"the claim has no terms{ignored}: name a registered engagement"
        return CheckError(ErrorCode.INVALID_CLAIM, message, path="engagement_id")
    message = f"engagement {claim.engagement_id} is not registered{ignored}"
    return NotYetError(WaitReason.TERMS, message, path="engagement_id")


def _require_whole_minor_units(claim: Claim, money: Currency) -> None:
    for index, line in enumerate(claim.lines):
        if not money.holds(line.amount):
            path = f"{source_of(line, index).place}.amount"
            raise CheckError(
                ErrorCode.INVALID_CLAIM, money.fraction_message(line.amount), path=path
            )
    if claim.stated_total and not money.holds(claim.stated_total):
        message = money.fraction_message(claim.stated_total)
        raise CheckError(ErrorCode.INVALID_CLAIM, message, path="stated_total")


def _warnings(claim: Claim, terms: Engagement) -> Iterator[str]:
    inline = claim.engagement
    if inline is not None and inline is not terms and inline.sha256 != terms.sha256:
        yield "The inline terms differ from the registered ones; the registered terms were used."
    for key in claim.model_extra or ():
        yield f"Unknown key {key!r} on the claim was ignored."
    unknown: dict[str, list[str]] = {}
    for line in claim.lines:
        for key in line.model_extra or ():
            unknown.setdefault(key, []).append(str(line.line))
    for key, lines in unknown.items():
        yield f"Unknown key {key!r} on line {', '.join(lines)} was ignored."
