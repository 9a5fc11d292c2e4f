"""Amounts joined to their labels."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from itertools import pairwise

from adapters.receipts.parsing.amounts import Figure, decimals_used, figures_in, tidied
from adapters.receipts.parsing.currencies import MARK, currencies_in
from adapters.receipts.parsing.labels import Kind, kind_of
from adapters.receipts.rows import CELL_GAP, Row
from policy.money import Amount
from policy.receipt import Printed

TOTALS = (Kind.GRAND_TOTAL, Kind.TOTAL, Kind.DUE)
CHARGES = (Kind.PAID, Kind.CARD)

_MARK = re.compile(MARK)
_WORD = re.compile(r"[^\W\d_]{2}")
_LINK = re.compile(r"\W*(?:on|of|at|auf|von|aus|sur|de|sobre|su|over|van)\W*", re.IGNORECASE)
_OFFER = re.compile(r"suggest|recommend|^\W*\d+ ?%\W*$", re.IGNORECASE)
_LONGEST_TEXT = 200


@dataclass(frozen=True, slots=True, eq=False)
class Entry:
    kind: Kind
    value: Decimal
    row: Row
    position: int
    """The index of its row."""
    in_doubt: bool = False

    @property
    def size(self) -> Decimal:
        return abs(self.value)

    @property
    def currencies(self) -> tuple[str, ...]:
        return currencies_in(self.row.text)

    def printed(self) -> Printed[Amount]:
        text = self.row.text[:_LONGEST_TEXT]
        return Printed[Amount](value=self.value, page=self.row.page, text=text)


def entries_in(rows: Sequence[Row], currencies: Sequence[str]) -> list[Entry]:
    texts = [tidied(row.text) for row in rows]
    decimals = decimals_used(texts, currencies)
    entries: list[Entry] = []
    heading = ""
    for position, (row, text) in enumerate(zip(rows, texts, strict=True)):
        figures = list(figures_in(text, decimals))
        if heading and figures and not _has_words(text) and "%" not in text:
            labelled = list(_under_headings(heading, figures))
            row = replace(row, text=f"{rows[position - 1].text} / {row.text}")
        else:
            labelled = list(_beside_labels(text, figures))
        for kind, figure in labelled:
            if figure.is_regular or kind is not Kind.OTHER:
                in_doubt = row.in_doubt or (row.by_ocr and not figure.is_regular)
                entries.append(Entry(kind, _signed(kind, figure.value), row, position, in_doubt))
        heading = "" if figures else text
    return _without_tip_tables(entries, rows)


def _signed(kind: Kind, value: Decimal) -> Decimal:
    """Payments and reductions are printed with either sign."""
    if kind in (Kind.DISCOUNT, Kind.PREPAID):
        return -abs(value)
    return abs(value) if kind in CHARGES else value


def _has_words(text: str) -> bool:
    return bool(_WORD.search(_MARK.sub("", text)))


def _kind(label: str) -> Kind:
    """The nearest cell decides, since an address or a note may stand in a column to its left."""
    cells = [cell for cell in _MARK.sub(" ", label).split(CELL_GAP) if _has_words(cell)]
    nearest, whole = kind_of(cells[-1] if cells else label), kind_of(" ".join(cells))
    is_one_phrase = len(" ".join(cells).split()) <= 3 and whole is not Kind.OTHER
    return whole if nearest is Kind.OTHER or is_one_phrase else nearest


def _under_headings(heading: str, figures: Sequence[Figure]) -> Iterator[tuple[Kind, Figure]]:
    cells = [cell for cell in heading.split(CELL_GAP) if _has_words(cell)]
    if len(cells) != len(figures):
        cells = [""] * len(figures)
    return zip(map(_kind, cells), figures, strict=True)


def _beside_labels(text: str, figures: Sequence[Figure]) -> Iterator[tuple[Kind, Figure]]:
    groups: list[tuple[str, list[Figure]]] = []
    end = 0
    for figure in figures:
        label, end = text[end : figure.start], figure.end
        if groups and (not _has_words(label) or _LINK.fullmatch(label)):
            groups[-1][1].append(figure)
        else:
            groups.append((label, [figure]))
    for label, group in groups:
        # As in "$23.40 paid".
        kind = _kind(label if _has_words(label) or len(figures) > 1 else f"{label} {text[end:]}")
        # The rest of such a row is the total that a tip would make.
        if _OFFER.search(label) and len(groups) > 1:
            return
        yield Kind.SUM if kind in TOTALS and _is_table_foot(group) else kind, _meant(kind, group)


def _is_table_foot(figures: Sequence[Figure]) -> bool:
    """Whether they are the sums of a tax table's columns, with no gross amount among them."""
    *others, largest = sorted(abs(each.value) for each in figures)
    return any(others) and largest not in (*others, sum(others))


def _meant(kind: Kind, figures: Sequence[Figure]) -> Figure:
    """Of several after one label, such as a tax's base and the tax, the one that it names."""
    if kind is Kind.TAX:
        return min(figures, key=lambda each: abs(each.value))
    if kind in TOTALS:
        return max(figures, key=lambda each: abs(each.value))
    return figures[-1]


def _without_tip_tables(entries: Sequence[Entry], rows: Sequence[Row]) -> list[Entry]:
    """Several rates of tip on offer, each perhaps with the total that it would make."""
    rated = [x for x in entries if "%" in x.row.text and x.kind in (Kind.TIP, Kind.OTHER)]
    offers = set()
    for one, other in pairwise(rated):
        heading = rows[max(one.position - 1, 0)].text
        is_of_tips = Kind.TIP in (one.kind, kind_of(heading)) or one.position in offers
        if other.position - one.position <= 1 and (is_of_tips or kind_of(heading) is Kind.ASIDE):
            offers |= {one.position, other.position}
    return [x for x in entries if x.position not in offers and x.kind is not Kind.ASIDE]
