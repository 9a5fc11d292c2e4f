"""Receipts as PDFs with a text layer."""

import datetime as dt
import hashlib
from decimal import Decimal

from evals.month.claims import MonthLine, cents
from evals.month.firm import Firm
from policy.extras import from_extra

with from_extra("evals"):
    from fpdf import FPDF

Row = tuple[str, Decimal]

_DATE_FORMATS = ("%Y-%m-%d", "%B %d, %Y", "%d %b %Y")
# The file's hash is in the claim, so the file must not depend on the clock.
_CREATED = dt.datetime(2026, 3, 1, tzinfo=dt.UTC)


def rows_for(total: Decimal, *, tip: bool = False, off_by: Decimal = Decimal(0)) -> list[Row]:
    """A bill whose printed total is `off_by` more than its parts."""
    parts = total - off_by
    extras = [("Tax", cents(parts * 7 / 100)), *([("Tip", cents(parts / 8))] if tip else [])]
    subtotal = parts - sum(amount for _, amount in extras)
    return [("Services", subtotal), ("Subtotal", subtotal), *extras, ("Total", total)]


def attach(
    firm: Firm, line: MonthLine, rows: list[Row] | None = None, day: dt.date | None = None
) -> None:
    """Print a receipt for a line. By default it agrees with the line, and adds up."""
    pdf = FPDF(format=(110, 150))
    pdf.set_creation_date(_CREATED)
    pdf.add_page()
    pdf.set_font(firm.random.choice(("Helvetica", "Courier", "Times")), size=10)
    date = (day or line.day).strftime(firm.random.choice(_DATE_FORMATS))
    for text in (line.merchant, f"Receipt no. {4100 + len(firm.receipts)}", f"Date: {date}", ""):
        pdf.cell(0, 6, text or "", new_x="LMARGIN", new_y="NEXT")
    for label, amount in rows or rows_for(line.amount):
        pdf.cell(55, 6, label)
        printed = f"{'-' if amount < 0 else ''}${abs(amount):,.2f}"
        pdf.cell(0, 6, printed, align="R", new_x="LMARGIN", new_y="NEXT")
    content = bytes(pdf.output())
    name = f"receipts/{len(firm.receipts) + 1:03}.pdf"
    firm.receipts[name] = content
    _name(line, name, content)


def attach_again(
    firm: Firm, original: MonthLine, line: MonthLine, *, renamed: bool = False
) -> None:
    (name,) = original.details["attachments"]
    content = firm.receipts[name]
    if renamed:
        name = name.replace(".pdf", "-copy.pdf")
        firm.receipts[name] = content
    _name(line, name, content)


def _name(line: MonthLine, name: str, content: bytes) -> None:
    line.details["attachments"] = [name]
    hashes = line.claim.details.setdefault("attachment_sha256", {})
    hashes[name] = hashlib.sha256(content).hexdigest()
