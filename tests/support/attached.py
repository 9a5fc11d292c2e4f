"""Receipt files, and claims that name them."""

import hashlib

from fpdf import FPDF

from tests.support.claims import claim, line, terms


def pdf(total="260.00"):
    """A hotel's receipt with a text layer."""
    document = FPDF()
    document.add_page()
    document.set_font("Helvetica")
    for row in ("Hotel Leeds", "Date 2026-02-10", f"Total USD {total}"):
        document.cell(text=row, new_x="LMARGIN", new_y="NEXT", h=10)
    return bytes(document.output())


def sha256(content):
    return hashlib.sha256(content).hexdigest()


def naming(*names, claim_id="EX-1", check="receipt-match", **changes):
    """A claim with a line for each attachment."""
    lines = (line(attachments=[name]) for name in names)
    return claim(claim_id, *lines, engagement=terms(audit={check: {}}), **changes)
