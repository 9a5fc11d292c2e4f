"""The sums behind a line's verdict, as the terminal, the files and the board all show them."""

from decimal import Decimal

from policy.money import Currency
from policy.results.result import LineResult
from policy.results.verdicts import Clause, Verdict
from policy.text import counted


def arithmetic(line: LineResult, money: Currency) -> str:
    """How the amount at issue came about."""
    if line.verdict is Verdict.ALLOWED:
        return ""
    amount, excess = money.show(line.amount), money.show(line.amount_at_issue)
    if line.clause is Clause.PER_UNIT_CAP and (allowed := allowance(line, money)):
        tax = f" − {money.show(line.tax_left_out)} tax" if line.tax_left_out else ""
        return f"{amount}{tax} − {allowed} = {excess}"
    if line.clause is Clause.NO_MARKUP and line.amount_at_issue < line.amount:
        permitted = money.show(line.amount - line.amount_at_issue)
        return f"{amount} − {permitted} for the cost and the permitted markup = {excess}"
    return "The whole amount"


def allowance(line: LineResult, money: Currency) -> str:
    """Such as "2 nights × $280.00". Empty if there is no cap, or it could not be worked out."""
    total = _total(line)
    if total is None or line.cap is None:
        return ""
    if _is_a_product(line):
        return f"{_covered(line)} × {rate(line.cap, money)}"
    return f"{money.show(total)} for {_covered(line)}, each at the cap of its date"


def against_the_cap(line: LineResult, money: Currency) -> str:
    """The same, with its total."""
    words, total = allowance(line, money), _total(line)
    if words and total is not None and _is_a_product(line):
        return f"{words} = {money.show(total)}"
    return words


def charged(line: LineResult, money: Currency) -> str:
    """What was held to the cap."""
    if line.tax_left_out:
        return f"{money.show(line.amount - line.tax_left_out)} before tax"
    return money.show(line.amount)


def once_mended(line: LineResult, money: Currency) -> str:
    if line.at_issue_once_mended is None:
        return ""
    return f"Once mended, {money.show(line.at_issue_once_mended)} would still be at issue."


def rate(cap: Decimal, money: Currency) -> str:
    """A rate for a mile or a page may be finer than the minor unit."""
    if money.holds(cap):
        return money.show(cap)
    symbol = money.show(Decimal(0)).rstrip("0.")
    return f"{symbol}{cap.normalize():,f}"


def _total(line: LineResult) -> Decimal | None:
    is_of_first_release = line.uncertain is None  # It stated no allowance, and had one cap a line.
    if is_of_first_release and line.cap is not None:
        return line.cap * line.covered_units
    return line.allowance


def _is_a_product(line: LineResult) -> bool:
    """Only a stay can have several caps, and a stay has no `quantity`."""
    product = (line.cap or Decimal(0)) * line.covered_units
    return line.quantity is not None or _total(line) == product


def _covered(line: LineResult) -> str:
    unit = line.unit or "unit"
    if line.quantity is None:
        return counted(line.covered_units, unit)
    figure = f"{line.quantity:,.4f}".rstrip("0").removesuffix(".")
    return f"{figure} {unit}{'' if figure == '1' or unit == 'km' else 's'}"
