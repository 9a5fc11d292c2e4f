"""Small PDF and DOCX files, built for a test."""

import io
from zipfile import ZIP_DEFLATED, ZipFile

from fpdf import FPDF

_WORD = 'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"'


def typeset(*pages, password=None):
    """A page is a list of `(left, baseline, text)` in millimetres of A4. A leading * means bold."""
    pdf = FPDF()
    for phrases in pages:
        pdf.add_page()
        for left, baseline, text in phrases:
            pdf.set_font("helvetica", "B" if text.startswith("*") else "", 10)
            pdf.text(left, baseline, text.removeprefix("*"))
    if password:
        pdf.set_encryption(owner_password=password, user_password=password)
    return bytes(pdf.output())


def column(text, left=20, top=50):
    """An empty line leaves a gap."""
    return [(left, top + 4.5 * n, line) for n, line in enumerate(text.split("\n")) if line]


def word_file(body, **parts):
    """From the XML inside each part's root."""
    file = io.BytesIO()
    with ZipFile(file, "w", ZIP_DEFLATED) as archive:
        for name, xml in {"document": f"<w:body>{body}</w:body>", **parts}.items():
            archive.writestr(f"word/{name}.xml", f"<w:{name} {_WORD}>{xml}</w:{name}>")
    return file.getvalue()


def word_paragraph(text, properties=""):
    return f"<w:p><w:pPr>{properties}</w:pPr><w:r><w:t>{text}</w:t></w:r></w:p>"
