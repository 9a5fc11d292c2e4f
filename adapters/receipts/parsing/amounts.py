"""The amounts in a row of text, however their thousands and decimals are marked."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from decimal import Decimal

from adapters.receipts.parsing.currencies import MARK
from adapters.receipts.parsing.dates import without_dates
from policy.money import currency

_LEADERS = re.compile(r"(?:[._*=·…-] ?){3,}(?<! )|\.{2,}")
_SPLIT_DECIMALS = re.compile(r"(?<=\d)(?: ([.,]) ?|([.,]) )(?=\d\d(?![\d%]))")
_FIGURE = re.compile(
    rf"""
    (?P<open>\()? (?P<minus>(?<![\w-])-)? (?:(?P<mark>{MARK})[ ]*)? (?P<late_minus>(?<![\w-])-)?
    (?<![\d/\#]) (?<!\d[.,:'-])
    (?P<whole> \d{{1,3}}(?:,\d\d){{1,3}},\d{{3}}
             | [1-9]\d{{0,2}}(?P<group>[.,' ])\d{{3}}(?:(?P=group)\d{{3}}){{0,3}}
             | \d{{1,9}} )
    (?:[.,](?P<fraction>\d{{1,3}}|--?))?
    (?![\d/]|[.,:'-]\d|[ ]?%)
    (?:[ ]?(?P<late_mark>{MARK})(?![ ]?\d))? (?P<credit>-(?!\S)|[ ]?CR\b)? (?P<close>\))?
    """,
    re.VERBOSE,
)


@dataclass(frozen=True, slots=True)
class PrintedAmount:
    value: Decimal
    start: int
    end: int
    is_regular: bool
    """Whether it has the decimals that the receipt's other amounts have."""
    is_bare: bool
    """Whether it is digits alone, with no currency, decimals or mark for thousands."""


def tidied(text: str) -> str:
    """Without what looks like an amount and is none, or gets in the way of one."""
    text = _LEADERS.sub("  ", without_dates(text).replace("’", "'"))
    return _SPLIT_DECIMALS.sub(lambda match: match[1] or match[2], text)


def decimals_used(texts: Sequence[str], currencies: Sequence[str]) -> int:
    places = {-currency(code).minor_unit.adjusted() for code in currencies}
    if places == {3}:
        return 3
    found = [match for text in texts for match in _FIGURE.finditer(text)]
    with_cents = sum(len(each["fraction"] or "") == 2 for each in found)
    # Beside "36.36", "3.459" is a price for fuel and has no thousands.
    points = {each.string[each.end("whole")] for each in found if each["fraction"]}
    whole = [each for each in found if not each["fraction"] and each["group"] not in points]
    marked_whole = sum(bool(each["mark"] or each["group"]) for each in whole)
    return 0 if not with_cents or (0 in places and marked_whole > with_cents) else 2


def figures_in(text: str, decimals: int) -> Iterator[PrintedAmount]:
    for match in _FIGURE.finditer(text):
        whole, fraction = match["whole"], match["fraction"] or ""
        if decimals == 3 and not fraction and match["group"] in (".", ","):
            whole, fraction = whole[:-4], whole[-3:]
        is_regular = len(fraction) == decimals or "-" in fraction
        is_marked = bool(match["mark"] or match["late_mark"])
        is_last = not text[match.end() :].strip()
        stands_apart = not text[: match.start()][-1:].isalnum()
        # A bare whole number is more often a count, a room or a reference.
        is_plain = is_regular and bool(fraction or (is_last and stands_apart and whole[0] != "0"))
        if is_plain or (is_marked and len(fraction) <= max(decimals, 2)):
            digits = re.sub(r"\D", "", whole)
            value = Decimal(f"{digits}.{fraction.strip('-')}")
            is_bare = not (is_marked or fraction or match["group"] or "," in whole)
            yield PrintedAmount(
                -value if _is_negative(match) else value, *match.span(), is_regular, is_bare
            )


def _is_negative(match: re.Match[str]) -> bool:
    is_bracketed = match["open"] and match["close"]
    return bool(match["minus"] or match["late_minus"] or match["credit"] or is_bracketed)
