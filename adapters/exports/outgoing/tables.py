"""A hand-over as a CSV file or a workbook. Both have the same columns."""

from typing import BinaryIO

from adapters.exports.flat import write_rows
from adapters.exports.layout import Cell, SheetColumn, SheetLayout
from adapters.exports.sheets import SheetWriter, open_book
from policy.money import currency
from policy.review.handover import Handover, HandoverRow

_AMOUNTS = ("amount", "amount_upheld", "amount_clear")
_WIDTHS = {
    "claim_id": 20,
    "line": 7,
    "date": 13,
    "claimant": 20,
    "category": 18,
    "description": 48,
    "currency": 10,
    **dict.fromkeys(_AMOUNTS, 16),
    "verdict": 24,
    "mark": 11,
    "by": 16,
    "reason": 32,
    "also_upheld": 32,
    "correction": 12,
    "corrects": 18,
    "handover_id": 18,
    "engagement_id": 16,
    "matter": 14,
    "client": 20,
    "revision": 10,
}
_LINES = SheetLayout(
    "Lines",
    "There is nothing to hand over.",
    tuple(SheetColumn(x, width, x in (*_AMOUNTS, "line")) for x, width in _WIDTHS.items()),
    pages_wide=2,
)
_TOTALS = SheetLayout(
    "Totals",
    _LINES.when_empty,
    (SheetColumn("currency", 10), *(SheetColumn(name, 16, numeric=True) for name in _AMOUNTS)),
)


def write_handover_csv(handover: Handover, stream: BinaryIO) -> None:
    write_rows(list(_WIDTHS), (_cells(handover, row) for row in handover.rows), stream)


def write_handover_workbook(handover: Handover, stream: BinaryIO) -> None:
    with open_book(stream, f"Hand-over {handover.handover_id}") as book:
        lines, totals = SheetWriter(book, _LINES), SheetWriter(book, _TOTALS)
        for row in handover.rows:
            lines.add(list(_cells(handover, row).values()), currency(row.line.currency))
        for code, total in handover.totals.items():
            totals.add([code, *(getattr(total, name) for name in _AMOUNTS)], currency(code))
        lines.finish()
        totals.finish()


def _cells(handover: Handover, row: HandoverRow) -> dict[str, Cell]:
    money = currency(row.line.currency)
    values = {
        **dict(row.line),
        **{name: money.round(getattr(row.line, name)) for name in _AMOUNTS},
        "correction": row.correction,
        "corrects": row.corrects,
        "handover_id": handover.handover_id,
        "engagement_id": handover.engagement_id,
    }
    return {name: values[name] for name in _WIDTHS}
