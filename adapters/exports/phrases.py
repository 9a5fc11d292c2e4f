"""Parts of a result, put into the words that the terminal, the files and the board all use."""

import datetime as dt
from collections.abc import Iterable
from decimal import Decimal

from pydantic import JsonValue

from adapters.exports.sums import arithmetic, once_mended
from policy.claims.reading import COLUMNS, PERSON
from policy.money import Currency, currency
from policy.results.result import (
    ExchangeRate,
    Finding,
    LineResult,
    ReceiptResult,
    Result,
    SuppliedValue,
)
from policy.terms.rows import MEASURES
from policy.text import counted

_ABBREVIATIONS = frozenset({"ecb", "gsa", "id", "mcc", "vat"})
_LEFT_OUT = {
    "not-billable": "Not going to the client: it is marked not billable.",
    "reversed": "Not going to the client: a charge and its reversal cancel out.",
}
_RECEIPT_READ_BY = {"text": "read from its text", "ocr": "read by OCR", None: "unread"}


def listed(items: Iterable[object]) -> str:
    return ", ".join(map(str, items))


def yes_or_no(fact: bool) -> str:
    return "yes" if fact else "no"


def date(day: dt.date) -> str:
    return f"{day.day} {day:%b %Y}"


def title(name: str) -> str:
    """A check's id or a key as a heading: `vat-invoice` is "VAT invoice"."""
    words = name.replace("-", " ").replace("_", " ").split()
    spelled = " ".join(word.upper() if word in _ABBREVIATIONS else word for word in words)
    return spelled[:1].upper() + spelled[1:]


def clause(line: LineResult) -> str:
    """The client's own clause or, where the terms cite none, our name for the rule."""
    return str(line.basis or "") or line.clause


def also_breached(line: LineResult) -> list[str]:
    cited = {ground.clause: str(ground.basis or "") for ground in line.grounds}
    return [cited.get(each) or each for each in line.also_breaches]


def limit(line: LineResult) -> str:
    """The threshold or the permitted markup behind the verdict."""
    return (line.grounds[0].text or "") if line.grounds else ""


def left_out(line: LineResult) -> str:
    return _LEFT_OUT[line.left_out] if line.left_out else ""


def read_details(line: LineResult) -> list[str]:
    """What else was read from the description, each with its words."""
    return [f"{each.name} {each.value}, from “{each.quote}”" for each in line.details]


def supplied(given: SuppliedValue) -> str:
    what = (
        "a receipt" if given.name == "receipt" else f"{given.name.replace('_', ' ')} {given.value}"
    )
    return f"{given.supplied_by} supplied {what}"


def coded(line: LineResult) -> str:
    units = "" if line.units == 1 else f" × {line.units}"
    return f"{line.coded_category or '(blank)'}{units}"


def reading(category: str | None, units: int, unit: str | None) -> str:
    return "".join(reading_parts(category, units, unit))


def reading_parts(category: str | None, units: int, unit: str | None) -> tuple[str, str, str]:
    """The category, a separator and the count, for a page that marks the part that changed."""
    name = category or "no category"
    if unit and not (unit in MEASURES and units == 1):  # That 1 is a default, and no distance.
        return name, ", ", counted(units, unit)
    return (name, "", "") if units == 1 else (name, " × ", str(units))


def read_as(line: LineResult) -> str:
    """The reading that the verdict rests on, and where it came from."""
    words = reading(line.true_category, line.covered_units, line.unit)
    if line.read_by == PERSON:
        return f"{words}, by {line.answered_by}"
    return (
        f"{words}, from “{line.evidence}”" if line.read_by != COLUMNS and line.evidence else words
    )


def cited_rows(line: LineResult) -> list[tuple[str, str]]:
    """Each quoted row with its place. A conflict quotes the rows of both caps."""
    rows = [(line.citation or "", line.source)]
    if both := line.conflict:
        caps = [(both.client_row, both.client_source), (both.firm_row, both.firm_source)]
        return [row for row in rows if row not in caps] + caps
    return rows


def conversion(line: LineResult, money: Currency) -> str:
    if (made := line.conversion) is None:
        return ""
    stated = currency(made.currency).show(made.amount)
    return f"{stated} × {_published(made.rate, made.rate_date)} = {money.show(line.amount)}"


def workings(line: LineResult, money: Currency) -> str:
    steps = conversion(line, money), arithmetic(line, money), once_mended(line, money)
    return "\n".join(filter(None, steps))


def exchange_rate(used: ExchangeRate) -> str:
    worth = _published(used.rate, used.rate_date)
    return f"{used.from_currency} to {used.to_currency} on {date(used.date)}: {worth}"


def other_rates(result: Result) -> list[ExchangeRate]:
    """Those that a check used, and that no line's conversion shows."""
    shown = {(x.conversion.currency, result.currency, x.date) for x in result.lines if x.conversion}
    rates = result.exchange_rates
    return [x for x in rates if (x.from_currency, x.to_currency, x.date) not in shown]


def _published(rate: Decimal, day: dt.date) -> str:
    return f"{rate:f} (ECB, {date(day)})"


def totals(result: Result) -> dict[str, str]:
    """Who bore the cost, in the claim's currency. Empty if the sum of the lines says it all."""
    sums = result.totals
    shown = {"Claimed": sums.claimed}
    if sums.company_funded or sums.personal:
        others = {"Paid by the company": sums.company_funded, "Personal": sums.personal}
        shown |= {name: amount for name, amount in others.items() if amount}
        shown["Out of pocket"] = sums.out_of_pocket
    if sums.cash_advance:
        shown |= {"Cash advance": sums.cash_advance, "Balance": sums.balance}
    if sums.reclaimable_vat:
        shown["Reclaimable VAT"] = sums.reclaimable_vat
    if len(shown) == 1 and sums.currency == result.currency:
        return {}
    return {name: currency(sums.currency).show(amount) for name, amount in shown.items()}


def how_read(attached: ReceiptResult) -> str:
    return _RECEIPT_READ_BY[attached.read_by]


def receipt(attached: ReceiptResult) -> str:
    values = listed(f"{name} {each.value}" for name, each in attached.printed.items())
    return f"{attached.file}, {how_read(attached)}{': ' if values else ''}{values}"


def kinds_of_finding(result: Result) -> list[str]:
    return list(dict.fromkeys(title(found.check) for found in result.findings))


def finding(found: Finding, money: Currency) -> str:
    amount = "" if found.amount is None else f", {money.show(found.amount)}"
    cited = f" ({found.basis})" if found.basis else ""
    return f"{title(found.check)}{amount}: {found.message}{cited}"


def details(found: Finding) -> list[str]:
    """One for each key that has a value."""
    return [f"{title(key)}: {_detail(x)}" for key, x in found.details.items() if is_stated(x)]


def is_stated(value: JsonValue) -> bool:
    return value not in (None, "", [], {})


def _detail(value: JsonValue) -> str:
    match value:
        case bool():
            return yes_or_no(value)
        case dict():
            pairs = ((key.replace("_", " "), x) for key, x in value.items() if is_stated(x))
            return f"({listed(f'{name} {_detail(each)}' for name, each in pairs)})"
        case list():
            return "; ".join(map(_detail, value))
        case _:
            return "none" if value is None else str(value)


def related(found: Finding) -> str:
    return listed(f"{other.claim_id} line {other.line}" for other in found.related)
