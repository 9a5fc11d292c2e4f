"""A claim joined to the terms that govern it."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from decimal import Decimal
from typing import Literal

from policy.claims.claim import Claim, Line
from policy.claims.reading import LineText
from policy.errors import CheckError, ErrorCode, NotYetError, WaitReason
from policy.fields import Source
from policy.money import Currency, currency
from policy.results.result import Conversion, SuppliedValue
from policy.rules.reference import NoRateError, RateBook
from policy.terms.categories import TREE, Category
from policy.terms.engagement import Engagement
from policy.terms.extending import FindGuidelines, in_full

_DRAFT = "These terms are a draft: nobody has confirmed them against the client's documents."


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
    """By line number, for the lines that are in another currency than the terms."""
    rates: RateBook
    texts: tuple[LineText, ...]
    """What a reader is shown, in the order of the claim's lines."""
    warnings: tuple[str, ...]
    supplied: Mapping[int, tuple[SuppliedValue, ...]] = field(default_factory=dict)
    """By line number, what people have added to the claim as it was sent."""

    @property
    def categories(self) -> tuple[Category, ...]:
        """What a reader may choose from: those of the terms, and any other that a line is coded."""
        offered = self.terms.categories
        coded = dict.fromkeys(text.category for text in self.texts if text.category not in offered)
        others = (replace(TREE[name], only_coded=True) for name in coded if name in TREE)
        return (*offered.values(), *others)

    def currency_of(self, line: Line) -> Currency:
        return currency(line.currency) if line.currency else self.claim_currency

    def in_claim_currency(self, line: Line, stated: Decimal) -> Decimal:
        """One of the amounts that a line states in its own currency."""
        own, wanted = self.currency_of(line), self.claim_currency
        if own == wanted:
            return stated
        return wanted.round(stated * self.rates.rate(own.code, wanted.code, line.date).rate)


def open_case(
    claim: Claim,
    registered: Engagement | None,
    *,
    inline_terms: bool = True,
    rates: RateBook | None = None,
    guidelines: FindGuidelines = lambda _: None,
) -> Case:
    """Choose the terms and check the claim's money against them, before any reading is paid for."""
    terms = registered or (claim.engagement if inline_terms else None)
    if terms is None:
        raise _no_terms(claim)
    terms = in_full(terms, guidelines, at="engagement.extends")
    rates = rates or RateBook(None)
    money, claim_money = currency(terms.currency), currency(claim.currency or terms.currency)
    conversions = dict(_conversions(claim, claim_money, money, rates))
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
        texts=tuple(_text_of(line, terms) for line in claim.lines),
        warnings=(*([_DRAFT] if terms.draft else []), *_warnings(claim, registered, guidelines)),
    )


def source_of(line: Line, index: int) -> Source:
    """The row to cite. Only a claim that was built in code has none of its own."""
    return line.source or Source(
        place=f"lines[{index}]", text=line.model_dump_json(exclude_unset=True)
    )


def _text_of(line: Line, terms: Engagement) -> LineText:
    category = terms.category_for(line.category)
    return LineText(line.line, category, line.units, line.description, line.merchant, line.mcc)


def _no_terms(claim: Claim) -> CheckError:
    ignored = " (inline terms are switched off)" if claim.engagement else ""
    if claim.engagement_id is None:
        message = f"the claim has no terms{ignored}: name a registered engagement"
        return CheckError(ErrorCode.INVALID_CLAIM, message, path="engagement_id")
    message = f"engagement {claim.engagement_id} is not registered{ignored}"
    return NotYetError(WaitReason.TERMS, message, path="engagement_id")


def _conversions(
    claim: Claim, claim_money: Currency, money: Currency, rates: RateBook
) -> Iterator[tuple[int, Conversion]]:
    for index, line in enumerate(claim.lines):
        stated = currency(line.currency) if line.currency else claim_money
        # The rules need it in the currency of the terms, and the totals in that of the claim.
        for wanted, whose in ((money, "its terms are"), (claim_money, "its claim is")):
            if wanted == stated:
                continue
            try:
                rates.rate(stated.code, wanted.code, line.date)
            except NoRateError as error:
                what, path = "the claim", "currency"
                if line.currency:
                    what, path = f"line {line.line}", f"{source_of(line, index).place}.currency"
                message = f"{what} is in {stated.code}, but {whose} in {wanted.code}, and {error}"
                mismatch = CheckError(ErrorCode.CURRENCY_MISMATCH, message, path=path)
                mismatch.retryable = rates.can_look_up  # Tomorrow's file may have the rate.
                raise mismatch from None
        if stated != money:
            used = rates.rate(stated.code, money.code, line.date)
            amount = stated.round(line.amount)
            yield (
                line.line,
                Conversion(
                    amount=amount, currency=stated.code, rate=used.rate, rate_date=used.rate_date
                ),
            )


def _converted(line: Line, conversion: Conversion | None, money: Currency) -> Line:
    if conversion is None:
        return line
    amount = money.round(line.amount * conversion.rate)
    tax = line.tax and money.round(line.tax * conversion.rate)
    return line.model_copy(update={"amount": amount, "tax": tax})


def _require_whole_minor_units(claim: Claim, money: Currency) -> None:
    for index, line in enumerate(claim.lines):
        own = currency(line.currency) if line.currency else money
        if not own.holds(line.amount):
            path = f"{source_of(line, index).place}.amount"
            raise CheckError(ErrorCode.INVALID_CLAIM, own.fraction_message(line.amount), path=path)
    for key, amount in (("stated_total", claim.stated_total), ("cash_advance", claim.cash_advance)):
        if amount and not money.holds(amount):
            raise CheckError(ErrorCode.INVALID_CLAIM, money.fraction_message(amount), path=key)


def _say_the_same(inline: Engagement, registered: Engagement, guidelines: FindGuidelines) -> bool:
    try:
        return in_full(inline, guidelines).sha256 == registered.sha256
    except CheckError:
        return False


def _warnings(
    claim: Claim, registered: Engagement | None, guidelines: FindGuidelines
) -> Iterator[str]:
    inline = claim.engagement
    if inline and registered and not _say_the_same(inline, registered, guidelines):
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
