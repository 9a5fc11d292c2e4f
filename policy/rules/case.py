"""A claim joined to the terms that govern it."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Literal

from policy.claims.claim import Claim, Line
from policy.claims.reading import LineText
from policy.errors import CheckError, ErrorCode, NotYetError, WaitReason
from policy.fields import Source
from policy.money import Currency, currency
from policy.results.result import Conversion
from policy.rules.reference import NoRateError, RateBook
from policy.terms.engagement import Engagement


@dataclass(frozen=True, slots=True)
class Case:
    claim: Claim
    terms: Engagement
    terms_source: Literal["inline", "registered"]
    currency: Currency
    """That of the terms."""
    claim_currency: Currency
    lines: tuple[Line, ...]
    """The claim's lines, with their amounts in the currency of the terms."""
    conversions: Mapping[int, Conversion]
    """By line number. Empty unless the two currencies differ."""
    rates: RateBook
    texts: tuple[LineText, ...]
    """What a reader is shown, in the order of the claim's lines."""
    warnings: tuple[str, ...]


def open_case(
    claim: Claim,
    registered: Engagement | None,
    *,
    inline_terms: bool = True,
    rates: RateBook | None = None,
) -> Case:
    """Choose the terms and check the claim's money against them, before any reading is paid for."""
    terms = registered or (claim.engagement if inline_terms else None)
    if terms is None:
        raise _no_terms(claim)
    rates = rates or RateBook(None)
    money, claim_money = currency(terms.currency), currency(claim.currency or terms.currency)
    conversions = {} if claim_money == money else _conversions(claim, claim_money, money, rates)
    _require_whole_minor_units(claim, claim_money)
    return Case(
        claim=claim,
        terms=terms,
        terms_source="registered" if registered else "inline",
        currency=money,
        claim_currency=claim_money,
        lines=tuple(_converted(line, conversions.get(line.line), money) for line in claim.lines),
        conversions=conversions,
        rates=rates,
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


def _conversions(
    claim: Claim, stated: Currency, wanted: Currency, rates: RateBook
) -> dict[int, Conversion]:
    try:
        dated = [(line, rates.rate(stated.code, wanted.code, line.date)) for line in claim.lines]
    except NoRateError as error:
        message = f"the claim is in {stated.code}, but its terms are in {wanted.code}, and {error}"
        mismatch = CheckError(ErrorCode.CURRENCY_MISMATCH, message, path="currency")
        mismatch.retryable = rates.can_look_up  # The missing rate may be in tomorrow's file.
        raise mismatch from None
    return {
        line.line: Conversion(
            amount=stated.round(line.amount),
            currency=stated.code,
            rate=used.rate,
            rate_date=used.rate_date,
        )
        for line, used in dated
    }


def _converted(line: Line, conversion: Conversion | None, money: Currency) -> Line:
    if conversion is None:
        return line
    return line.model_copy(update={"amount": money.round(line.amount * conversion.rate)})


def _require_whole_minor_units(claim: Claim, money: Currency) -> None:
    for index, line in enumerate(claim.lines):
        if not money.holds(line.amount):
            path = f"{source_of(line, index).place}.amount"
            raise CheckError(
                ErrorCode.INVALID_CLAIM, money.fraction_message(line.amount), path=path
            )
    for key, amount in (("stated_total", claim.stated_total), ("cash_advance", claim.cash_advance)):
        if amount and not money.holds(amount):
            raise CheckError(ErrorCode.INVALID_CLAIM, money.fraction_message(amount), path=key)


def _warnings(claim: Claim, terms: Engagement) -> Iterator[str]:
    inline = claim.engagement
    if inline is not None and inline is not terms and inline.sha256 != terms.sha256:
        yield "The inline terms differ from the registered ones; the registered terms were used."
    for key in claim.model_extra or ():
        yield f"Unknown key {key!r} on the claim was ignored."
    for key in (claim.trip and claim.trip.model_extra) or ():
        yield f"Unknown key {key!r} on the trip was ignored."
    unknown: dict[str, list[str]] = {}
    for line in claim.lines:
        in_items = (f"items.{key}" for item in line.items for key in item.model_extra or ())
        for key in (*(line.model_extra or ()), *dict.fromkeys(in_items)):
            unknown.setdefault(key, []).append(str(line.line))
    for key, lines in unknown.items():
        yield f"Unknown key {key!r} on line {', '.join(lines)} was ignored."
